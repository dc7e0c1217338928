package ringside.reports.analysis.hosts;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.results.LaunchTimes;
import ringside.reports.analysis.results.PeerReference;
import ringside.reports.analysis.results.Result;
import ringside.run.RunInfo;

/**
 * An imported test that was much slower in some of its cycles or repetitions than in others.
 *
 * @param point the largest size that was repeated
 * @param hosts sorted
 * @param firstSlowCycle counts from 1
 * @param slowNanos the median time of the slow cycles
 */
public record SlowCycles(
    Result point,
    List<String> hosts,
    int slowCount,
    int firstSlowCycle,
    double referenceNanos,
    double slowNanos) {
  private static final double MIN_SLOWDOWN = 1.25;

  /** Fewer slow cycles than this fraction are noise, unless their slowdown is gross. */
  private static final double MIN_SLOW_FRACTION = 0.1;

  /** Returns the worst series of each set of hosts. */
  public static List<SlowCycles> findAll(RunInfo run, List<Result> results) {
    return results.stream()
        .filter(point -> point.isMean() && point.isSound() && PeerReference.isRepeated(point))
        .collect(inOrder(Result::series))
        .values()
        .stream()
        .map(points -> Collections.max(points, Comparator.comparingLong(Result::sizeBytes)))
        .flatMap(point -> compareCycles(run, point).stream())
        .collect(inOrder(SlowCycles::hosts))
        .values()
        .stream()
        .map(series -> Collections.max(series, Comparator.comparingDouble(SlowCycles::getRatio)))
        .toList();
  }

  private static Optional<SlowCycles> compareCycles(RunInfo run, Result point) {
    double[] nanos = point.launches().stream().mapToDouble(LaunchTimes::meanNanos).toArray();
    // The first cycle is the reference if most of the later ones are slower.
    double referenceNanos = Math.min(nanos[0], StatUtils.percentile(nanos, 50));
    int[] slowIndexes = findSlowerThan(nanos, MIN_SLOWDOWN * referenceNanos);
    // A single slow cycle is noise too, and so is the jitter of a latency-bound size.
    if (slowIndexes.length < Math.max(2, MIN_SLOW_FRACTION * nanos.length)
        || point.sizeBytes() < Bytes.MIB) {
      slowIndexes = findSlowerThan(nanos, PeerReference.GROSS_RATIO * referenceNanos);
    }
    if (slowIndexes.length == 0) {
      return Optional.empty();
    }
    double[] slowNanos = Arrays.stream(slowIndexes).mapToDouble(index -> nanos[index]).toArray();
    return Optional.of(
        new SlowCycles(
            point,
            point.hosts(run).stream().sorted().toList(),
            slowIndexes.length,
            slowIndexes[0] + 1,
            referenceNanos,
            StatUtils.percentile(slowNanos, 50)));
  }

  private static int[] findSlowerThan(double[] nanos, double limitNanos) {
    return IntStream.range(0, nanos.length).filter(index -> nanos[index] > limitNanos).toArray();
  }

  /** Such as {@code all_reduce of 16 MiB takes 9.0 times as long in 2 of 3 cycles (...)}. */
  public String describeSlowdown() {
    return String.format(
        Locale.ROOT,
        "%s of %s takes %.1f times as long in %d of %d cycles, first in cycle %d (%.2f µs, against %.2f µs)",
        Names.of(point.series().op()),
        Bytes.text(point.sizeBytes()),
        getRatio(),
        slowCount,
        point.launches().size(),
        firstSlowCycle,
        slowNanos / 1000,
        referenceNanos / 1000);
  }

  public double getRatio() {
    return slowNanos / referenceNanos;
  }
}
