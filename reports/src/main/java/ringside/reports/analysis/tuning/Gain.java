package ringside.reports.analysis.tuning;

import java.util.Collections;
import java.util.List;
import ringside.reports.analysis.compare.SlowdownTest;
import ringside.run.Median;

/** One size without the tuning and with it: each launch's median, in nanoseconds. */
public record Gain(
    Target target, long sizeBytes, Candidate best, List<Double> byDefault, List<Double> tuned) {
  /** A smaller gain is a tie, as it is for a gate. */
  public static final double LEAST = 1 + SlowdownTest.DEFAULT_TOLERANCE;

  private static final double CLEAR_SHARE = 0.9;

  public double defaultNanos() {
    return median(byDefault);
  }

  public double tunedNanos() {
    return median(tuned);
  }

  public double ratio() {
    return defaultNanos() / tunedNanos();
  }

  /** Whether it is no tie, and the tuned launch is the faster in nine of ten pairs of launches. */
  public boolean isClear() {
    long won =
        tuned.stream()
            .mapToLong(one -> byDefault.stream().filter(other -> one < other).count())
            .sum();
    return ratio() > LEAST && won >= CLEAR_SHARE * tuned.size() * byDefault.size();
  }

  /** The fastest launch without the tuning, over the slowest with it. */
  public double worstRatio() {
    return Collections.min(byDefault) / Collections.max(tuned);
  }

  private static double median(List<Double> nanos) {
    return Median.of(nanos.stream().mapToDouble(one -> one).toArray()).value();
  }
}
