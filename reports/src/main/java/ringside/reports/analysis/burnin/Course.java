package ringside.reports.analysis.burnin;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import ringside.reports.analysis.compare.Readings;
import ringside.reports.analysis.compare.SlowdownTest;
import ringside.reports.analysis.results.Curve;
import ringside.run.Slice;

/**
 * One group's times in one series of a burn-in, slice by slice.
 *
 * @param slices in the order of time
 */
public record Course(Curve curve, List<Slice> slices) {
  /** A drift is held between the first and the last third, of at least so many slices each. */
  private static final int FEWEST_SLICES = 4;

  private static final double LEAST_DRIFT = 0.1;

  /**
   * A lasting slowdown.
   *
   * @param sinceMillis from when it was nearer to its last level than to its first
   */
  public record Decline(Course course, long sizeBytes, double ratio, long sinceMillis) {}

  static List<Course> allOf(List<Slice> slices, List<Curve> curves) {
    Map<List<Object>, List<Slice>> bySeries =
        slices.stream().collect(inOrder(one -> List.<Object>of(one.experiment(), one.settings())));
    List<Course> courses = new ArrayList<>();
    for (Curve curve : curves) {
      List<Slice> own =
          bySeries.getOrDefault(
              List.<Object>of(curve.key().experiment(), curve.key().settings()), List.of());
      // A launch that is resumed may have fewer sizes.
      own =
          own.stream()
              .filter(one ->
                  one.sizes().size() == curve.points().size()
                      && curve.key().group() < one.medianNanos().length)
              .toList();
      if (!own.isEmpty() && !curve.sound().isEmpty()) {
        courses.add(new Course(curve, own));
      }
    }
    return courses;
  }

  /** The place of its largest sound size. */
  public int top() {
    return curve.points().indexOf(curve.sound().getLast());
  }

  /** 0 where the point had no time. */
  public double nanos(Slice slice, int place) {
    return slice.medianNanos()[curve.key().group()][place];
  }

  /** The judge takes each slice for a launch. It looks at the largest size, where heat shows. */
  Optional<Decline> decline(long tests) {
    int top = top();
    List<Slice> timed = slices.stream().filter(one -> nanos(one, top) > 0).toList();
    int third = timed.size() / 3;
    if (third < FEWEST_SLICES) {
      return Optional.empty();
    }
    Readings early = readings(timed, 0, third);
    Readings late = readings(timed, timed.size() - third, timed.size());
    if (!SlowdownTest.withinRun(early, late, new SlowdownTest.Rules(LEAST_DRIFT, tests))
        .isSlower(0)) {
      return Optional.empty();
    }
    // The step that parts the slices best into those near the first level and those near the last.
    double halfway = (early.median(0) + late.median(0)) / 2;
    int since = 0;
    double sum = 0;
    double least = 0;
    for (int at = 1; at < timed.size(); at++) {
      sum += Math.log(nanos(timed.get(at - 1), top)) - halfway;
      if (sum < least) {
        least = sum;
        since = at;
      }
    }
    return Optional.of(
        new Decline(
            this,
            curve.points().get(top).sizeBytes(),
            Math.exp(late.median(0) - early.median(0)),
            timed.get(since).fromMillis()));
  }

  private Readings readings(List<Slice> timed, int from, int to) {
    int top = top();
    return Readings.ofFigures(
        new long[] {curve.points().get(top).sizeBytes()},
        new int[] {0, to - from},
        IntStream.range(from, to).toArray(),
        timed.subList(from, to).stream().mapToDouble(one -> nanos(one, top)),
        false);
  }
}
