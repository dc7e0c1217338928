package ringside.reports.analysis.links;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** A link's bandwidth in each direction, in GB/s; NaN where it was not measured. */
public record Ways(double outGBps, double backGBps) {
  static final Ways UNKNOWN = new Ways(Double.NaN, Double.NaN);

  /** From a pair's entry in a round, and the sizes that the pair got to. */
  static Ways of(List<Long> sizes, double[] oneWayNanos) {
    if (oneWayNanos.length == 0) {
      return UNKNOWN;
    }
    List<Long> last = sizes.subList(sizes.size() - 2, sizes.size());
    return new Ways(rate(last, oneWayNanos, 0), rate(last, oneWayNanos, 2));
  }

  private static double rate(List<Long> sizes, double[] nanos, int from) {
    return Cost.of(sizes, Arrays.copyOfRange(nanos, from, from + 2))
        .map(Cost::bandwidthGBps)
        .orElse(Double.NaN);
  }

  static Ways median(List<Ways> all) {
    return all.size() == 1
        ? all.getFirst()
        : new Ways(
            StatUtils.percentile(all.stream().mapToDouble(Ways::outGBps).toArray(), 50),
            StatUtils.percentile(all.stream().mapToDouble(Ways::backGBps).toArray(), 50));
  }

  /** What one direction of these links should reach. */
  static double standardGBps(Stream<Ways> all) {
    double[] betas =
        all.flatMapToDouble(ways -> DoubleStream.of(1 / ways.outGBps, 1 / ways.backGBps))
            .filter(Double::isFinite)
            .toArray();
    return 1 / Cost.standard(betas);
  }
}
