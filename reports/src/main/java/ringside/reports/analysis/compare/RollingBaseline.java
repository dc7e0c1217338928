package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.reports.analysis.compare.SlowdownTest.Rules;

/**
 * The nights that one series is held against, as they come. It follows a lasting gain by itself,
 * and a slowdown only when asked. The gate and the history both go through this, night by night.
 */
public final class RollingBaseline {
  /** Enough to know the noise, and few enough that it is today's. */
  static final int MOST_NIGHTS = 14;

  private static final int NIGHTS_OF_A_GAIN = 4;

  /** Narrow slowdowns that nobody measured again are noise, if they pass in fewer nights. */
  public static final int NIGHTS_OF_A_SLOWDOWN = 3;

  /** A pool that is not significant is accepted at the baseline's size, or at this if larger. */
  private static final int MIN_POOL_LIMIT = 3;

  /** Below 2, so that a doubling reaches it despite the scatter of single runs. */
  private static final double NEAR_DOUBLING = 1.75;

  /** A drift is held between so many nights at each end, or half of them, if that is three. */
  private static final int NIGHTS_OF_A_LEVEL = 7;

  private static final int FEWEST_OF_A_LEVEL = 3;

  /** What is known of a night before it is judged here. */
  public enum Standing {
    /** It ran without a baseline. */
    UNJUDGED,
    /** Its comparison was conclusive at every point, and found none slower. */
    PASSED,
    /** Its comparison found no point slower, and had no verdict for some. */
    INCONCLUSIVE,
    FAILED,
    /** It did not complete, or did not measure what its comparison required. */
    UNFINISHED,
    /** Someone took its times as the new normal. */
    REBASELINED
  }

  /** A change of some sizes from one night on, with the logarithm of each one's ratio. */
  public record Shift(int night, NavigableMap<Long, Double> logs) {}

