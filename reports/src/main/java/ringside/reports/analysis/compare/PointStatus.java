package ringside.reports.analysis.compare;

import ringside.reports.analysis.compare.Comparison.Row;
import ringside.run.Point;

/**
 * What the gate needs to decide whether a point is measured again.
 *
 * @param point with size 0 for a link, whose whole profile is measured again
 * @param isDecisive whether it is significantly slower even after subtracting the tolerance
 * @param isInsensitive whether a doubling is undetectable here, and the tolerance is below that
 * @param requiredLaunches per run, to detect a doubling: 0 if none are lacking, infinite if no
 *     number suffices
 */
public record PointStatus(
    Point point,
    boolean looksSlower,
    boolean isSlower,
    boolean isDecisive,
    int baselineRunCount,
    boolean isInsensitive,
    double requiredLaunches) {

  static PointStatus of(Point point, Row row, SlowdownTest test, int index) {
    boolean isLink = row.figure() != Comparison.Figure.TIME;
    int baselineRunCount = test.countBaselineRuns(index);
    boolean isInsensitive =
        test.getTolerance() < Sensitivity.DOUBLING
            && (row.detectable() == null || row.detectable() > Sensitivity.DOUBLING);
    // Among thousands of links, some are always suspects by an uncorrected p-value.
    boolean looksSlower =
        isLink ? test.isSlower(index) || test.exceedsClearSlowdown(index) : test.looksSlower(index);
    return new PointStatus(
        point,
        looksSlower,
        test.isSlower(index),
        test.isDecisive(index),
        baselineRunCount,
        isInsensitive,
        isInsensitive && baselineRunCount >= Sensitivity.MIN_BASELINE_RUNS
            ? test.estimateRequiredLaunches(index, !isLink, Math.log1p(Sensitivity.DOUBLING))
            : 0);
  }
}
