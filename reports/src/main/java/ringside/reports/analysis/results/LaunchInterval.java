package ringside.reports.analysis.results;

import java.util.Arrays;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** A 95% interval from few launches. They differ by factors, so it is Student's t on the logs. */
public record LaunchInterval(double low, double high) {
  /** Of one positive value from each of two or more launches. */
  public static LaunchInterval of(double[] values) {
    double[] logs = Arrays.stream(values).map(Math::log).toArray();
    double centre = StatUtils.mean(logs);
    double reach =
        new TDistribution(null, logs.length - 1).inverseCumulativeProbability(0.975)
            * Math.sqrt(StatUtils.variance(logs) / logs.length);
    return new LaunchInterval(Math.exp(centre - reach), Math.exp(centre + reach));
  }
}
