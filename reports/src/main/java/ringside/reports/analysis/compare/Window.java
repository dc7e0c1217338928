package ringside.reports.analysis.compare;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Neighbouring sizes of one series, taken together, and a nested analysis of their variance. Each
 * launch gives one mean over them, so what a launch does to all of them counts as noise once.
 */
final class Window {
  /** Times are rounded and clocks tick, so identical readings prove no more than this. */
  static final double ROUNDING = 0.002;

  /** Until there are so many nights, a share of what the probes saw change may have gone unseen. */
  private static final int NIGHTS_TO_KNOW_HOSTS = 3;

  private static final double UNSEEN_STATE = 0.3;

  /** The most degrees of freedom that launches lend to the noise between few nights. */
  private static final double LENT_FREEDOM = 3;

  private static final double AMPLE_FREEDOM = 1000;

  private final Sides sides;
  private final List<HostStateRegression> points;
  private final MeanSquare betweenLaunches;
  private final MeanSquare betweenNights;
  private int baselineNights;

  /** The effect's variance is perLaunch × a launch's variance + perNight × a night's. */
  private final double perLaunch;

  private double perNight;
  private double launchesInNight;

  Window(Sides sides, List<HostStateRegression> points) {
    this.sides = sides;
    this.points = points;
    perLaunch = mean(one -> 1.0 / one.baselineLaunches() + 1.0 / one.laterLaunches());
    double[] residuals = bySlot(point -> point.tamed);
    double[] squares = new double[2];
    double[] freedom = new double[2];
    if (sides.paired) {
      // Half the variance of a difference stands for that of each side.
      int launches = sides.firstLaterSlot();
      double[] differences = new double[launches];
      Arrays.setAll(differences, at -> (residuals[launches + at] - residuals[at]) / Math.sqrt(2));
      addNight(differences, 0, launches, squares, freedom);
    } else {
      baselineNights = addSide(residuals, 0, sides.baselineNights, squares, freedom);
      addSide(residuals, sides.baselineNights, sides.nights.size(), squares, freedom);
    }
    double spent = mean(HostStateRegression::spentFreedom) / Math.max(1, freedom[0] + freedom[1]);
    double unspent = Math.max(0, 1 - spent);
    betweenLaunches = MeanSquare.of(squares[0], freedom[0] * unspent);
    betweenNights = MeanSquare.of(squares[1], freedom[1] * unspent);
    launchesInNight /= freedom[1];
  }

  /** Adds to the sums within nights and between them, and returns how many nights count. */
  private int addSide(double[] residuals, int from, int to, double[] squares, double[] freedom) {
    int nights = 0;
    double launches = 0;
    double squaredLaunches = 0;
    double sum = 0;
    for (int night = from; night < to; night++) {
      double before = freedom[0];
      double mean =
          addNight(
              residuals, sides.slotStarts[night], sides.slotStarts[night + 1], squares, freedom);
      if (!Double.isNaN(mean)) {
        double count = freedom[0] - before + 1;
        nights++;
        launches += count;
        squaredLaunches += count * count;
        sum += count * mean;
        squares[1] += count * mean * mean;
      }
    }
    squares[1] = Math.max(0, squares[1] - sum * sum / launches);
    freedom[1] += nights - 1;
    perNight += squaredLaunches / (launches * launches);
    launchesInNight += launches - squaredLaunches / launches;
    return nights;
  }

  /** Returns its mean, or NaN where none of its launches has these sizes. */
  private static double addNight(
      double[] residuals, int from, int to, double[] squares, double[] freedom) {
    int count = 0;
    double sum = 0;
    double squared = 0;
    for (int slot = from; slot < to; slot++) {
      if (!Double.isNaN(residuals[slot])) {
        count++;
        sum += residuals[slot];
        squared += residuals[slot] * residuals[slot];
      }
    }
    if (count > 0) {
      squares[0] += Math.max(0, squared - sum * sum / count);
      freedom[0] += count - 1;
    }
    return sum / count;
  }

  /** {@code neighbours} are windows of the same width nearby. */
  Effect effect(List<Window> neighbours) {
    MeanSquare launch = steadied(window -> window.betweenLaunches, neighbours);
    MeanSquare night = steadied(window -> window.betweenNights, neighbours);
    double effect = mean(HostStateRegression::effect);
    double known = Math.pow(mean(HostStateRegression::stateError), 2) + ROUNDING * ROUNDING;
    if (baselineNights < NIGHTS_TO_KNOW_HOSTS) {
      known += Math.pow(UNSEEN_STATE * mean(HostStateRegression::explained), 2);
    }
    if (sides.paired && !launch.isKnown()) {
      double variance = known + mean(HostStateRegression::sampleVariance);
      return new Effect(effect, Math.sqrt(variance), AMPLE_FREEDOM);
    }
    // A log's launches say nothing of how its tool's times differ from ours.
    if (!night.isKnown() && (sides.hasLogs || !launch.isKnown())) {
      return new Effect(effect, Double.NaN, AMPLE_FREEDOM);
    }
    double nightsPart = 0;
    double launchesPart = perLaunch * launch.meanSquare();
    if (!launch.isKnown() || (night.isKnown() && night.meanSquare() > launch.meanSquare())) {
      double share = perNight / launchesInNight;
      nightsPart = share * night.meanSquare();
      launchesPart = (perLaunch - share) * launch.meanSquare();
    }
    double variance = Math.max(nightsPart + launchesPart, perLaunch * launch.meanSquare()) + known;
    double floor = computeRecheckVarianceFactor() * launch.meanSquare() + known;
    if (floor > variance) {
      launchesPart *= floor / variance;
      nightsPart *= floor / variance;
      variance = floor;
    }
    // Satterthwaite's rule, leaving out the part that is subtracted.
    double lent = Math.min(LENT_FREEDOM, launch.freedom());
    double doubt =
        doubt(Math.min(nightsPart, variance), night.freedom() + lent)
            + doubt(Math.max(0, launchesPart), launch.freedom());
    return new Effect(
        effect, Math.sqrt(variance), Math.clamp(variance * variance / doubt, 1, AMPLE_FREEDOM));
  }

