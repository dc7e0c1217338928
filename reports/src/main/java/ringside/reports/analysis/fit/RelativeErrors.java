package ringside.reports.analysis.fit;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;

/** How far a fit is from some measured times, as shares of them. */
public record RelativeErrors(double median, double worst) {
  /** Below this, an error is that of the arithmetic. */
  private static final double ROUNDING = 1e-9;

  static RelativeErrors of(double[] errors) {
    double[] real = Arrays.stream(errors).map(error -> error < ROUNDING ? 0 : error).toArray();
    return new RelativeErrors(StatUtils.percentile(real, 50), StatUtils.max(real));
  }
}
