package ringside.reports.analysis.predict;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.commons.math3.stat.StatUtils;
import ringside.plan.BackendKind;
import ringside.plan.Op;
import ringside.plan.Words;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.links.Cost;
import ringside.reports.analysis.links.Endpoint;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.predict.Algorithm.Load;

/** Times from cost models, for ranks that fill the profile's hosts in order, and then more such. */
final class FromLinks {
  /** NCCL divides these among a ring or tree for each rail. */
  private static final Set<Op> STRIPED =
      Set.of(Op.ALL_REDUCE, Op.ALL_GATHER, Op.REDUCE_SCATTER, Op.BROADCAST, Op.REDUCE);

  private final LinkProfile profile;
  private final int used;
  private final long rails;

  private FromLinks(LinkProfile profile, Op op, int ranks) {
    this.profile = profile;
    used = op.has(Op.Trait.ROUND_TRIP) ? 2 : Math.min(ranks, profile.ends().size());
    boolean striped =
        STRIPED.contains(op) && profile.settings().get(Words.BACKEND) == BackendKind.NCCL;
    rails =
        striped ? profile.ends().stream().limit(used).map(Endpoint::rail).distinct().count() : 1;
  }

  /** Nothing from a profile that lacks pairs. */
  static List<Prediction> at(LinkProfile profile, Op op, long bytes, int ranks) {
    if (!profile.hasAllPairs()) {
      return List.of();
    }
    FromLinks model = new FromLinks(profile, op, ranks);
    List<Prediction> predictions = new ArrayList<>();
    for (Algorithm algorithm : Algorithm.values()) {

      algorithm
          .load(op, ranks)
          .ifPresent(load -> predictions.add(model.predict(op, algorithm, load, bytes, ranks)));
    }
    return predictions;
  }

  private Prediction predict(Op op, Algorithm algorithm, Load load, long bytes, int ranks) {
    Link worst =
        profile.links().stream()
            .filter(this::joinsNeighbours)
            .max(Comparator.comparingDouble(link -> nanos(link, link.expectedCost(), load, bytes)))
            .orElseThrow();
    double value = nanos(worst, worst.expectedCost(), load, bytes);
    double usual = nanos(worst, worst.linkClass().cost(), load, bytes);
    double[] spread =
        profile.links().stream()
            .filter(link ->
                link.linkClass().equals(worst.linkClass()) && link.verdict() == Link.Verdict.OK)
            .mapToDouble(link -> nanos(link, link.cost(), load, bytes) / usual)
            .toArray();
    boolean noNetwork = ranks > used && profile.links().stream().noneMatch(Link::crossesHosts);
    return new Prediction(
        bytes,
        new Estimate(
            value,
            value * Math.min(1, StatUtils.percentile(spread, 2.5)),
            value * Math.max(1, StatUtils.percentile(spread, 97.5))),
        new Prediction.CostModel(
            profile, op, ranks, algorithm, worst, worst.crossesHosts() ? rails : 1, noNetwork));
  }

  private boolean joinsNeighbours(Link link) {
    int low = Math.min(link.a().place(), link.b().place());
    int high = Math.max(link.a().place(), link.b().place());
    return high < used && (high == low + 1 || high - low == used - 1);
  }

  private double nanos(Link link, Cost cost, Load load, long bytes) {
    // A profile by all_reduce has paid alpha twice.
    int stepsOfProfile =
        Algorithm.RING.load(profile.settings().get(Words.OP), 2).orElseThrow().steps();
    return load.steps() * cost.alphaNanos() / stepsOfProfile
        + load.volume() * bytes * cost.betaNanosPerByte() / (link.crossesHosts() ? rails : 1);
  }
}
