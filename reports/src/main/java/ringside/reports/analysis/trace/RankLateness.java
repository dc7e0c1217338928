package ringside.reports.analysis.trace;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import ringside.reports.importers.trace.JobTrace;
import ringside.reports.importers.trace.TraceHeader;

/**
 * Whether the others wait for a rank. Some rank is last in every call, and one that was held up in
 * one group is last in the next. So the test is on whole steps: a late rank spends less of them in
 * calls than the others do. A slow network keeps all ranks there equally long.
 *
 * @param causedMicros what its peers waited, summed over the calls where it came last; NaN where
 *     none of its calls has a peer's time
 * @param lagMicros how much longer the median other rank is in calls, in a mean step
 * @param lags whether that is large and steady
 * @param isLate whether it lags, among enough ranks to stand for the job
 */
public record RankLateness(
    int rank, String host, double causedMicros, double lagMicros, boolean lags, boolean isLate) {
  /** Of a step. */
  private static final double LEAST_MEAN_LAG = 0.05;

  /** Of a step; enough where three steps in four have it, however few they are. */
  private static final double PLAIN_LAG = 0.1;

  /** Of its lag. Ranks that are late together share the last place. */
  private static final double LEAST_CAUSED = 0.02;

  private static final double FALSE_ALARM_RATE = 0.01;

  static List<RankLateness> allOf(JobTrace job, List<MatchedCall> calls, JobSteps steps) {
    Map<Integer, Double> caused = new HashMap<>();
    Set<Integer> compared = new HashSet<>();
    for (MatchedCall call : calls) {
      if (call.hasPeers()) {
        caused.merge(call.last().rank(), call.causedMicros(), Double::sum);
        call.parts().forEach(part -> compared.add(part.rank()));
      }
    }
    int ranks = job.ranks().size();
    List<double[]> lagsByStep = steps.steps().stream().map(RankLateness::lags).toList();
    double[] lengths = steps.steps().stream().mapToDouble(JobSteps::length).toArray();
    return IntStream.range(0, ranks)
        .mapToObj(at -> {
          TraceHeader who = job.ranks().get(at).header();
          if (!compared.contains(who.rank())) {
            return new RankLateness(who.rank(), who.host(), Double.NaN, Double.NaN, false, false);
          }
          double[] own = lagsByStep.stream().mapToDouble(lags -> lags[at]).toArray();
          double waited = caused.getOrDefault(who.rank(), 0.0);
          boolean lags =
              isSteady(own, lengths, ranks) && waited >= LEAST_CAUSED * StatUtils.sum(own);
          return new RankLateness(
              who.rank(),
              who.host(),
              waited,
              StatUtils.mean(own),
              lags,
              lags && 2 * ranks > job.worldSize());
        })
        .toList();
  }

  private static double[] lags(List<RankInStep> ranks) {
    double[] busy = ranks.stream().mapToDouble(RankInStep::busyMicros).toArray();
    double[] sorted = Arrays.stream(busy).sorted().toArray();
    return Arrays.stream(busy)
        .map(own -> medianWithout(sorted, Arrays.binarySearch(sorted, own)) - own)
        .toArray();
  }

  private static double medianWithout(double[] sorted, int left) {
    int others = sorted.length - 1;
    return IntStream.of((others - 1) / 2, others / 2)
        .mapToDouble(at -> others == 0 ? Double.NaN : sorted[at < left ? at : at + 1])
        .average()
        .orElseThrow();
  }

  /** A one-sided t-test over the steps, with Bonferroni's correction for the ranks. */
  private static boolean isSteady(double[] lags, double[] lengths, int ranks) {
    double mean = StatUtils.mean(lags);
    if (lags.length == 0 || !(mean >= LEAST_MEAN_LAG * StatUtils.mean(lengths))) {
      return false;
    }
    long plain =
        IntStream.range(0, lags.length).filter(at -> lags[at] >= PLAIN_LAG * lengths[at]).count();
    if (4 * plain >= 3L * lags.length) {
      return true;
    }
    return lags.length > 1
        && mean
            > Math.sqrt(StatUtils.variance(lags) / lags.length)
                * new TDistribution(null, lags.length - 1)
                    .inverseCumulativeProbability(1 - FALSE_ALARM_RATE / ranks);
  }
}
