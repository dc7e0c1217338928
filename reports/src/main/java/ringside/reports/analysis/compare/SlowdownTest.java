package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The one judge of "slower": a one-sided t-test on Huber means of the launches' log medians, with
 * Bonferroni's correction. It tests each size of a series alone, and each few neighbours together.
 */
public final class SlowdownTest {
  public static final double DEFAULT_TOLERANCE = 0.05;

  private static final int[] WIDTHS = {1, 3, 5, 8};
  private static final int NEIGHBOURS_EACH_WAY = 3;

  /** The chance of any false alarm in a whole comparison, shared out evenly among its tests. */
  private static final double FALSE_ALARMS = 0.05;

  /** The chance of missing a slowdown that a run says it would catch. */
  private static final double MISSES = 0.05;

  /** A recheck is cheap, so this chance makes no allowance for the number of tests. */
  private static final double SUSPECT_BELOW = 0.05;

  /** "Same" must rule out a slowdown of this much beyond the tolerance. */
  private static final double CLEAR_SLOWDOWN = Math.log(1.15);

  /**
   * Most launches lying this far beyond all of the baseline's count, whatever the noise. It is
   * below 4 so that a fourfold slowdown passes it despite the baseline's own scatter.
   */
  private static final double GROSS = Math.log(3.5);

  /**
   * The significance level that all series of a run share for their pooled whole-series tests, and
   * that of the pooled windows. Both are low because a pool is tested again with every run.
   */
  private static final double POOLED_SERIES_SIGNIFICANCE = 0.007;

  private static final double POOLED_WINDOWS_SIGNIFICANCE = 0.005;

  /**
   * A single size can go astray for several launches on end, more often than Student's t allows.
   */
  private static final double LONE_POINT_DOUBT = 1.5;

  private static final double AGREEING_SHARE = 0.75;
  private static final int LATEST_LAUNCHES = 3;

  /**
   * What holds for a whole comparison.
   *
   * @param tolerance the least change that counts, as a share
   * @param tests how many it makes, by {@link #tests}
   * @param seriesCount how many series it has
   */
  public record Rules(double tolerance, long tests, int seriesCount) {
    public Rules {
      tests = Math.max(1, tests);
    }

    /** For a comparison of one series, or one that pools no runs. */
    public Rules(double tolerance, long tests) {
      this(tolerance, tests, 1);
    }
  }

  private final Sides sides;
  private final Rules rules;
  private final double least;
  private final long[] sizes;
  private final List<HostStateRegression> points;
  private final List<List<Window>> windowsByWidth = new ArrayList<>();
  private final Outcome[] proven;
  private final boolean[] suspects;
  private final boolean[] decisive;
  private final int[] widths;

  /** The indexes that only {@link #pooledTest} shows to be slower. */
  private final BitSet pooledIndexes = new BitSet();

  private SlowdownTest pooledTest = this;

  /** Holds another value of a swept word against a first one, in one run. */
  public static SlowdownTest withinRun(Readings first, Readings other, Rules rules) {
    return new SlowdownTest(Sides.withinRun(first, other), rules);
  }

  /** Tests several later runs together, and also as one window over all their sizes. */
  static SlowdownTest poolRuns(Sides sides, Rules rules) {
    return new SlowdownTest(sides, rules, true);
  }

  SlowdownTest(Sides sides, Rules rules) {
    this(sides, rules, false);
  }

  private SlowdownTest(Sides sides, Rules rules, boolean testsWholeSeries) {
    this.sides = sides;
    this.rules = rules;
    least = Math.log1p(rules.tolerance);
    sizes = sides.sizes();
    points = LongStream.of(sizes).mapToObj(size -> new HostStateRegression(sides, size)).toList();
    proven = new Outcome[sizes.length];
    suspects = new boolean[sizes.length];
    decisive = new boolean[sizes.length];
    widths =
        testsWholeSeries && sizes.length > 0
            ? IntStream.concat(Arrays.stream(WIDTHS), IntStream.of(sizes.length)).toArray()
            : WIDTHS;
    for (int width : widths) {
      windowsByWidth.add(Arrays.asList(new Window[Math.max(0, sizes.length - width + 1)]));
      for (int from = 0; from + width <= sizes.length; from++) {
        test(from, windowsByWidth.size() - 1);
      }
    }
  }

  /** How many tests a series of this many points takes. */
  public static long tests(int points) {
    return Arrays.stream(WIDTHS).map(width -> Math.max(0, points - width + 1)).sum();
  }

  /** The place of a size among those that both sides have, or a negative number. */
  public int find(long size) {
    return Arrays.binarySearch(sizes, size);
  }

  /** The places with this proof. */
  IntStream where(Outcome outcome) {
    return IntStream.range(0, sizes.length).filter(at -> proven[at] == outcome);
  }

  double getTolerance() {
    return rules.tolerance;
  }

  boolean hasLogs() {
    return sides.hasLogs;
  }

  int points() {
    return sizes.length;
  }

  long size(int at) {
    return sizes[at];
  }

  public boolean isSlower(int at) {
    return proven[at] == Outcome.SLOWER;
  }

