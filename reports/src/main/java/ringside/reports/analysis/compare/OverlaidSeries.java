package ringside.reports.analysis.compare;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import ringside.plan.BandwidthUnit;
import ringside.plan.Words;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Times;

/**
 * One series in each run of an overlay that has it.
 *
 * @param byRankMean whether its times are means over the ranks, as a log is among them
 * @param curves in the order of the runs
 */
public record OverlaidSeries(
    String name, boolean byRankMean, BandwidthUnit unit, List<RunCurve> curves) {
  /** {@code run} counts from 0. */
  public record RunCurve(int run, String name, List<SizeTime> points) {
    /** Its points at the sizes that the first run has too, the lowest ratio first. */
    public List<SizeTime> byRatio() {
      return points.stream()
          .filter(point -> Double.isFinite(point.ratio))
          .sorted(Comparator.comparingDouble(SizeTime::ratio))
          .toList();
    }
  }

  /** {@code ratio} is its time over the first run's, and NaN where that lacks the size. */
  public record SizeTime(long bytes, double nanos, double busbwGBps, double ratio) {
    /** The point, had it taken this time. */
    public static SizeTime of(Result point, double nanos, double ratio) {
      double busbw = point.busbwGBps().orElse(Double.NaN) * point.medianNanos() / nanos;
      return new SizeTime(point.sizeBytes(), nanos, busbw, ratio);
    }
  }

  /** Of each run's curves that have sound points. */
  static List<OverlaidSeries> allOf(List<List<Curve>> runs) {
    return runs.stream()
        .flatMap(List::stream)
        .map(OverlaidSeries::work)
        .distinct()
        .map(work ->
            runs.stream()
                .map(run -> run.stream().filter(curve -> work(curve).equals(work)).toList())
                .toList())
        .flatMap(ofWork -> matched(ofWork).stream())
        .map(OverlaidSeries::of)
        .sorted(Comparator.comparingInt(series -> -series.curves.size()))
        .toList();
  }

  private static Object work(Curve curve) {
    return List.of(curve.key().op(), curve.key().settings().find(Words.STEP));
  }

  /** Groups of curves of one op, each by the number of its run. */
  private static List<NavigableMap<Integer, Curve>> matched(List<List<Curve>> runs) {
    SeriesMatcher matcher =
        SeriesMatcher.bySweptWords(
            runs.stream().map(run -> run.stream().map(Curve::key).toList()).toList());
    Map<Object, NavigableMap<Integer, Curve>> byIdentity = new LinkedHashMap<>();
    for (int run = 0; run < runs.size(); run++) {
      for (Curve curve : runs.get(run)) {
        byIdentity
            .computeIfAbsent(matcher.identify(curve.key()), _ -> new TreeMap<>())
            .putIfAbsent(run, curve);
      }
    }
    List<NavigableMap<Integer, Curve>> groups = new ArrayList<>(byIdentity.values());
    // A run's only curve of the op, if it is none of a sweep's values, stands beside each of them.
    List<NavigableMap<Integer, Curve>> ofSweeps =
        groups.stream()
            .filter(group -> group.keySet().stream().anyMatch(run -> runs.get(run).size() > 1))
            .toList();
    if (ofSweeps.isEmpty()) {
      return groups;
    }
    groups.removeAll(ofSweeps);
    groups.forEach(lone -> ofSweeps.forEach(group -> group.putAll(lone)));
    return ofSweeps;
  }

  private static OverlaidSeries of(NavigableMap<Integer, Curve> byRun) {
    boolean byRankMean =
        byRun.values().stream().anyMatch(curve -> curve.sound().getFirst().isMean());
    ToDoubleFunction<Result> nanos = byRankMean ? OverlaidSeries::rankMean : Result::medianNanos;
    Map<Long, Double> reference =
        Optional.ofNullable(byRun.get(0)).map(Curve::sound).orElse(List.of()).stream()
            .collect(toMap(Result::sizeBytes, nanos::applyAsDouble));
    List<RunCurve> curves = new ArrayList<>();
    byRun.forEach((run, curve) -> {
      List<SizeTime> points = new ArrayList<>();
      for (Result point : curve.sound()) {
        double own = nanos.applyAsDouble(point);
        double first = reference.getOrDefault(point.sizeBytes(), Double.NaN);
        points.add(SizeTime.of(point, own, own / first));
      }
      curves.add(new RunCurve(run, curve.name(), points));
    });
    // The name that tells the most is that of a run with a sweep.
    Curve named =
        byRun.values().stream()
            .max(Comparator.comparingInt(curve -> curve.name().length()))
            .orElseThrow();
    return new OverlaidSeries(
        named.name(), byRankMean, byRun.firstEntry().getValue().unit(), curves);
  }

  private static double rankMean(Result point) {
    double mean = point.time(Times::rankMeanNanos);
    return !point.isMean() && mean > 0 ? mean : point.medianNanos();
  }
}
