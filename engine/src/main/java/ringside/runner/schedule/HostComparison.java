package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import ringside.plan.DeviceKind;
import ringside.plan.Experiment;
import ringside.plan.LinkPlan;
import ringside.plan.Links;
import ringside.plan.Metric;
import ringside.plan.Plan;
import ringside.plan.Word;
import ringside.plan.Words;

/** Plans the link profiles that {@code expect no_bad_hosts} needs and the script does not have. */
public final class HostComparison {
  private static final String NAME = "no_bad_hosts links";

  /** Each rank is measured against this many others, so the time does not grow with the hosts. */
  private static final String PEER_COUNT = "8";

  private static final Map<String, List<String>> FIXED_AXES =
      Map.of(
          Words.DESCRIPTION.column(),
              List.of("Added by 'expect no_bad_hosts' to compare the hosts"),
          Words.MEMORY_FACTOR.column(), List.of("0.01"),
          Words.BUDGET.column(), List.of("200 ms"));

  /** Inherited besides the settings of the launch. */
  private static final List<Word<?>> INHERITED_WORDS =
      List.of(Words.TIMEOUT, Words.UNIT, Words.ON_HOST_FAILURE, Words.LINK_RATE, Words.BACKEND);

  private HostComparison() {}

  /** Whether an experiment of this name is one that {@link #planExperiments} returns. */
  public static boolean isAdded(String experimentName) {
    return experimentName.startsWith(NAME);
  }

  /** Returns experiments that profile the links of each host that {@code schedule} does not. */
  public static List<Experiment> planExperiments(Plan plan, Schedule schedule) {
    if (plan.experiments().stream()
        .flatMap(experiment -> experiment.expectations().stream())
        .noneMatch(expectation -> expectation.metric() == Metric.NO_BAD_HOSTS)) {
      return List.of();
    }
    Set<String> profiledHosts = new HashSet<>();
    for (PlannedLaunch launch : schedule.launches()) {
      List<String> hostOfRank = launch.layout().hostOfRank();
      launch.job().tasks().stream()
          .filter(LinkPlan.class::isInstance)
          .flatMap(task -> task.groups().getFirst().stream())
          .forEach(rank -> profiledHosts.add(hostOfRank.get(rank)));
    }
    List<PlannedLaunch> largestFirst =
        schedule.launches().stream()
            .filter(HostComparison::hasComparableLinks)
            .sorted(
                Comparator.comparingInt((PlannedLaunch launch) -> launch.layout().nodes().size())
                    .thenComparingInt(launch -> launch.layout().ranks())
                    .reversed())
            .toList();
    List<Experiment> added = new ArrayList<>();
    for (PlannedLaunch launch : largestFirst) {
      if (profiledHosts.addAll(launch.layout().hostOfRank())) {
        added.add(
            createExperiment(
                added.isEmpty() ? NAME : NAME + " " + (added.size() + 1), plan, launch));
      }
    }
    return added;
  }

  /** Host memory on a single host has neither peers nor a nominal rate. */
  private static boolean hasComparableLinks(PlannedLaunch launch) {
    return launch.layout().nodes().size() > 1
        || (launch.layout().ranks() > 1
            && launch.job().settings().get(Words.DEVICE) != DeviceKind.HOST);
  }

  private static Experiment createExperiment(String name, Plan plan, PlannedLaunch launch) {
    Experiment source =
        plan.experiments().stream()
            .filter(experiment -> experiment.name().equals(launch.job().experiment()))
            .findAny()
            .orElseThrow();
    Map<String, List<String>> axes = new TreeMap<>(FIXED_AXES);
    source
        .axes()
        .forEach((column, values) -> {
          String used = launch.job().settings().columns().get(column);
          if (isInherited(column) && !values.isEmpty()) {
            axes.put(
                column, List.of(used != null && values.contains(used) ? used : values.getFirst()));
          }
        });
    Links links = new Links(Map.of(Links.PEERS.column(), List.of(PEER_COUNT)), null);
    return new Experiment(name, axes, null, links, List.of(), Map.of(), List.of(), source.labels());
  }

  private static boolean isInherited(String column) {
    return column.startsWith(Words.ENV_PREFIX)
        || Words.byColumn(column)
            .filter(word -> word.scope() == Word.Scope.LAUNCH || INHERITED_WORDS.contains(word))
            .isPresent();
  }
}