  Outcome outcome(int at) {
    if (proven[at] != null) {
      return proven[at];
    }
    Effect effect = effect(at, at + 1);
    boolean cleared = effect.log() + Math.log(effect.reach()) < least + CLEAR_SLOWDOWN;
    return cleared && !(suspects[at] && effect.log() > least) ? Outcome.SAME : Outcome.CANNOT_TELL;
  }

  /** Whether it looks slower, proven or not, and more launches could settle that. */
  public boolean isSuspect(int at) {
    return suspects[at];
  }

  /** Whether it is a suspect, or is inconclusive at a ratio that "same" would have to rule out. */
  boolean looksSlower(int index) {
    return suspects[index] || exceedsClearSlowdown(index);
  }

  boolean exceedsClearSlowdown(int index) {
    return points.get(index).effect() > least + CLEAR_SLOWDOWN;
  }

  /** Whether the median over all sizes exceeds the tolerance, significantly or not. */
  boolean exceedsToleranceOverall() {
    return sizes.length > 0
        && median(points.stream().mapToDouble(HostStateRegression::effect).toArray()) > least;
  }

  /** Marks as slower each inconclusive size at which {@code pooled}, of the same sizes, is. */
  void addEvidence(SlowdownTest pooled) {
    pooledTest = pooled;
    pooled
        .where(Outcome.SLOWER)
        .filter(index -> outcome(index) == Outcome.CANNOT_TELL)
        .forEach(index -> {
          pooledIndexes.set(index);
          proven[index] = Outcome.SLOWER;
          suspects[index] = true;
          decisive[index] = pooled.decisive[index];
        });
  }

  /** The test that decided the sizes from {@code from} to {@code to}: this or a pooled one. */
  SlowdownTest getDecidingTest(int from, int to) {
    return pooledIndexes.get(from, to).isEmpty() ? this : pooledTest;
  }

  int countLaterRuns() {
    return sides.nights.size() - sides.baselineNights;
  }

  int countBaselineRuns(int index) {
    return window(index, 0).getBaselineRunCount();
  }

  /** Whether its proof would stand with the tolerance taken off the effect. */
  boolean isDecisive(int at) {
    return decisive[at];
  }

  public boolean showsNoise(int at) {
    return effect(at, at + 1).isMeasured();
  }

  HostStateRegression point(int at) {
    return points.get(at);
  }

  /**
   * The minimum detectable slowdown at a size, as a fraction; NaN where the noise is unknown.
   *
   * @param withNeighbours whether the slowdown may span a window around that size
   */
  double computeDetectable(int index, boolean withNeighbours) {
    return Math.expm1(
        minimizeOverWindows(
            index,
            withNeighbours,
            (from, kind) -> {
              Effect effect = steadiedEffect(from, kind);
              return Math.max(least, computeCriticalEffect(effect, kind))
                  + effect.exceededWith(MISSES);
            }));
  }

  /** The launches per run at which {@code logRatio} would be detectable; infinite if at none. */
  double estimateRequiredLaunches(int index, boolean withNeighbours, double logRatio) {
    return minimizeOverWindows(
        index,
        withNeighbours,
        (from, kind) ->
            window(from, kind)
                .estimateRequiredLaunches(
                    findNeighbours(from, kind),
                    freedom -> {
                      Effect unit = new Effect(0, 1, freedom);
                      double margin = unit.exceededWith(MISSES);
                      return Math.min(
                          logRatio / (computeCriticalEffect(unit, kind) + margin),
                          (logRatio - least) / margin);
                    }));
  }

  private double computeCriticalEffect(Effect effect, int kind) {
    double factor = kind == 0 && sizes.length >= WIDTHS[1] ? LONE_POINT_DOUBT : 1;
    return factor * effect.exceededWith(getSignificance(kind));
  }

  /** Over the window of each width around {@code index}; NaN if {@code metric} is for all. */
  private double minimizeOverWindows(
      int index, boolean withNeighbours, ToDoubleBiFunction<Integer, Integer> metric) {
    return IntStream.range(0, withNeighbours ? WIDTHS.length : 1)
        .filter(kind -> WIDTHS[kind] <= sizes.length)
        .mapToDouble(kind ->
            metric.applyAsDouble(
                Math.clamp(index - WIDTHS[kind] / 2, 0, sizes.length - WIDTHS[kind]), kind))
        .filter(value -> !Double.isNaN(value))
        .min()
        .orElse(Double.NaN);
  }

  /** Over the points at {@code indexes}. */
  Effect computeEffect(int[] indexes) {
    return new Window(sides, Arrays.stream(indexes).mapToObj(points::get).toList())
        .effect(List.of());
  }

  /** Over the points from {@code from} up to but not including {@code to}. */
  Effect effect(int from, int to) {
    return to - from == 1
        ? steadiedEffect(from, 0)
        : new Window(sides, points.subList(from, to)).effect(List.of());
  }

  private Window window(int from, int kind) {
    List<Window> windows = windowsByWidth.get(kind);
    if (windows.get(from) == null) {
      windows.set(from, new Window(sides, points.subList(from, from + widths[kind])));
    }
    return windows.get(from);
  }

