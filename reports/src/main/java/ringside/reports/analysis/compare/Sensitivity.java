package ringside.reports.analysis.compare;

import java.util.List;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * A comparison that could not detect a doubling at most of its points.
 *
 * @param enforced whether those points have enough baseline runs for this to fail the gate
 * @param requiredLaunches the estimated {@code launches} that would detect it at half of the
 *     points; null if no legal value would, or if not {@code enforced}
 */
public record Sensitivity(
    boolean enforced, int pointCount, int insensitiveCount, @Nullable Integer requiredLaunches) {
  /** As a fractional slowdown. */
  static final double DOUBLING = 1.0;

  /** Fewer runs give at most one degree of freedom for the variance between runs. */
  public static final int MIN_BASELINE_RUNS = 3;

  /** The largest value of the keyword {@code launches}. */
  private static final int MAX_LAUNCHES = 1_000;

  /** Empty if the sensitivity suffices, or if a point is slower and so decides the verdict. */
  static Optional<Sensitivity> findShortfall(List<PointStatus> statuses) {
    if (statuses.stream().anyMatch(PointStatus::isSlower)) {
      return Optional.empty();
    }
    List<PointStatus> established =
        statuses.stream().filter(one -> one.baselineRunCount() >= MIN_BASELINE_RUNS).toList();
    return findShortfall(established, true).or(() -> findShortfall(statuses, false));
  }

  private static Optional<Sensitivity> findShortfall(List<PointStatus> statuses, boolean enforced) {
    int insensitiveCount = (int) statuses.stream().filter(PointStatus::isInsensitive).count();
    if (2 * insensitiveCount <= statuses.size()) {
      return Optional.empty();
    }
    double launches =
        StatUtils.percentile(
            statuses.stream().mapToDouble(PointStatus::requiredLaunches).toArray(), 50);
    return Optional.of(
        new Sensitivity(
            enforced,
            statuses.size(),
            insensitiveCount,
            enforced && launches <= MAX_LAUNCHES ? (int) Math.ceil(launches) : null));
  }
}
