package ringside.reports.importers;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.fault.Warning;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.text.Phrases;
import ringside.run.Check;
import ringside.run.HostRecord;
import ringside.run.LaunchFailure;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.RunInfo.Status;
import ringside.run.RunWriter;

/** Other tools' output, read and checked, and ready to become one run. */
public final class ImportedLog {
  /** What two launches must share to be repeats of one test. */
  private record Trial(String tool, Settings series, List<Object> circumstances) {}

  private final List<Path> given;
  private final List<LaunchInfo> launches = new ArrayList<>();
  private final List<Measurement> measurements = new ArrayList<>();
  private final Set<Warning> warnings = new LinkedHashSet<>();
  private final Set<String> hosts = new LinkedHashSet<>();

  /** For each series, its circumstances in each of its tool's experiments, by their numbers. */
  private final Map<List<Object>, Map<Integer, List<Object>>> taken = new HashMap<>();

  private final Map<Trial, Integer> experimentOf = new HashMap<>();
  private Instant started = Instant.MAX;
  private boolean lacksSome;
  private boolean summaryFailed;

  private ImportedLog(List<Path> given) {
    this.given = given;
  }

  /**
   * Reads logs and folders of logs. {@code op} and {@code ranks} supply what they leave out. A lone
   * log's fault is thrown. Of several, one that cannot be read is named in a warning, but any
   * exceeded limit ends the import.
   */
  public static ImportedLog read(List<Path> given, @Nullable Op op, @Nullable Integer ranks) {
    return ImportBudget.runWithBudget(() -> readAll(given, op, ranks));
  }

  private static ImportedLog readAll(List<Path> given, @Nullable Op op, @Nullable Integer ranks) {
    List<Path> files =
        given.stream().flatMap(path -> InputFiles.in(path, "log").stream()).distinct().toList();
    ImportedLog all = new ImportedLog(given);
    List<BadInput> faults = new ArrayList<>();
    for (Path file : files) {
      try {
        ParsedLog log = all.parse(file, op, ranks);
        all.add(log, files.size() > 1);
        if (log.launches().isEmpty()) {
          faults.add(log.noRows());
        }
      } catch (LimitExceeded exceeded) {
        throw new LimitExceeded(Phrases.oneLine(file + ": " + exceeded.getMessage()));
      } catch (BadInput fault) {
        faults.add(fault);
        all.lacksSome = true;
        all.warnings.add(new Warning(fault.text(), "This log is left out."));
      }
    }
    if (all.measurements.isEmpty()) {
      throw files.size() == 1
          ? faults.getFirst()
          : new BadInput(
              "none of the "
                  + files.size()
                  + " logs can be read. The first: "
                  + faults.getFirst().text());
    }
    return all;
  }

  private ParsedLog parse(Path file, @Nullable Op op, @Nullable Integer ranks) {
    List<LogLine> lines = List.of();
    try {
      lines = LogFile.read(file);
      List<LogTable> tables = Tool.tablesOf(lines);
      // The hosts of a log that is then rejected are untested, not absent.
      tables.forEach(table -> table.listed.values().forEach(rank -> hosts.add(rank.host())));
      return ParsedLog.of(file, tables, op, ranks);
    } catch (BadLine fault) {
      hosts.addAll(NcclText.findHosts(lines));
      throw new BadInput(Phrases.oneLine(file + ":" + fault.line() + ": " + fault.getMessage()));
    }
  }

  private void add(ParsedLog log, boolean oneOfSeveral) {
    String name = oneOfSeveral ? Phrases.oneLine(log.file().toString()) + ": " : "";
    log.warnings().forEach(one -> warnings.add(new Warning(name + one.message(), one.fix())));
    log.tables().stream()
        .map(LogTable::getFailure)
        .filter(Objects::nonNull)
        .map(LaunchFailure::host)
        .filter(Objects::nonNull)
        .forEach(hosts::add);
    log.launches().forEach(this::add);
    log.tables().stream()
        .filter(table -> table.rows.isEmpty() && table.getFailure() != null)
        .forEach(this::addLaunchWithoutRows);
    lacksSome |= log.isCut();
    summaryFailed |= log.tables().stream().anyMatch(table -> table.failed);
    started = Collections.min(List.of(started, log.started()));
  }

  private void addLaunchWithoutRows(LogTable table) {
    lacksSome = true;
    Settings settings = table.op == null ? table.settings : table.settings.with(Words.OP, table.op);
    String experiment = table.name() + " without results";
    launches.add(
        table.createLaunchInfo(launches.size() + 1, experiment, settings, table.getFailure()));
  }

