package ringside.reports.analysis.results;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.BandwidthUnit;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.fit.Observation;
import ringside.run.Check;

/**
 * One group's results in one series.
 *
 * @param name tells it from all other curves of its run
 * @param coordinates its op, its value on each swept axis, and its group if there are several
 * @param points by size
 */
public record Curve(
    String name,
    SeriesKey key,
    Map<String, String> coordinates,
    BandwidthUnit unit,
    List<Result> points,
    Optional<Fit> fit) {

  static Curve of(
      String tag,
      SeriesKey key,
      Map<String, String> coordinates,
      BandwidthUnit unit,
      List<Result> results) {
    List<Result> points =
        results.stream().sorted(Comparator.comparingLong(Result::sizeBytes)).toList();
    Optional<Fit> fit = fitOf(points.stream().filter(Curve::liesOnCurve).toList());
    return new Curve(tag + Axes.label(coordinates), key, coordinates, unit, points, fit);
  }

  public static List<Curve> allOf(List<Sweep> sweeps) {
    return sweeps.stream().flatMap(sweep -> sweep.curves().stream()).toList();
  }

  /** Of sound points at distinct sizes. */
  public static Optional<Fit> fitOf(List<Result> points) {
    return Fit.of(
        points.stream().map(p -> new Observation(p.sizeBytes(), p.medianNanos())).toList());
  }

  private static boolean liesOnCurve(Result point) {
    return point.isSound() && point.sizeBytes() > 0;
  }

  /** The points that the fit and the plots use. */
  public List<Result> plotted() {
    return points.stream().filter(Curve::liesOnCurve).toList();
  }

  public List<Result> sound() {
    return points.stream().filter(Result::isSound).toList();
  }

  public List<Result> pointsWith(Check check) {
    return points.stream().filter(point -> point.check() == check).toList();
  }

  /** Tells it from the other curves of its experiment. */
  public String label() {
    return Axes.label(coordinates);
  }
}