  /**
   * The minimum variance of the effect, in launch variances. Added launches cannot average out the
   * variance between runs, which few runs underestimate, so it counts as at least a launch's
   * variance divided by the number of baseline runs. Adding launches never raises the result.
   */
  private double computeRecheckVarianceFactor() {
    if (sides.paired) {
      return 0;
    }
    double laterRuns = sides.nights.size() - sides.baselineNights;
    double withoutRechecks = mean(one -> (1 + baselineNights / laterRuns) / one.baselineLaunches());
    return Math.min(withoutRechecks, perLaunch + perNight / baselineNights);
  }

  /**
   * The launches that each run on both sides needs for a given standard error; infinite where the
   * variance between runs alone exceeds it. Variance of unknown origin counts as between launches.
   *
   * @param maxErrorByFreedom the standard error to reach, by its degrees of freedom
   */
  double estimateRequiredLaunches(List<Window> neighbours, DoubleUnaryOperator maxErrorByFreedom) {
    MeanSquare launch = steadied(window -> window.betweenLaunches, neighbours);
    MeanSquare run = steadied(window -> window.betweenNights, neighbours);
    double launchVariance = (launch.isKnown() ? launch : run).meanSquare();
    double runVariance = Math.max(0, run.meanSquare() - launchVariance) / launchesInNight;
    double maxError = maxErrorByFreedom.applyAsDouble(run.freedom() + LENT_FREEDOM);
    double remaining = maxError * maxError / (1 + 1.0 / baselineNights) - runVariance;
    double current = mean(HostStateRegression::baselineLaunches) / baselineNights;
    return remaining > 0
        ? Math.max(launchVariance / remaining, current + 1)
        : Double.POSITIVE_INFINITY;
  }

  int getBaselineRunCount() {
    return baselineNights;
  }

  double meanEffect() {
    return mean(HostStateRegression::effect);
  }

  double medianEffect() {
    return HostStateRegression.quantile(
        points.stream().mapToDouble(HostStateRegression::effect).toArray(), 0.5);
  }

  /** How far from its level the baseline's slowest launch lies, or with sign -1 its fastest. */
  double farthestInBaseline(double sign) {
    return Arrays.stream(bySlot(point -> point.effects), 0, sides.firstLaterSlot())
        .filter(Double::isFinite)
        .map(effect -> sign * effect)
        .max()
        .orElseThrow();
  }

  /** The 90th percentile of the baseline's launches, as a log ratio to the baseline's level. */
  double computeBaselineUpperDecile() {
    return StatUtils.percentile(
        Arrays.stream(bySlot(point -> point.effects), 0, sides.firstLaterSlot())
            .filter(Double::isFinite)
            .toArray(),
        90);
  }

  /** What each launch of the later side shows alone, in their order. */
  double[] effectsByLaunch() {
    double[] all = bySlot(point -> point.effects);
    int first = sides.firstLaterSlot();
    return IntStream.range(first, all.length)
        .mapToDouble(slot -> all[slot] - (sides.paired ? all[slot - first] : 0))
        .filter(Double::isFinite)
        .toArray();
  }

  private static double doubt(double variance, double freedom) {
    return freedom > 0 ? variance * variance / freedom : 0;
  }

  private MeanSquare steadied(Function<Window, MeanSquare> spread, List<Window> neighbours) {
    return spread.apply(this).steadiedBy(neighbours.stream().map(spread).toList());
  }

  private double[] bySlot(Function<HostStateRegression, double[]> figures) {
    double[] means = new double[sides.slots()];
    int[] counts = new int[means.length];
    for (HostStateRegression point : points) {
      double[] own = figures.apply(point);
      for (int slot = 0; slot < own.length; slot++) {
        if (!Double.isNaN(own[slot])) {
          means[slot] += own[slot];
          counts[slot]++;
        }
      }
    }
    Arrays.setAll(means, slot -> means[slot] / counts[slot]);
    return means;
  }

  private double mean(ToDoubleFunction<HostStateRegression> figure) {
    double sum = 0;
    for (HostStateRegression point : points) {
      sum += figure.applyAsDouble(point);
    }
    return sum / points.size();
  }
}