  private void add(LoggedLaunch launch) {
    LogTable table = launch.table();
    List<Settings> series =
        launch.measurements(table.rows, 0, "").stream()
            .map(Measurement::settings)
            .distinct()
            .toList();
    List<Object> circumstances = launch.circumstances();
    List<Trial> trials =
        series.stream().map(one -> new Trial(table.name(), one, circumstances)).toList();
    int number = experimentFor(trials);
    String experiment = number == 1 ? table.name() : table.name() + " " + number;
    if (trials.stream().anyMatch(trial -> takenBy(trial).containsKey(number))) {
      warnings.add(
          new Warning(
              "The log repeats a test with the same settings, so such a point is the mean of its launches.",
              "If they differed in something that the log does not show, import each on its own."));
    }
    if (launch.members().size() == 1) {
      warnings.add(
          new Warning(
              "A test ran on one rank alone, so it measured no network.",
              "If several were started, it was built without MPI; build it with MPI=1."));
    }
    for (Trial trial : trials) {
      takenBy(trial).put(number, circumstances);
      experimentOf.putIfAbsent(trial, number);
    }
    List<List<LogRow>> cycles = Cycles.splitRows(table.rows);
    ImportBudget.charge(ImportBudget.Resource.TABLES, cycles.size() - 1L);
    ImportBudget.charge(
        ImportBudget.Resource.LISTED_RANKS, (cycles.size() - 1L) * table.listed.size());
    for (int index = 0; index < cycles.size(); index++) {
      LaunchFailure failure = index == cycles.size() - 1 ? table.getFailure() : null;
      launches.add(
          table.createLaunchInfo(launches.size() + 1, experiment, launch.shared(), failure));
      measurements.addAll(launch.measurements(cycles.get(index), launches.size(), experiment));
    }
  }

  // The same series on other hosts, or with other options, must not be averaged with the first.
  private int experimentFor(List<Trial> trials) {
    int number =
        trials.stream()
            .mapToInt(trial -> experimentOf.getOrDefault(trial, takenBy(trial).size() + 1))
            .min()
            .orElse(1);
    while (clashes(trials, number)) {
      number++;
    }
    return number;
  }

  private boolean clashes(List<Trial> trials, int number) {
    return trials.stream()
        .anyMatch(trial ->
            !takenBy(trial).getOrDefault(number, trial.circumstances).equals(trial.circumstances));
  }

  private Map<Integer, List<Object>> takenBy(Trial trial) {
    return taken.computeIfAbsent(List.of(trial.tool, trial.series), _ -> new HashMap<>());
  }

  /** The first log's name without its ending, or the folder's. */
  public String name() {
    return source().replaceFirst("(?<=[^.])(\\.[^.]*)(\\.gz)?$", "");
  }

  private String source() {
    return String.valueOf(given.getFirst().toAbsolutePath().normalize().getFileName());
  }

  public List<Warning> warnings() {
    return List.copyOf(warnings);
  }

  public boolean reportsWrongData() {
    return summaryFailed || measurements.stream().anyMatch(point -> point.check() == Check.WRONG);
  }

  /** Writes the run into a folder from {@link ringside.run.RunFolders}. */
  public void store(Path folder) {
    store(folder, null);
  }

  public void store(Path folder, @Nullable String label) {
    RunWriter writer = new RunWriter(folder, name(), List.of(), plan());
    writer.backdate(started);
    writer.label(label);
    writer.record(hosts.stream().map(host -> HostRecord.of(host, host)).toList(), List.of());
    writer.adopt(launches, warnings());
    measurements.stream().collect(groupingBy(Measurement::launch)).forEach(writer::append);
    if (reportsWrongData()) {
      writer.finish(Status.FAILED, "The log reports wrong data.");
    } else {
      writer.finish(lacksSome ? Status.PARTIAL : Status.COMPLETE, null);
    }
  }

  private List<PlannedExperiment> plan() {
    Settings shared =
        Settings.NONE.with(
            Words.DESCRIPTION,
            "Imported from "
                + source()
                + (given.size() > 1 ? " and other logs" : "")
                + ". Times are the log's means, which have no interval.");
    return measurements.stream()
        .collect(groupingBy(Measurement::experiment, LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(experiment ->
            new PlannedExperiment(experiment.getKey(), shared, seriesOf(experiment.getValue())))
        .toList();
  }

  private static List<Series> seriesOf(List<Measurement> experiment) {
    return experiment.stream()
        .collect(groupingBy(Measurement::settings, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(points ->
            new Series(
                points.getFirst().settings(),
                points.stream().map(Measurement::sizeBytes).distinct().toList(),
                List.of(points.getFirst().members())))
        .toList();
  }
}
