package ringside.run;

import java.io.Serializable;
import java.util.Arrays;

/**
 * A median with its 95% interval, from order statistics, so no distribution is assumed. Fewer than
 * six values cannot reach 95%, and then both ends are NaN. Commons Math has no such interval, and
 * its classes are too old for the ranks' archive.
 */
public record Median(double value, double low, double high) implements Serializable {
  private static final double TAIL = 0.025;

  /** Times the root of the count, this is eight standard deviations. */
  private static final int REACH = 4;

  /** Of one or more values, in any order. */
  public static Median of(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    int count = sorted.length;
    double middle = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    int lowIndex = lowIndex(count);
    return lowIndex < 0
        ? new Median(middle, Double.NaN, Double.NaN)
        : new Median(middle, sorted[lowIndex], sorted[count - 1 - lowIndex]);
  }

  /**
   * The largest k with P(X ≤ k) ≤ 2.5% for X ~ Binomial(count, 1/2), or -1. The terms are summed
   * from the middle outwards, relative to the largest, until they no longer count.
   */
  private static int lowIndex(int count) {
    int middle = (count - 1) / 2;
    double[] terms = new double[Math.min(middle + 1, (int) (REACH * Math.sqrt(count)) + 1)];
    terms[0] = 1;
    double below = 1;
    for (int step = 1; step < terms.length; step++) {
      terms[step] = terms[step - 1] * (middle - step + 1) / (count - middle + step);
      below += terms[step];
    }
    double centre = count % 2 == 0 ? (count - middle) / (middle + 1.0) : 0;
    double most = TAIL * (2 * below + centre);
    int index = middle;
    for (int step = 0; step < terms.length && below > most; step++) {
      below -= terms[step];
      index--;
    }
    return index;
  }

  public boolean hasInterval() {
    return !Double.isNaN(low);
  }

  /** Half the interval's width as a share of the median; NaN without an interval. */
  public double relativeHalfWidth() {
    return (high - low) / 2 / value;
  }
}
