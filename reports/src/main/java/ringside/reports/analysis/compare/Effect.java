package ringside.reports.analysis.compare;

import org.apache.commons.math3.distribution.TDistribution;

/**
 * The logarithm of the later side's time over the baseline's.
 *
 * @param error its standard error; NaN where nothing shows the noise
 */
record Effect(double log, double error, double freedom) {
  boolean isMeasured() {
    return !Double.isNaN(error);
  }

  double ratio() {
    return Math.exp(log);
  }

  /** The factor by which the ratio's 95% interval reaches to either side; NaN if not measured. */
  double reach() {
    return Math.exp(exceededWith(0.025));
  }

  /** The effect that noise alone exceeds with this chance. */
  double exceededWith(double chance) {
    return error * student().inverseCumulativeProbability(1 - chance);
  }

  /** The chance that noise alone would give an effect this large, in this direction. */
  double chance() {
    return isMeasured() ? student().cumulativeProbability(-Math.abs(log) / error) : 1;
  }

  /** With the same error. */
  Effect withLog(double other) {
    return new Effect(other, error, freedom);
  }

  private TDistribution student() {
    return new TDistribution(null, freedom);
  }
}
