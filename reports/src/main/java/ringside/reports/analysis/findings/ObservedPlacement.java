package ringside.reports.analysis.findings;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ringside.plan.CpuSet;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.results.Axes;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * Where the ranks of a launch were, as read from the kernel. Repeats that came out alike are one.
 *
 * @param name its affinity, and whatever else tells it from the run's other launches
 */
public record ObservedPlacement(String name, LaunchInfo launch) {
  private static final List<Word<?>> AFFINITY_WORDS =
      List.of(Words.AFFINITY, Words.AFFINITY_SCOPE, Words.AFFINITY_SMT);

  public static List<ObservedPlacement> allOf(RunInfo run) {
    Map<List<Object>, ObservedPlacement> distinct = new LinkedHashMap<>();
    for (LaunchInfo launch : run.launches()) {
      if (!launch.ranks().isEmpty()) {
        ObservedPlacement placement = new ObservedPlacement(name(launch, run), launch);
        distinct.putIfAbsent(List.of(placement.name, placement.outcome()), placement);
      }
    }
    return List.copyOf(distinct.values());
  }

  /** What to doubt in where the ranks were. */
  static List<Finding> findings(RunInfo run) {
    List<ObservedPlacement> placements = allOf(run);
    List<Map.Entry<ObservedPlacement, List<RankInfo>>> sharing = new ArrayList<>();
    List<Map.Entry<ObservedPlacement, RankInfo>> strays = new ArrayList<>();
    for (ObservedPlacement placement : placements) {
      for (List<RankInfo> ranks : placement.ranksByHost()) {
        CpuSet shared = shared(ranks);
        if (!shared.isEmpty()) {
          sharing.add(
              Map.entry(
                  placement, ranks.stream().filter(one -> cpus(one).intersects(shared)).toList()));
        }
      }
      placement.launch.ranks().stream()
          .filter(rank -> !strayCpus(rank).isEmpty())
          .forEach(rank -> strays.add(Map.entry(placement, rank)));
    }
    List<Finding> found = new ArrayList<>();
    if (!sharing.isEmpty()) {
      found.add(new Finding.SharedCpus(sharing));
    }
    if (!strays.isEmpty()) {
      found.add(new Finding.StrayThreads(strays));
    }
    placements.stream()
        .collect(
            inOrder(one -> List.of(one.launch.experiment(), one.otherSettings(), one.outcome())))
        .values()
        .stream()
        .filter(alike -> alike.size() > 1)
        .forEach(alike -> found.add(new Finding.SamePlacement(alike)));
    return found;
  }

  private static String name(LaunchInfo launch, RunInfo run) {
    List<Settings> siblings =
        run.launches().stream()
            .filter(other -> other.experiment().equals(launch.experiment()))
            .map(LaunchInfo::settings)
            .toList();
    Map<String, String> telling = new LinkedHashMap<>(launch.settings().columns());
    telling
        .entrySet()
        .removeIf(cell ->
            !cell.getKey().equals(Words.AFFINITY.column())
                && siblings.stream()
                    .allMatch(other -> cell.getValue().equals(other.columns().get(cell.getKey()))));
    String label = telling.isEmpty() ? "every launch" : Axes.label(telling);
    return run.plan().size() > 1 ? Axes.tag(launch.experiment()) + label : label;
  }

  /** What two launches have in common if their ranks sat alike. */
  private List<String> outcome() {
    return launch.ranks().stream().map(rank -> rank.host() + " " + rank.cpus()).toList();
  }

  /** Its settings but for those of affinity. */
  private Settings otherSettings() {
    Settings settings = launch.settings();
    for (Word<?> word : AFFINITY_WORDS) {
      settings = settings.without(word);
    }
    return settings;
  }

  public Collection<List<RankInfo>> ranksByHost() {
    return launch.ranks().stream().collect(inOrder(RankInfo::host)).values();
  }

  /** The CPUs that more than one of a host's ranks may run on. */
  public static CpuSet shared(List<RankInfo> ranksOfHost) {
    CpuSet once = CpuSet.EMPTY;
    CpuSet twice = CpuSet.EMPTY;
    for (RankInfo rank : ranksOfHost) {
      twice = twice.or(once.and(cpus(rank)));
      once = once.or(cpus(rank));
    }
    return twice;
  }

  public static CpuSet cpus(RankInfo rank) {
    return CpuSet.parse(rank.cpus());
  }

  /** The CPUs that a rank's threads were given beyond those that it was pinned to. */
  public static CpuSet strayCpus(RankInfo rank) {
    return rank.plannedCpus().isEmpty()
        ? CpuSet.EMPTY
        : cpus(rank).minus(CpuSet.parse(rank.plannedCpus()));
  }

  /** The CPUs that another rank of its host may run on too. */
  public CpuSet sharedBy(RankInfo rank) {
    return shared(
            launch.ranks().stream().filter(other -> other.host().equals(rank.host())).toList())
        .and(cpus(rank));
  }
}
