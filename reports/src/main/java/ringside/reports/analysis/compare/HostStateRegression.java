package ringside.reports.analysis.compare;

import static ringside.reports.analysis.compare.Readings.PROBE_PARTS;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * How much slower the later side is at one size, with the hosts in the same state: Huber's robust
 * regression of log time on the side and the probes. Slopes come from differences within each side,
 * so a difference between the sides cannot be mistaken for one. A history runs this for every point
 * of every night, which Commons Math's matrices are too slow for.
 */
final class HostStateRegression {
  /** Before the readings speak: a time is made of the probe's parts, in shares that are unknown. */
  private static final double SLOPE = 1.0 / PROBE_PARTS;

  private static final double SLOPE_DOUBT = 0.35;

  /** The error of carrying a slope into a state that the other side never had, per unit of it. */
  private static final double EXTRAPOLATION = 0.3;

  /** A reading counts in full up to this many deviations, and less beyond. */
  private static final double FULL_WEIGHT_WITHIN = 1.5;

  /** Likewise where the baseline's few readings must give the deviation. */
  private static final double FEW_FULL_WITHIN = 6;

  private static final int FEWEST_TO_TELL_OUTLIERS = 8;
  private static final int ITERATIONS = 5;
  private static final double NORMAL_AT_80_PERCENT = 1.2816;

  /** A baseline this long whose state never moved shows that this machine has only one. */
  static final int STEADY_READINGS = 20;

  private static final int STEADY_NIGHTS = 4;
  private static final double STEADY_WITHIN = Math.log(1.15);

  /** The readings from {@code split} on are the later side's. */
  private int count;

  private int split;
  private final int[] slots;
  private final double[] logs;
  private final double[] adjusted;
  private final double[] weights;
  private final double[][] state;
  private final boolean hasState;
  private double squaredErrors;
  private boolean loneInNewState;

  private final double[] levels = new double[2];
  private final double[][] centres = new double[2][PROBE_PARTS];
  private final double[] slopes = new double[PROBE_PARTS];
  private final double[][] slopeCovariance = new double[PROBE_PARTS][PROBE_PARTS];
  private double deviation;
  private double reach = Double.POSITIVE_INFINITY;
  private double inliers = 1;

  /** By slot, NaN where a launch lacks the size: residuals that vary as the weighted fit does. */
  final double[] tamed;

  /** By slot: each launch against the baseline's level. */
  final double[] effects;

