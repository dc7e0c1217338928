package ringside.reports.analysis.results;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.RunInfo;

/**
 * One test of imported logs, as it ran on several sets of hosts.
 *
 * @param sizeBytes the largest that most of the sets got to
 * @param byHosts the points of each set, whose names are sorted
 */
public record LoggedTest(
    Settings settings, long sizeBytes, Map<List<String>, List<Result>> byHosts) {
  /**
   * The tests that ran to their end on two or more pairs of hosts. An in-place series counts only
   * if there is no out-of-place one.
   */
  public static List<LoggedTest> findPairwise(RunInfo run, List<Result> results) {
    return findAll(run, results, hostCount -> hostCount == 2, _ -> List.of());
  }

  /** Likewise on single hosts or on three or more. Sets with other GPU models form other tests. */
  public static List<LoggedTest> findGrouped(RunInfo run, List<Result> results) {
    return findAll(
        run,
        results,
        hostCount -> hostCount == 1 || hostCount > 2,
        point -> List.of(point.hosts(run).size(), point.getGpuModels(run)));
  }

  private static List<LoggedTest> findAll(
      RunInfo run,
      List<Result> results,
      IntPredicate acceptsHostCount,
      Function<Result, List<Object>> hardwareKey) {
    return LoggedFailure.excludeAborted(run, results).stream()
        .filter(Result::isMean)
        .collect(inOrder(Result::series))
        .values()
        .stream()
        .filter(points -> acceptsHostCount.test(points.getFirst().hosts(run).size()))
        .collect(inOrder(points -> hardwareKey.apply(points.getFirst())))
        .values()
        .stream()
        .flatMap(series -> groupBySettings(run, series).stream())
        .toList();
  }

  private static List<LoggedTest> groupBySettings(RunInfo run, List<List<Result>> series) {
    Map<Settings, Map<List<String>, List<Result>>> tests = new LinkedHashMap<>();
    for (List<Result> points : series) {
      Result first = points.getFirst();
      tests
          .computeIfAbsent(first.series().settings(), _ -> new LinkedHashMap<>())
          .computeIfAbsent(first.hosts(run).stream().sorted().toList(), _ -> new ArrayList<>())
          .addAll(points);
    }
    return tests.entrySet().stream()
        .filter(test -> test.getValue().size() > 1)
        .filter(test ->
            !test.getKey().get(Words.IN_PLACE)
                || !tests.containsKey(test.getKey().with(Words.IN_PLACE, false)))
        .map(test ->
            new LoggedTest(test.getKey(), commonSize(test.getValue().values()), test.getValue()))
        .filter(test -> test.sizeBytes > 0)
        .toList();
  }

  private static long commonSize(Collection<List<Result>> sets) {
    return sets.stream()
        .flatMap(points -> points.stream().map(Result::sizeBytes).distinct())
        .collect(groupingBy(size -> size, counting()))
        .entrySet()
        .stream()
        .filter(size -> 2 * size.getValue() > sets.size())
        .mapToLong(Map.Entry::getKey)
        .max()
        .orElse(0);
  }

  /** A set's median point at a size; empty without a sound one. */
  public Optional<Result> at(List<String> hosts, long size) {
    List<Result> sound =
        byHosts.getOrDefault(hosts, List.of()).stream()
            .filter(point -> point.sizeBytes() == size && point.isSound())
            .sorted(Comparator.comparingDouble(Result::medianNanos))
            .toList();
    return sound.stream().skip(sound.size() / 2).findFirst();
  }
}
