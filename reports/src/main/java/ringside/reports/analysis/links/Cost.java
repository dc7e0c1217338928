package ringside.reports.analysis.links;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** time = alpha + beta × size. */
public record Cost(double alphaNanos, double betaNanosPerByte) {
  public static final Cost NONE = new Cost(0, 0);

  /** The slope is taken over this factor of sizes, or the nearest to it. */
  private static final double SLOPE_SPAN = 4;

  /** 1/beta, in 10^9 B/s. */
  public double bandwidthGBps() {
    return 1 / betaNanosPerByte;
  }

  /** The higher alpha with the higher beta. */
  Cost worse(Cost other) {
    if (alphaNanos >= other.alphaNanos && betaNanosPerByte >= other.betaNanosPerByte) {
      return this;
    }
    return new Cost(
        Math.max(alphaNanos, other.alphaNanos), Math.max(betaNanosPerByte, other.betaNanosPerByte));
  }

  /** From a pair's medians at the first of these rising sizes; empty without two times. */
  static Optional<Cost> of(List<Long> sizes, double[] nanos) {
    int top = nanos.length - 1;
    if (top < 1 || nanos[top] <= 0) {
      return Optional.empty();
    }
    int foot = top - 1;
    while (foot > 1 && sizes.get(top) / (double) sizes.get(foot - 1) <= SLOPE_SPAN) {
      foot--;
    }
    double slope = (nanos[top] - nanos[foot]) / (sizes.get(top) - sizes.get(foot));
    // Noise can tilt the slope to nothing, which would read as a boundless bandwidth.
    double mean = nanos[top] / sizes.get(top);
    return Optional.of(new Cost(nanos[0], slope < mean / SLOPE_SPAN ? mean : slope));
  }

  static Cost median(Collection<Cost> costs) {
    return costs.size() == 1
        ? costs.iterator().next()
        : new Cost(median(costs, Cost::alphaNanos), median(costs, Cost::betaNanosPerByte));
  }

  private static double median(Collection<Cost> costs, ToDoubleFunction<Cost> figure) {
    return StatUtils.percentile(costs.stream().mapToDouble(figure).toArray(), 50);
  }

  /** The lower of the middle values: where half are slow, the other half is the standard. */
  static double standard(double[] betas) {
    return new Percentile().withEstimationType(Percentile.EstimationType.R_1).evaluate(betas, 50);
  }
}
