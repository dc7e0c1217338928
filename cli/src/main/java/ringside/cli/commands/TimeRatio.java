package ringside.cli.commands;

import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.plan.Bytes;
import ringside.reports.analysis.results.LaunchInterval;

/**
 * Ringside's time over nccl-tests' at one size: the geometric mean over pairs of launches, with its
 * 95% interval.
 */
record TimeRatio(long sizeBytes, double value, LaunchInterval interval) {
  /** Where the interval lies against the limit. */
  enum Agreement {
    WITHIN,
    CANNOT_TELL,
    OUTSIDE
  }

  /** Of two or more launches of each tool, in the order that they took turns. */
  static TimeRatio of(long sizeBytes, double[] ours, double[] theirs) {
    double[] ratios =
        IntStream.range(0, ours.length).mapToDouble(i -> ours[i] / theirs[i]).toArray();
    return new TimeRatio(sizeBytes, StatUtils.geometricMean(ratios), LaunchInterval.of(ratios));
  }

  /** Rounded to whole blocks, 1 MiB may be a little less. */
  double limit() {
    return sizeBytes > Bytes.MIB / 2 ? 0.02 : 0.05;
  }

  Agreement agreement() {
    if (interval.low() >= 1 - limit() && interval.high() <= 1 + limit()) {
      return Agreement.WITHIN;
    }
    return interval.low() > 1 + limit() || interval.high() < 1 - limit()
        ? Agreement.OUTSIDE
        : Agreement.CANNOT_TELL;
  }
}
