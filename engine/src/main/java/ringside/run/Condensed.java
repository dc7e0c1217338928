package ringside.run;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a pruned run keeps in place of a measurement's samples.
 *
 * @param percentileNanos the time at each of {@link #PERCENTS}
 * @param pointP99Nanos over all launches of the point, which their own percentiles cannot tell
 * @param slowestCounts by rank, in how many samples it was the slowest
 */
public record Condensed(
    int samples,
    Median median,
    double meanNanos,
    List<Double> percentileNanos,
    double pointP99Nanos,
    Map<Integer, Long> slowestCounts)
    implements Serializable {

  /** 0, 1, the even numbers, 99 and 100: enough to draw a distribution. */
  public static final List<Integer> PERCENTS =
      IntStream.rangeClosed(0, 100).filter(p -> p % 2 == 0 || p == 1 || p == 99).boxed().toList();

  boolean holdsTimes() {
    return samples > 0
        && percentileNanos.size() == PERCENTS.size()
        && Stream.concat(
                percentileNanos.stream(), Stream.of(median.value(), meanNanos, pointP99Nanos))
            .allMatch(nanos -> nanos >= 0 && Double.isFinite(nanos));
  }
}