  /** Each is empty where the night shows no such thing. */
  public record News(Optional<Shift> slower, Optional<Shift> suspect, Optional<Shift> gain) {
    static final News NONE = new News(Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** The latest nights against the oldest that count, which begin with {@code firstNight}. */
  record Drift(SlowdownTest test, int firstNight) {}

  private record Night(int number, Readings readings) {}

  /**
   * A run that is kept out of the baseline, with the logarithm of its ratio by size.
   *
   * @param isSuspect whether it was slower, or had an uncorrected p-value below 0.05 during a
   *     confirmed slowdown
   */
  private record PendingRun(
      Night run, Map<Long, Double> logRatios, boolean hasFailed, boolean isSuspect) {}

  /** The test of the next run, and the runs that it is compared with. */
  static final class SeriesEvaluation {
    final SlowdownTest test;
    private final List<Night> baseline;

    /** Whether the run continues the slowdown of the pending runs. */
    private final boolean extendsPool;

    private SeriesEvaluation(SlowdownTest test, List<Night> baseline, boolean extendsPool) {
      this.test = test;
      this.baseline = baseline;
      this.extendsPool = extendsPool;
    }

    List<Integer> getRunNumbers() {
      return baseline.stream().map(Night::number).toList();
    }

    List<Readings> getReadings() {
      return readings(baseline);
    }
  }

  private final List<Night> accepted = new ArrayList<>();

  /** The consecutive runs, up to the latest, that have looked slower. */
  private final List<PendingRun> pending = new ArrayList<>();

  /** The sizes at which a pending run was last significantly slower. */
  private Set<Long> slowSizes = Set.of();

  private int slowerRunCount;

  /** Whether the slowdown is confirmed, so that its suspect runs never enter the baseline. */
  private boolean isConfirmed;

  /** By size: the night of its last lasting gain. */
  private final Map<Long, Integer> gains = new HashMap<>();

  /** Tests the next run alone, and pooled with the pending runs. It changes nothing. */
  SeriesEvaluation evaluate(Readings readings, Rules rules) {
    Night run = new Night(0, readings);
    List<Night> baseline = selectLatest(accepted);
    SlowdownTest single = test(baseline, List.of(run), rules);
    if (pending.isEmpty()) {
      return new SeriesEvaluation(single, baseline, false);
    }
    List<PendingRun> earlier =
        pending.subList(Math.max(0, pending.size() - MOST_NIGHTS), pending.size());
    List<Night> pool =
        Stream.concat(earlier.stream().map(PendingRun::run), Stream.of(run)).toList();
    SlowdownTest pooled = SlowdownTest.poolRuns(createSides(baseline, pool), rules);
    boolean persists = slowdownPersists(single, pooled, earlier);
    if (persists) {
      single.addEvidence(pooled);
    }
    if (isConfirmed
        || (persists
            && (single.where(Outcome.SLOWER).findAny().isPresent()
                || pool.size() < Math.max(MIN_POOL_LIMIT, baseline.size())))) {
      return new SeriesEvaluation(single, baseline, persists);
    }
    baseline = selectLatest(Stream.concat(accepted.stream(), streamAcceptableRuns()).toList());
    return new SeriesEvaluation(test(baseline, List.of(run), rules), baseline, false);
  }

  /**
   * Whether, at the sizes where the pool looks slower, the next run is above the baseline and is
   * not significantly faster than the {@code earlier} pending runs.
   */
  private static boolean slowdownPersists(
      SlowdownTest single, SlowdownTest pooled, List<PendingRun> earlier) {
    boolean overall = pooled.exceedsToleranceOverall();
    int[] indexes =
        IntStream.range(0, pooled.points())
            .filter(index -> overall || pooled.looksSlower(index))
            .toArray();
    OptionalDouble level =
        IntStream.of(indexes)
            .mapToObj(pooled::size)
            .flatMap(
                size -> earlier.stream().flatMap(run -> Stream.ofNullable(run.logRatios.get(size))))
            .mapToDouble(Double::doubleValue)
            .average();
    if (level.isEmpty()) {
      return false;
    }
    Effect effect = single.computeEffect(indexes);
    double margin =
        effect.isMeasured()
            ? Math.log(effect.reach()) * Math.sqrt(1 + 1.0 / earlier.size())
            : level.getAsDouble() / 2;
    return effect.log() > Math.max(0, level.getAsDouble() - margin);
  }

  /** Takes the next night. */
  public News add(int number, Readings readings, Standing standing, Rules rules) {
    Night night = new Night(number, readings);
    if (standing == Standing.UNFINISHED) {
      return News.NONE;
    }
    if (standing == Standing.REBASELINED) {
      endSlowdown();
      accepted.clear();
      gains.clear();
    }
    if (standing == Standing.PASSED) {
      endSlowdown();
      return accept(night, rules);
    }
    SeriesEvaluation evaluation = evaluate(readings, rules);
    SlowdownTest test = evaluation.test;
    boolean hasFailed = standing == Standing.FAILED;
    Optional<Shift> slower =
        shift(number, test, test.where(Outcome.SLOWER))
            .filter(_ -> standing != Standing.INCONCLUSIVE);
    Optional<Shift> suspect =
        shift(number, test, IntStream.range(0, test.points()).filter(test::looksSlower));
    boolean isPending =
        suspect.isPresent()
            || ((evaluation.extendsPool || test.exceedsToleranceOverall())
                && IntStream.range(0, test.points())
                    .anyMatch(index -> test.outcome(index) == Outcome.CANNOT_TELL));
    // Until the variance between runs is known, leaving out the slower runs would hide it, and the
    // fastest run would become the whole baseline.
    boolean buildsBaseline =
        accepted.size() < Sensitivity.MIN_BASELINE_RUNS
            && !hasFailed
            && !isConfirmed
            && slower.isEmpty()
            && suspect.filter(RollingBaseline::isNearDoubling).isEmpty();
    if (!isPending || buildsBaseline) {
      endSlowdown();
      return hasFailed ? News.NONE : accept(night, rules);
    }
    if (!evaluation.extendsPool) {
      if (isConfirmed && suspect.filter(this::coversSlowSizes).isPresent()) {
        // The slowdown has shrunk, so the earlier runs would overstate it.
        pending.clear();
      } else {
        endSlowdown();
      }
    }
    Shift all = shift(number, test, IntStream.range(0, test.points())).orElseThrow();
    boolean isSuspect =
        isConfirmed
            && 2 * IntStream.range(0, test.points()).filter(test::isSuspect).count()
                > slowSizes.size();
    pending.add(new PendingRun(night, all.logs, hasFailed, slower.isPresent() || isSuspect));
    if (slower.isEmpty()) {
      return new News(slower, suspect.filter(_ -> !hasFailed), Optional.empty());
    }
    slowSizes = slower.get().logs.keySet();
    slowerRunCount++;
    isConfirmed |=
        hasFailed
            || slowerRunCount >= NIGHTS_OF_A_SLOWDOWN
            || test.where(Outcome.SLOWER).anyMatch(test::isDecisive);
    return new News(slower, Optional.empty(), Optional.empty());
  }

  private static boolean isNearDoubling(Shift shift) {
    double[] logRatios = shift.logs.values().stream().mapToDouble(Double::doubleValue).toArray();
    return StatUtils.percentile(logRatios, 50) >= Math.log(NEAR_DOUBLING);
  }

  private News accept(Night night, Rules rules) {
    accepted.add(night);
    return new News(Optional.empty(), Optional.empty(), followGain(rules));
  }

  // A slowdown that one night fails to prove has not passed for that.
  private boolean coversSlowSizes(Shift suspect) {
    return 2 * slowSizes.stream().filter(suspect.logs::containsKey).count() > slowSizes.size();
  }

  /**
   * The pending runs of an unconfirmed slowdown were noise: omitting them would bias the baseline.
   */
  private void endSlowdown() {
    streamAcceptableRuns().forEach(accepted::add);
    pending.clear();
    slowSizes = Set.of();
    slowerRunCount = 0;
    isConfirmed = false;
  }

  private Stream<Night> streamAcceptableRuns() {
    return pending.stream()
        .filter(run -> !run.hasFailed && !(isConfirmed && run.isSuspect))
        .map(PendingRun::run);
  }

  /** The numbers of the pending runs that may still enter the baseline. */
  List<Integer> getUndecidedRunNumbers() {
    return streamAcceptableRuns().map(Night::number).toList();
  }

  /** One for the sizes of each level, where there are enough nights. */
  List<Drift> drifts(Rules rules) {
    List<Drift> drifts = new ArrayList<>();
    Set<Integer> starts = new TreeSet<>(gains.values());
    starts.add(0);
    for (int start : starts) {
      List<Night> since = accepted.stream().filter(night -> night.number >= start).toList();
      int each = Math.min(NIGHTS_OF_A_LEVEL, since.size() / 2);
      if (each >= FEWEST_OF_A_LEVEL) {
        Sides sides =
            new Sides(
                readings(since.subList(0, each)),
                readings(since.subList(since.size() - each, since.size())),
                size -> gains.getOrDefault(size, 0) == start ? 0 : each);
        drifts.add(new Drift(new SlowdownTest(sides, rules), since.getFirst().number));
      }
    }
    return drifts;
  }

  /** What has crept up since the oldest nights that count, dated by the first of those. */
  public List<Shift> drifted(Rules rules) {
    return drifts(rules).stream()
        .flatMap(one -> shift(one.firstNight, one.test, one.test.where(Outcome.SLOWER)).stream())
        .toList();
  }

  private static List<Night> selectLatest(List<Night> runs) {
    // Nights of one launch need more of them to show that the hosts are steady.
    boolean lone = !runs.isEmpty() && runs.getLast().readings.hasOneLaunch();
    int most = lone ? HostStateRegression.STEADY_READINGS : MOST_NIGHTS;
    return List.copyOf(runs.subList(Math.max(0, runs.size() - most), runs.size()));
  }

  private Optional<Shift> followGain(Rules rules) {
    List<Night> nights = selectLatest(accepted);
    int[] streaks =
        LongStream.of(nights.getLast().readings.sizes())
            .mapToInt(size -> fasterNights(nights, size, Math.log1p(rules.tolerance())))
            .filter(streak -> streak >= NIGHTS_OF_A_GAIN)
            .sorted()
            .toArray();
    if (streaks.length == 0) {
      return Optional.empty();
    }
    int split = nights.size() - streaks[streaks.length / 2];
    int first = nights.get(split).number;
    SlowdownTest test = test(nights.subList(0, split), nights.subList(split, nights.size()), rules);
    Optional<Shift> gain = shift(first, test, test.where(Outcome.FASTER).filter(test::isDecisive));
    gain.ifPresent(shift -> shift.logs.keySet().forEach(size -> gains.put(size, first)));
    return gain;
  }

  /** How many of the latest nights lie nearer to their own level than to a slower one before. */
  private int fasterNights(List<Night> nights, long size, double least) {
    double[] medians = new double[nights.size()];
    int count = 0;
    for (Night night : nights.subList(firstNight(nights, size), nights.size())) {
      int at = night.readings.find(size);
      if (at >= 0) {
        medians[count++] = night.readings.median(at);
      }
    }
    int earlier = count - NIGHTS_OF_A_GAIN;
    if (earlier < 1) {
      return 0;
    }
    double before = HostStateRegression.quantile(Arrays.copyOf(medians, earlier), 0.5);
    double after = HostStateRegression.quantile(Arrays.copyOfRange(medians, earlier, count), 0.5);
    int streak = 0;
    while (before - after > least
        && streak < count - 1
        && medians[count - 1 - streak] < (before + after) / 2) {
      streak++;
    }
    return streak;
  }

  private SlowdownTest test(List<Night> before, List<Night> later, Rules rules) {
    return new SlowdownTest(createSides(before, later), rules);
  }

  private Sides createSides(List<Night> before, List<Night> later) {
    return new Sides(readings(before), readings(later), size -> firstNight(before, size));
  }

  private int firstNight(List<Night> nights, long size) {
    int since = gains.getOrDefault(size, 0);
    int first = 0;
    while (first < nights.size() && nights.get(first).number < since) {
      first++;
    }
    return first;
  }

  private static List<Readings> readings(List<Night> nights) {
    return nights.stream().map(Night::readings).toList();
  }

  private static Optional<Shift> shift(int night, SlowdownTest test, IntStream places) {
    NavigableMap<Long, Double> logs = new TreeMap<>();
    places.forEach(at -> logs.put(test.size(at), test.point(at).effect()));
    return logs.isEmpty() ? Optional.empty() : Optional.of(new Shift(night, logs));
  }
}
