package ringside.reports.analysis.burnin;

import static java.util.stream.Collectors.groupingBy;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import ringside.plan.Words;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Sweep;
import ringside.run.RunInfo;
import ringside.run.Slice;
import ringside.run.Slice.Happening;
import ringside.run.Slice.Incident;
import ringside.run.StoredRun;

/** What one experiment with a {@code duration} did over time. */
public record BurnIn(String experiment, Duration asked, List<Slice> slices, List<Course> courses) {
  /** A stall that ends so near to a pause is taken to be that pause. */
  private static final long SAME_MOMENT_MILLIS = 3000;

  /** One for each such experiment that has begun, in the order of the plan. */
  public static List<BurnIn> allOf(StoredRun run, List<Sweep> sweeps) {
    List<Slice> all = new ArrayList<>();
    run.forEachSlice(all::add);
    List<BurnIn> found = new ArrayList<>();
    for (RunInfo.PlannedExperiment experiment : run.info().plan()) {
      List<Slice> own =
          all.stream().filter(one -> one.experiment().equals(experiment.name())).toList();
      experiment
          .settings()
          .find(Words.DURATION)
          .filter(_ -> !own.isEmpty())
          .ifPresent(asked ->
              found.add(
                  new BurnIn(
                      experiment.name(), asked, own, Course.allOf(own, Curve.allOf(sweeps)))));
    }
    return found;
  }

  public long fromMillis() {
    return slices.getFirst().fromMillis();
  }

  public long toMillis() {
    return slices.getLast().toMillis();
  }

  /** Of the series that ran most often. */
  public int passes() {
    return Collections.max(
        slices.stream()
            .collect(groupingBy(Slice::settings, Collectors.summingInt(Slice::passes)))
            .values());
  }

  /** Those of one kind on the same hosts together, each list in the order of time. */
  public List<List<Incident>> incidents() {
    List<Incident> all =
        slices.stream()
            .flatMap(slice -> slice.incidents().stream())
            .sorted(Comparator.comparingLong(Incident::atMillis))
            .toList();
    NavigableSet<Long> pauses = new TreeSet<>();
    all.stream()
        .filter(one -> one.what() == Happening.PAUSE)
        .forEach(one -> pauses.add(one.atMillis()));
    return List.copyOf(
        all.stream()
            .filter(one ->
                one.what() != Happening.STALL
                    || pauses
                        .subSet(
                            one.atMillis() - SAME_MOMENT_MILLIS,
                            one.atMillis() + SAME_MOMENT_MILLIS)
                        .isEmpty())
            .collect(inOrder(one -> List.of(one.what(), one.hosts())))
            .values());
  }

  /** The worst first. */
  public List<Course.Decline> declines() {
    return courses.stream()
        .flatMap(course -> course.decline(courses.size()).stream())
        .sorted(Comparator.comparingDouble(one -> -one.ratio()))
        .toList();
  }
}