  HostStateRegression(Sides sides, long size) {
    int most = sides.slots();
    slots = new int[most];
    logs = new double[most];
    state = new double[PROBE_PARTS][most];
    hasState = gather(sides, size);
    adjusted = Arrays.copyOf(logs, count);
    weights = new double[count];
    Arrays.fill(weights, 1);
    levels[0] = quantile(Arrays.copyOf(logs, split), 0.5);
    levels[1] = quantile(Arrays.copyOfRange(logs, split, count), 0.5);
    fitDeviation();
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      for (int at = 0; at < count; at++) {
        // Until the state is allowed for, a launch in another one is no outlier.
        boolean early = hasState && iteration == 0;
        weights[at] = early ? 1 : Math.min(1, reach / Math.abs(residual(at)));
      }
      if (hasState) {
        fitSlopes();
      }
      for (int side = 0; side < 2; side++) {
        levels[side] =
            iteration == 0 && Double.isFinite(reach)
                ? quantile(Arrays.copyOfRange(adjusted, from(side), to(side)), 0.5)
                : mean(adjusted, side);
      }
      fitDeviation();
    }
    tamed = new double[most];
    Arrays.fill(tamed, Double.NaN);
    effects = tamed.clone();
    for (int at = 0; at < count; at++) {
      tamed[slots[at]] = Math.clamp(residual(at), -reach, reach) / inliers;
      effects[slots[at]] = adjusted[at] - levels[0];
    }
  }

  /** Returns whether the hosts' state is to be allowed for. */
  private boolean gather(Sides sides, long size) {
    boolean probed = sides.samePlacement;
    int baselineNights = 0;
    int usual = sides.usualLaunches(size);
    for (int night = sides.firstNight.applyAsInt(size); night < sides.nights.size(); night++) {
      Readings readings = sides.nights.get(night);
      int place = readings.find(size);
      if (place < 0) {
        continue;
      }
      probed &= readings.probes().length > 0;
      int end = readings.starts()[place + 1];
      // A night that was measured again for looking slow must not outweigh the others.
      int start =
          Math.max(readings.starts()[place], night < sides.baselineNights ? end - usual : 0);
      for (int at = start; at < end; at++) {
        for (int part = 0; probed && part < PROBE_PARTS; part++) {
          state[part][count] = readings.probes()[at * PROBE_PARTS + part];
        }
        double error = readings.errors()[at];
        squaredErrors += error > 0 ? error * error : Double.NaN;
        slots[count] = sides.slotOf(night, readings.launches()[at]);
        logs[count++] = (sides.hasLogs ? readings.rankMeans() : readings.logs())[at];
      }
      if (night < sides.baselineNights) {
        split = count;
        baselineNights++;
      }
    }
    boolean steady = probed && isSteady(baselineNights);
    loneInNewState =
        steady
            && count == split + 1
            && state[0][split] - quantile(Arrays.copyOf(state[0], split), 0.5) > STEADY_WITHIN;
    return probed && !steady;
  }

  // On a steady machine a new state excuses nothing.
  private boolean isSteady(int nights) {
    if (split < STEADY_READINGS || nights < STEADY_NIGHTS) {
      return false;
    }
    double[] handOvers = Arrays.copyOf(state[0], split);
    Arrays.sort(handOvers);
    int stray = split / STEADY_READINGS;
    return handOvers[split - 1 - stray] - handOvers[stray] < STEADY_WITHIN;
  }

  /** Whether the later side is one launch in a state that steady hosts had not shown. */
  boolean isLoneInNewState() {
    return loneInNewState;
  }

  /** The logarithm of the later side's time over the baseline's. */
  double effect() {
    return levels[1] - levels[0];
  }

  /** The part of the plain difference that the hosts' state explains. */
  double explained() {
    double sum = 0;
    for (int part = 0; part < PROBE_PARTS; part++) {
      sum += slopes[part] * shift(part);
    }
    return sum;
  }

  /** The baseline's usual figure, in its usual state. */
  double baselineFigure() {
    return Math.exp(levels[0]);
  }

  int baselineLaunches() {
    return split;
  }

  int laterLaunches() {
    return count - split;
  }

  /** The variance that all launches' own samples give their sum; NaN where one has too few. */
  double sampleVariance() {
    return squaredErrors;
  }

  /** The standard error that the allowance for the state adds to the effect. */
  double stateError() {
    double variance = 0;
    for (int part = 0; hasState && part < PROBE_PARTS; part++) {
      for (int other = 0; other < PROBE_PARTS; other++) {
        variance += shift(part) * slopeCovariance[part][other] * shift(other);
      }
      DoubleSummaryStatistics before = Arrays.stream(state[part], 0, split).summaryStatistics();
      double beyond =
          Math.max(centres[1][part] - before.getMax(), before.getMin() - centres[1][part]);
      variance += Math.pow(EXTRAPOLATION * Math.max(0, beyond), 2);
    }
    return Math.sqrt(variance);
  }

  /** The degrees of freedom that the slopes took from the readings. */
  double spentFreedom() {
    double spent = 0;
    for (int part = 0; hasState && part < PROBE_PARTS; part++) {
      spent += 1 - slopeCovariance[part][part] / (SLOPE_DOUBT * SLOPE_DOUBT);
    }
    return spent;
  }

  private void fitSlopes() {
    double[][] precision = new double[PROBE_PARTS][PROBE_PARTS];
    double[] pull = new double[PROBE_PARTS];
    for (int part = 0; part < PROBE_PARTS; part++) {
      centres[0][part] = mean(state[part], 0);
      centres[1][part] = mean(state[part], 1);
      precision[part][part] = 1 / (SLOPE_DOUBT * SLOPE_DOUBT);
      pull[part] = SLOPE * precision[part][part];
    }
    for (int at = 0; at < count; at++) {
      double[] centre = centres[at < split ? 0 : 1];
      for (int part = 0; part < PROBE_PARTS; part++) {
        double weighted = (state[part][at] - centre[part]) * weights[at] / (deviation * deviation);
        pull[part] += weighted * logs[at];
        for (int other = 0; other < PROBE_PARTS; other++) {
          precision[part][other] += weighted * (state[other][at] - centre[other]);
        }
      }
    }
    invert(precision, slopeCovariance);
    System.arraycopy(logs, 0, adjusted, 0, count);
    for (int part = 0; part < PROBE_PARTS; part++) {
      slopes[part] = 0;
      for (int other = 0; other < PROBE_PARTS; other++) {
        slopes[part] += slopeCovariance[part][other] * pull[other];
      }
      for (int at = 0; at < count; at++) {
        adjusted[at] -= slopes[part] * (state[part][at] - centres[0][part]);
      }
    }
  }

  private void fitDeviation() {
    double[] distances = new double[count];
    double squares = 0;
    double baselineSquares = 0;
    for (int at = 0; at < count; at++) {
      distances[at] = Math.abs(residual(at));
      squares += distances[at] * distances[at];
      baselineSquares = at < split ? squares : baselineSquares;
    }
    if (count >= FEWEST_TO_TELL_OUTLIERS) {
      deviation = Math.max(Window.ROUNDING, quantile(distances, 0.8) / NORMAL_AT_80_PERCENT);
      reach = FULL_WEIGHT_WITHIN * deviation;
      int within = 0;
      for (double distance : distances) {
        within += distance <= reach ? 1 : 0;
      }
      inliers = (double) within / count;
    } else {
      deviation =
          Math.max(Window.ROUNDING, Math.sqrt(squares / Math.max(1, count - 2 - spentFreedom())));
      // One launch that is far off must not pass for noise where the baseline has none such.
      if (split > 2) {
        reach =
            FEW_FULL_WITHIN * Math.max(Window.ROUNDING, Math.sqrt(baselineSquares / (split - 1)));
      }
    }
  }

  private double residual(int at) {
    return adjusted[at] - levels[at < split ? 0 : 1];
  }

  private double shift(int part) {
    return centres[1][part] - centres[0][part];
  }

  private int from(int side) {
    return side == 0 ? 0 : split;
  }

  private int to(int side) {
    return side == 0 ? split : count;
  }

  private double mean(double[] values, int side) {
    double sum = 0;
    double total = 0;
    for (int at = from(side); at < to(side); at++) {
      sum += weights[at] * values[at];
      total += weights[at];
    }
    return sum / total;
  }

  /** Sorts the values. */
  static double quantile(double[] values, double share) {
    Arrays.sort(values);
    double place = Math.clamp(share * (values.length + 1) - 1, 0, values.length - 1);
    double below = values[(int) place];
    return below + (place % 1) * (values[(int) Math.ceil(place)] - below);
  }

  // Of a symmetric matrix of three rows, by its cofactors.
  private static void invert(double[][] m, double[][] inverse) {
    for (int row = 0; row < 3; row++) {
      for (int column = 0; column < 3; column++) {
        inverse[row][column] =
            m[(row + 1) % 3][(column + 1) % 3] * m[(row + 2) % 3][(column + 2) % 3]
                - m[(row + 1) % 3][(column + 2) % 3] * m[(row + 2) % 3][(column + 1) % 3];
      }
    }
    double determinant =
        m[0][0] * inverse[0][0] + m[0][1] * inverse[0][1] + m[0][2] * inverse[0][2];
    for (double[] row : inverse) {
      for (int column = 0; column < 3; column++) {
        row[column] /= determinant;
      }
    }
  }
}
