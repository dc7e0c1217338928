package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import ringside.reports.analysis.compare.RollingBaseline.News;
import ringside.reports.analysis.compare.RollingBaseline.Standing;
import ringside.reports.analysis.compare.SeriesMatcher.SeriesIdentity;
import ringside.reports.analysis.compare.SlowdownTest.Rules;
import ringside.reports.analysis.compare.Summary.SeriesTimes;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.RunInfo;
import ringside.run.StoredRun;
import ringside.run.StoredRuns;

/** Runs in the order that they started, which each series' {@link RollingBaseline} goes through. */
public final class Nights {
  /**
   * Bonferroni's bound is tight for very few tests, so a floor on their count leaves room for the
   * pooled tests within the same rate of false positives.
   */
  private static final int MIN_TEST_COUNT = 35;

  /** What is kept of a run. Nights are numbered from 0. */
  public record PastRun(
      StoredRuns.Dated found,
      Standing standing,
      Optional<Rebaseline> rebaseline,
      long wrongPoints,
      List<SeriesTimes> series) {

    /** Throws {@link BadInput} for a run that is damaged. */
    public static PastRun read(StoredRuns.Dated found, StoredRun run) {
      Summary summary = Summary.of(run);
      return new PastRun(
          found, standingOf(run), Rebaseline.read(run), summary.wrongPoints(), summary.series());
    }

    static Standing standingOf(StoredRun run) {
      if (run.info().status() != RunInfo.Status.COMPLETE) {
        return Standing.UNFINISHED;
      }
      return Rebaseline.read(run).isPresent()
          ? Standing.REBASELINED
          : ComparisonFile.standingOf(run);
    }
  }

  /** Hears of one series' nights in their order. Different series may be heard of at once. */
  public interface Follower {
    void follow(SeriesIdentity series, int night, SeriesTimes times, News news);
  }

  private final List<PastRun> runs = new ArrayList<>();
  private final Map<SeriesKey, SeriesKey> keys = new HashMap<>();
  private final Map<String, Rebaseline> rebaselineByExperiment = new HashMap<>();

  public void add(PastRun run) {
    // The keys would otherwise take far more memory than the figures.
    List<SeriesTimes> series =
        run.series.stream()
            .map(
                one -> new SeriesTimes(keys.computeIfAbsent(one.key(), key -> key), one.readings()))
            .toList();
    List<String> experiments =
        series.stream().map(one -> one.key().experiment()).distinct().toList();
    boolean outdated =
        run.standing == Standing.FAILED
            && experiments.stream()
                .map(rebaselineByExperiment::get)
                .anyMatch(mark -> mark != null && mark.cameAfter(run.found.started()));
    run.rebaseline.ifPresent(
        mark -> experiments.forEach(name -> rebaselineByExperiment.put(name, mark)));
    runs.add(
        new PastRun(
            run.found,
            outdated ? Standing.UNJUDGED : run.standing,
            run.rebaseline,
            run.wrongPoints,
            series));
  }

  public List<PastRun> runs() {
    return runs;
  }

  /** For all their series, and those of one more run. */
  public SeriesMatcher matcher(List<SeriesKey> next) {
    return SeriesMatcher.among(
        Stream.concat(
                runs.stream().map(run -> run.series.stream().map(SeriesTimes::key).toList()),
                Stream.of(next))
            .distinct()
            .toList());
  }

  /** Judges each night against those before it, and returns each series' baseline at the end. */
  public Map<SeriesIdentity, RollingBaseline> replay(
      SeriesMatcher matcher, double tolerance, Follower follower) {
    IdentityHashMap<SeriesKey, SeriesIdentity> identities = new IdentityHashMap<>();
    Map<SeriesIdentity, Map<Integer, SeriesTimes>> bySeries = new LinkedHashMap<>();
    for (int night = 0; night < runs.size(); night++) {
      for (SeriesTimes times : runs.get(night).series) {
        SeriesIdentity identity = identities.computeIfAbsent(times.key(), matcher::identify);
        bySeries.computeIfAbsent(identity, _ -> new TreeMap<>()).putIfAbsent(night, times);
      }
    }
    List<Rules> rules = runs.stream().map(run -> rules(run.series, tolerance)).toList();
    Map<SeriesIdentity, RollingBaseline> baselines = new LinkedHashMap<>();
    bySeries.keySet().forEach(identity -> baselines.put(identity, new RollingBaseline()));
    List.copyOf(bySeries.entrySet()).parallelStream()
        .forEach(series -> {
          RollingBaseline baseline = Objects.requireNonNull(baselines.get(series.getKey()));
          series
              .getValue()
              .forEach((night, times) -> {
                News news =
                    baseline.add(
                        night, times.readings(), runs.get(night).standing, rules.get(night));
                follower.follow(series.getKey(), night, times, news);
              });
        });
    return baselines;
  }

  /** A run's series share the chance of a false alarm. */
  public static Rules rules(List<SeriesTimes> series, double tolerance) {
    return createRules(
        tolerance,
        series.stream().mapToLong(one -> SlowdownTest.tests(one.readings().sizes().length)).sum(),
        series.size());
  }

  static Rules createRules(double tolerance, long testCount, int seriesCount) {
    return new Rules(tolerance, Math.max(MIN_TEST_COUNT, testCount), seriesCount);
  }
}
