package ringside.reports.analysis.compare;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.plan.Words;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;
import ringside.run.Secrets;

/** What differs between the machines, libraries and settings of two runs. */
public final class MachineChanges {
  private static final String VARIABLE = "variable ";

  /** One difference, such as NCCL from 2.21.5 to 2.22.3. */
  public record Difference(String subject, List<String> before, List<String> after) {}

  /** A subject's values in each of several runs; none where a run does not state it. */
  public record Variation(String subject, List<List<String>> byRun) {
    public boolean definesWork() {
      return SeriesMatcher.definesWork(subject);
    }
  }

  /** Each subject's values in one run. */
  private final Map<String, Set<String>> facts = new LinkedHashMap<>();

  private MachineChanges(RunInfo run) {
    run.launches().forEach(this::addLaunch);
    run.plan().stream()
        .flatMap(experiment -> experiment.series().stream())
        .forEach(series -> series.settings().columns().forEach(this::addSetting));
  }

  public static List<Difference> between(RunInfo earlier, RunInfo later) {
    Map<String, Set<String>> before = new MachineChanges(earlier).facts;
    Map<String, Set<String>> after = new MachineChanges(later).facts;
    Set<String> subjects = new LinkedHashSet<>(after.keySet());
    subjects.addAll(before.keySet());
    List<Difference> changes = new ArrayList<>();
    for (String subject : subjects) {
      Set<String> absent = absent(subject);
      Set<String> was = before.getOrDefault(subject, absent);
      Set<String> is = after.getOrDefault(subject, absent);
      if (!was.equals(is) && !was.isEmpty() && !is.isEmpty()) {
        changes.add(new Difference(subject, ordered(was, is), ordered(is, was)));
      }
    }
    return changes;
  }

  /** Likewise among several runs, which may also differ in their work and their GPUs. */
  static List<Variation> among(List<Overlay.NamedRun> runs) {
    List<Map<String, Set<String>>> all =
        runs.stream()
            .map(run -> new MachineChanges(run.info()).withWork(run.info()).facts)
            .toList();
    Set<String> logged = new HashSet<>();
    IntStream.range(0, runs.size())
        .filter(at -> runs.get(at).isImported())
        .forEach(at -> logged.addAll(all.get(at).keySet()));
    List<Variation> variations = new ArrayList<>();
    for (String subject : all.stream().flatMap(one -> one.keySet().stream()).distinct().toList()) {
      List<Set<String>> values = new ArrayList<>();
      for (int at = 0; at < runs.size(); at++) {
        // A log that lacks a variable says that it was unset only if another log has it.
        boolean isSilent = runs.get(at).isImported() && !logged.contains(subject);
        values.add(all.get(at).getOrDefault(subject, isSilent ? Set.of() : absent(subject)));
      }
      List<Set<String>> stated = values.stream().filter(one -> !one.isEmpty()).distinct().toList();
      if (stated.size() > 1) {
        Set<String> common = new TreeSet<>(stated.getFirst());
        stated.forEach(common::retainAll);
        variations.add(
            new Variation(subject, values.stream().map(one -> ordered(one, common)).toList()));
      }
    }
    return variations;
  }

  private MachineChanges withWork(RunInfo run) {
    run.launches().stream()
        .flatMap(launch -> launch.ranks().stream())
        .flatMap(rank -> Stream.ofNullable(rank.device()))
        .forEach(gpu -> add("GPUs", gpu.model()));
    run.plan().stream()
        .flatMap(experiment -> experiment.series().stream())
        .flatMap(series -> series.settings().columns().entrySet().stream())
        // Different ops are never drawn together.
        .filter(cell -> !cell.getKey().equals(Words.OP.column()))
        .filter(cell -> SeriesMatcher.definesWork(cell.getKey()))
        .forEach(cell -> add(cell.getKey(), cell.getValue()));
    return this;
  }

  // A log says less of its machine than a run does, and silence is no change.
  private static Set<String> absent(String subject) {
    return subject.startsWith(VARIABLE) ? Set.of(Words.UNSET) : Set.of();
  }

  /** The hosts of {@code later} that none of the earlier runs had, if those name any. */
  public static List<String> newHosts(List<RunInfo> earlier, RunInfo later) {
    Set<String> known = new TreeSet<>();
    earlier.forEach(run -> known.addAll(hosts(run)));
    return hosts(later).stream().filter(host -> !known.isEmpty() && !known.contains(host)).toList();
  }

  private static List<String> hosts(RunInfo run) {
    return run.launches().stream()
        .flatMap(launch -> launch.ranks().stream())
        .map(RankInfo::host)
        .distinct()
        .toList();
  }

  // A long list is cut short, so the values that differ come first.
  private static List<String> ordered(Set<String> values, Set<String> others) {
    List<String> ordered = new ArrayList<>(values);
    ordered.sort((one, two) -> Boolean.compare(others.contains(one), others.contains(two)));
    return ordered;
  }

  private void addLaunch(LaunchInfo launch) {
    for (LaunchInfo.Library library : launch.libraries()) {
      add(library.name(), library.version());
      add(library.name() + "'s path", library.path());
    }
    launch.ranks().forEach(rank -> add("hosts", rank.host()));
    for (LaunchInfo.HostInfo host : launch.hosts()) {
      add("processor", host.cpuModel());
      add("kernel", host.kernel());
    }
    launch.variables().forEach((name, value) -> addSetting(Words.ENV_PREFIX + name, value));
    add(
        "CPUs of the ranks",
        launch.ranks().stream()
            .map(RankInfo::cpus)
            .filter(cpus -> !cpus.isEmpty())
            .distinct()
            .collect(joining(" | ")));
  }

  private void addSetting(String column, String value) {
    String shown = value.isEmpty() ? "(none)" : Secrets.shownIn(column, value);
    if (column.startsWith(Words.ENV_PREFIX)) {
      // A run folder hides a secret behind a number in the plan, and without one in a launch.
      add(
          VARIABLE + column.substring(Words.ENV_PREFIX.length()),
          shown.replaceFirst("^\\(hidden \\d+\\)$", "(hidden)"));
    } else if (!SeriesMatcher.definesWork(column)
        && !column.equals("hosts")
        && !column.startsWith(Words.LABEL_PREFIX)) {
      add(column, shown);
    }
  }

  private void add(String subject, String value) {
    if (!value.isEmpty()) {
      facts.computeIfAbsent(subject, _ -> new TreeSet<>()).add(value);
    }
  }
}
