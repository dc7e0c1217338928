package ringside.reports.analysis.trace;

import java.util.List;

/** What holds a job's step up. Times are microseconds in a typical step. */
public sealed interface JobVerdict {
  /** The latest leads. */
  record WaitsForRanks(List<RankLateness> late) implements JobVerdict {}

  record SlowerThanCurve(double transferMicros, double curveMicros) implements JobVerdict {}

  /**
   * Calls that are too small for the bandwidth of their curve.
   *
   * @param calls how many small ones a rank makes
   * @param bytes what they hold together
   * @param bucketedMicros what the curve takes for that in large calls
   */
  record LatencyBound(
      double calls, double bytes, double transferMicros, double curveMicros, double bucketedMicros)
      implements JobVerdict {}

  record KeepsToCurve(double transferMicros, double curveMicros) implements JobVerdict {}

  record FasterThanCurve(double transferMicros, double curveMicros) implements JobVerdict {}

  /** {@code heldShare} of the transfer time has a curve, which is too little to judge by. */
  record LacksCurves(double heldShare) implements JobVerdict {}
}
