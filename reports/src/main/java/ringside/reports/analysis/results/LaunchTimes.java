package ringside.reports.analysis.results;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import ringside.run.Condensed;
import ringside.run.Logged;
import ringside.run.Measurement;
import ringside.run.Measurement.RankSummary;
import ringside.run.Median;
import ringside.run.Probe;

/**
 * What is kept of one launch's samples of a point. Times are in nanoseconds.
 *
 * @param samples 0 for an imported point, whose mean stands in for the median
 * @param rankMeanNanos NaN without the ranks' own times
 * @param cpuWaitShare of the rank that waited longest for a CPU
 * @param percentileNanos the time at each of {@link #PERCENTS}; NaN where a log lacks it
 */
public record LaunchTimes(
    int launch,
    int samples,
    Median median,
    double meanNanos,
    double rankMeanNanos,
    double cpuWaitShare,
    List<Double> percentileNanos,
    List<Probe> probes) {

  public static final List<Integer> PERCENTS = Condensed.PERCENTS;

  static LaunchTimes of(Measurement measurement) {
    if (measurement.logged() != null) {
      return of(measurement.launch(), measurement.logged());
    }
    Condensed kept =
        Objects.requireNonNullElseGet(
            measurement.condensed(), () -> condense(measurement, Double.NaN));
    return new LaunchTimes(
        measurement.launch(),
        kept.samples(),
        kept.median(),
        kept.meanNanos(),
        measurement.ranks().stream()
            .mapToDouble(RankSummary::meanNanos)
            .average()
            .orElse(Double.NaN),
        measurement.ranks().stream()
            .mapToDouble(rank -> Objects.requireNonNullElse(rank.cpuWaitShare(), 0.0))
            .max()
            .orElse(0),
        kept.percentileNanos(),
        measurement.probes());
  }

  /** All that is read of a measurement's samples, and so all that pruning keeps of them. */
  public static Condensed condense(Measurement measurement, double pointP99Nanos) {
    double[] sorted = measurement.nanos().clone();
    Arrays.sort(sorted);
    return new Condensed(
        sorted.length,
        Median.of(sorted),
        StatUtils.mean(sorted),
        PERCENTS.stream().map(p -> sorted[(int) nearestRank(p, sorted.length) - 1]).toList(),
        pointP99Nanos,
        measurement.slowestCounts());
  }

  private static LaunchTimes of(int launch, Logged logged) {
    return new LaunchTimes(
        launch,
        0,
        new Median(logged.meanNanos(), Double.NaN, Double.NaN),
        logged.meanNanos(),
        orNaN(logged.rankMeanNanos()),
        0,
        PERCENTS.stream()
            .map(percent ->
                orNaN(
                    switch (percent) {
                      case 0 -> logged.minNanos();
                      case 99 -> logged.p99Nanos();
                      case 100 -> logged.maxNanos();
                      default -> null;
                    }))
            .toList(),
        List.of());
  }

  private static double orNaN(@Nullable Double figure) {
    return figure == null ? Double.NaN : figure;
  }

  /**
   * The place, from 1, of the lowest sample with {@code percent} of all at or below it. In whole
   * numbers, as Commons Math's rounding can miss it by one, and {@link Tally} holds only the tail.
   */
  static long nearestRank(int percent, long samples) {
    return Math.max(1, Math.ceilDiv(percent * samples, 100));
  }

  double percentile(int percent) {
    return percentileNanos.get(PERCENTS.indexOf(percent));
  }
}
