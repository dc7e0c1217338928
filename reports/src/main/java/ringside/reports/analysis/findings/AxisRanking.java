package ringside.reports.analysis.findings;

import static java.util.stream.Collectors.groupingBy;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.Op;
import ringside.reports.analysis.compare.SlowdownTest;
import ringside.reports.analysis.findings.Finding.Winners;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.run.RunInfo;

/** Sets the values of one swept axis against each other, with the other axes held. */
final class AxisRanking {
  /** What two curves must agree in to be raced: anything else is other work. */
  private record Work(Op op, int ranks) {}

  private AxisRanking() {}

  static List<Finding> findings(RunInfo run, List<Sweep> sweeps) {
    List<List<Winners>> byAxis = new ArrayList<>();
    // A log's means have no interval, so no margin can be told from noise. Losing a host is no
    // choice of the script's.
    for (Sweep sweep :
        sweeps.stream().filter(one -> !one.holdsMeans() && !run.wasRefitted(one.name())).toList()) {
      Map<Work, List<Curve>> byWork =
          sweep.curves().stream()
              .collect(inOrder(curve -> new Work(curve.key().op(), curve.key().members().size())));
      for (String axis : sweep.axes()) {
        List<Winners> contests = new ArrayList<>();
        byWork.values().forEach(alike -> contests.addAll(along(axis, alike, sweep, run)));
        byAxis.add(contests);
      }
    }
    List<String> noisy =
        byAxis.stream()
            .flatMap(List::stream)
            .filter(Winners::singleLaunches)
            .map(Winners::axis)
            .distinct()
            .toList();
    List<Finding> found = new ArrayList<>();
    if (!noisy.isEmpty()) {
      found.add(new Finding.LaunchNoise(noisy));
    }
    // The axes take turns, so that each is among the first findings.
    while (byAxis.stream().anyMatch(left -> !left.isEmpty())) {
      byAxis.stream()
          .filter(left -> !left.isEmpty())
          .forEach(left -> found.add(left.removeFirst()));
    }
    return found;
  }

  private static List<Winners> along(String axis, List<Curve> alike, Sweep sweep, RunInfo run) {
    List<String> others = sweep.axes().stream().filter(other -> !other.equals(axis)).toList();
    Map<Map<String, String>, List<Curve>> byContext =
        alike.stream()
            .filter(curve -> curve.key().settings().columns().containsKey(axis))
            .collect(inOrder(curve -> Axes.valuesOn(others, curve.key().settings())));
    List<Winners> contests = new ArrayList<>();
    for (Map<String, String> context : byContext.keySet()) {
      // MPI has no registration, so it meets NCCL with each one.
      if (byContext.keySet().stream()
          .noneMatch(wider -> wider.size() > context.size() && holds(wider, context))) {
        List<Curve> curves =
            byContext.entrySet().stream()
                .filter(entry -> holds(context, entry.getKey()))
                .flatMap(entry -> entry.getValue().stream())
                .toList();
        contest(sweep, axis, context, curves, run).ifPresent(contests::add);
      }
    }
    return contests;
  }

  private static boolean holds(Map<String, String> context, Map<String, String> part) {
    return context.entrySet().containsAll(part.entrySet());
  }

  private static Optional<Winners> contest(
      Sweep sweep, String axis, Map<String, String> held, List<Curve> curves, RunInfo run) {
    Map<String, List<Curve>> byValue =
        curves.stream()
            .collect(
                inOrder(curve -> Axes.label(Axes.valuesOn(List.of(axis), curve.key().settings()))));
    Map<String, List<Result>> points = new LinkedHashMap<>();
    byValue.forEach((value, groups) -> points.put(value, paceSetters(groups)));
    // As many tests as compare --by makes of the same run.
    long tests =
        sweep.curves().stream().mapToLong(curve -> SlowdownTest.tests(curve.points().size())).sum();
    Race race = new Race(points, run, tests - tests / byValue.size());
    List<RankedRange> ranges = new ArrayList<>();
    race.bySize()
        .forEach((bytes, runners) ->
            extend(ranges, RankedRange.at(bytes, List.copyOf(byValue.keySet()), runners, race)));
    boolean noisy = race.hidesLaunchNoise();
    return ranges.isEmpty()
        ? Optional.empty()
        : Optional.of(new Winners(sweep, axis, held, List.copyOf(ranges), noisy));
  }

  /** Groups run at once, so the slowest stands for all, at each size where all are sound. */
  private static List<Result> paceSetters(List<Curve> groups) {
    return groups.stream()
        .flatMap(curve -> curve.points().stream())
        .collect(groupingBy(Result::sizeBytes))
        .values()
        .stream()
        .filter(points -> points.size() == groups.size())
        .filter(points -> points.stream().allMatch(Result::isSound))
        .flatMap(
            points -> points.stream().max(Comparator.comparingDouble(Result::medianNanos)).stream())
        .sorted(Comparator.comparingLong(Result::sizeBytes))
        .toList();
  }

  private static void extend(List<RankedRange> ranges, RankedRange next) {
    Optional<RankedRange> joined =
        ranges.isEmpty() ? Optional.empty() : ranges.getLast().joinedTo(next);
    joined.ifPresent(_ -> ranges.removeLast());
    ranges.add(joined.orElse(next));
  }
}
