package ringside.reports.analysis.results;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;
import ringside.run.Median;

/**
 * A point's times over all its launches, in nanoseconds.
 *
 * @param samples 0 for an imported point: see {@link #isMean}
 * @param median of the samples of one launch, or of the medians of several
 * @param rankMeanNanos NaN without the ranks' own times
 */
public record Times(
    long samples,
    Median median,
    double minNanos,
    double meanNanos,
    double p99Nanos,
    double maxNanos,
    double rankMeanNanos) {

  static Times of(List<LaunchTimes> launches, double p99Nanos) {
    long samples = launches.stream().mapToLong(LaunchTimes::samples).sum();
    if (samples == 0) {
      return ofMeans(launches);
    }
    return new Times(
        samples,
        launches.size() == 1 ? launches.getFirst().median() : medianOfLaunches(launches),
        launches.stream().mapToDouble(launch -> launch.percentile(0)).min().orElseThrow(),
        total(launches, LaunchTimes::meanNanos) / samples,
        p99Nanos,
        launches.stream().mapToDouble(launch -> launch.percentile(100)).max().orElseThrow(),
        total(launches, LaunchTimes::rankMeanNanos) / samples);
  }

  /** Whether a log's mean, which has no interval, stands in {@link #median}. */
  public boolean isMean() {
    return samples == 0;
  }

  /** What {@link #median} holds, in a word. */
  public String statistic() {
    return isMean() ? "mean" : "median";
  }

  private static Times ofMeans(List<LaunchTimes> launches) {
    double mean = launches.stream().mapToDouble(LaunchTimes::meanNanos).average().orElseThrow();
    return new Times(
        0,
        new Median(mean, Double.NaN, Double.NaN),
        launches.stream().mapToDouble(launch -> launch.percentile(0)).min().orElseThrow(),
        mean,
        launches.size() == 1 ? launches.getFirst().percentile(99) : Double.NaN,
        launches.stream().mapToDouble(launch -> launch.percentile(100)).max().orElseThrow(),
        launches.stream().mapToDouble(LaunchTimes::rankMeanNanos).average().orElseThrow());
  }

  private static double total(List<LaunchTimes> launches, ToDoubleFunction<LaunchTimes> mean) {
    return launches.stream().mapToDouble(l -> mean.applyAsDouble(l) * l.samples()).sum();
  }

  private static Median medianOfLaunches(List<LaunchTimes> launches) {
    double[] medians = launches.stream().mapToDouble(launch -> launch.median().value()).toArray();
    Median median = Median.of(medians);
    if (median.hasInterval() || StatUtils.min(medians) <= 0) {
      return median;
    }
    // Too few for order statistics.
    LaunchInterval interval = LaunchInterval.of(medians);
    double value = median.value();
    return new Median(value, Math.min(value, interval.low()), Math.max(value, interval.high()));
  }
}
