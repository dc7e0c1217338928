package ringside.reports.analysis.predict;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import ringside.fault.BadInput;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.fit.Piece;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.run.StoredRun;

/** An op's time at a size that need not have been measured. */
public record Prediction(long sizeBytes, Estimate nanos, Basis basis) {

  /** What it rests on. */
  public sealed interface Basis {}

  public record AtMeasuredSize(Curve curve, Result point) implements Basis {}

  /** Between the nearest measured sizes. */
  public record Interpolated(Curve curve, Result below, Result above) implements Basis {}

  /** {@code isUnsettled} beyond the end of a fit whose beta has not settled. */
  public record Extrapolated(Curve curve, Piece piece, boolean isUnsettled) implements Basis {}

  /**
   * A textbook algorithm on a profile's links.
   *
   * @param worst the link that sets the pace
   * @param rails how many such links share the load
   * @param lacksNetwork whether the ranks need more hosts, and no link between hosts was measured
   */
  public record CostModel(
      LinkProfile profile,
      Op op,
      int ranks,
      Algorithm algorithm,
      Link worst,
      long rails,
      boolean lacksNetwork)
      implements Basis {}

  public boolean extrapolated() {
    return basis instanceof Extrapolated || basis instanceof CostModel;
  }

  /** Empty beyond the sizes of a curve that has no fit. */
  public static Optional<Prediction> on(Curve curve, long sizeBytes) {
    return new FromCurve(curve, sizeBytes).prediction();
  }

  /** One from each curve of the op, and with {@code ranks} or without those, from each model. */
  public static List<Prediction> allOf(StoredRun run, Op op, long sizeBytes, OptionalInt ranks) {
    List<Prediction> predictions = new ArrayList<>();
    for (Curve curve : Curve.allOf(Sweep.allOf(run.info(), Result.allOf(run)))) {

      int members = curve.key().members().size();
      if (curve.key().op() == op && ranks.orElse(members) == members) {
        new FromCurve(curve, sizeBytes).prediction().ifPresent(predictions::add);
      }
    }
    if (ranks.isPresent() || predictions.isEmpty()) {
      for (LinkProfile profile : LinkProfile.allOf(run)) {
        predictions.addAll(
            FromLinks.at(profile, op, sizeBytes, ranks.orElse(profile.ends().size())));
      }
    }
    if (predictions.isEmpty()) {
      throw new BadInput(
          "%s has no fit of %s%s, which takes three sizes, and no whole profile of links. Add the op or links { } to the script, and run it again."
              .formatted(
                  run.folder(),
                  Names.of(op),
                  ranks.isPresent() ? " on " + ranks.getAsInt() + " ranks" : ""));
    }
    return predictions;
  }
}