  private Effect steadiedEffect(int from, int kind) {
    return window(from, kind).effect(findNeighbours(from, kind));
  }

  private List<Window> findNeighbours(int from, int kind) {
    List<Window> neighbours = new ArrayList<>();
    int last = Math.min(sizes.length - widths[kind], from + NEIGHBOURS_EACH_WAY);
    for (int other = Math.max(0, from - NEIGHBOURS_EACH_WAY); other <= last; other++) {
      if (other != from) {
        neighbours.add(window(other, kind));
      }
    }
    return neighbours;
  }

  private void test(int from, int kind) {
    int width = widths[kind];
    int up = 0;
    int down = 0;
    for (int at = from; at < from + width; at++) {
      up += points.get(at).effect() > least ? 1 : 0;
      down += points.get(at).effect() < -least ? 1 : 0;
    }
    double sign = up > down ? 1 : -1;
    if (2 * Math.max(up, down) <= width || sign * window(from, kind).meanEffect() <= least) {
      return;
    }
    Window window = window(from, kind);
    Effect effect = steadiedEffect(from, kind);
    double[] byLaunch = Arrays.stream(window.effectsByLaunch()).map(one -> sign * one).toArray();
    Effect doubted = width == 1 ? alone(effect, byLaunch) : together(effect, window);
    double chance = doubted.chance();
    boolean gross =
        median(byLaunch.clone()) - window.farthestInBaseline(sign) > Math.max(GROSS, least);
    double beyond = Math.max(0, Math.abs(doubted.log()) - least);
    double significance = getSignificance(kind);
    boolean isDecisive =
        gross || (chance < significance && doubted.withLog(beyond).chance() < significance);
    // Such a state may be rare and not new, which only further launches can tell. The same holds
    // for a level that a tenth of the baseline's launches reach, which Huber weights discount.
    boolean needsLaunches =
        points.get(from).isLoneInNewState()
            || (sign > 0
                && sides.baselineNights > 1
                && byLaunch.length <= LATEST_LAUNCHES
                && window.computeBaselineUpperDecile() > AGREEING_SHARE * doubted.log());
    boolean isProven =
        Math.max(up, down) >= AGREEING_SHARE * width
            && (gross || (chance < significance && !needsLaunches))
            && launchesAgree(byLaunch, isDecisive);
    if (sign > 0 && (isProven || (effect.isMeasured() ? chance < SUSPECT_BELOW : !sides.hasLogs))) {
      Arrays.fill(suspects, from, from + width, true);
    }
    for (int at = from; isProven && at < from + width; at++) {
      if (sign * points.get(at).effect() > least) {
        proven[at] = sign > 0 ? Outcome.SLOWER : Outcome.FASTER;
        decisive[at] |= isDecisive;
      }
    }
  }

  private double getSignificance(int kind) {
    if (kind < WIDTHS.length) {
      return (widths.length > WIDTHS.length ? POOLED_WINDOWS_SIGNIFICANCE : FALSE_ALARMS)
          / rules.tests;
    }
    // The sampling error of a baseline with few runs or launches would make every later pool
    // significant.
    double fullness = Math.min(1, (double) sides.baselineNights / RollingBaseline.MOST_NIGHTS);
    double replication = Math.min(1, (double) sides.usualLaunches(sizes[0]) / LATEST_LAUNCHES);
    return POOLED_SERIES_SIGNIFICANCE * Math.pow(fullness, 3) * replication / rules.seriesCount;
  }

  // One point far off must not carry its neighbours with it.
  private static Effect together(Effect mean, Window window) {
    double median = window.medianEffect();
    return Math.abs(median) < Math.abs(mean.log()) ? mean.withLog(median) : mean;
  }

  private Effect alone(Effect effect, double[] byLaunch) {
    if (sizes.length < WIDTHS[1]) {
      return effect;
    }
    double centre = median(byLaunch.clone());
    double scatter =
        1.4826 * median(Arrays.stream(byLaunch).map(one -> Math.abs(one - centre)).toArray());
    double error =
        Math.hypot(LONE_POINT_DOUBT * effect.error(), scatter / Math.sqrt(byLaunch.length));
    return new Effect(effect.log(), error, effect.freedom());
  }

  // A passing disturbance can raise a mean, but it is gone from the launches that recheck it. A
  // decisive proof needs only most launches, as the median that a run reports does.
  private boolean launchesAgree(double[] byLaunch, boolean isDecisive) {
    long agreeing = Arrays.stream(byLaunch).filter(effect -> effect > least / 2).count();
    double[] latest =
        Arrays.copyOfRange(
            byLaunch, Math.max(0, byLaunch.length - LATEST_LAUNCHES), byLaunch.length);
    return isDecisive
        ? 2 * agreeing > byLaunch.length && StatUtils.max(latest) > least / 2
        : agreeing >= AGREEING_SHARE * byLaunch.length && median(latest) > least / 2;
  }

  private static double median(double[] values) {
    return HostStateRegression.quantile(values, 0.5);
  }
}
