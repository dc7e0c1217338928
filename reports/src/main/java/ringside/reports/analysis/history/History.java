package ringside.reports.analysis.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.analysis.compare.MachineChanges;
import ringside.reports.analysis.compare.Nights;
import ringside.reports.analysis.compare.Rebaseline;
import ringside.reports.analysis.compare.RollingBaseline;
import ringside.reports.analysis.compare.RollingBaseline.Standing;
import ringside.reports.analysis.compare.SeriesMatcher;
import ringside.reports.analysis.compare.SlowdownTest;
import ringside.reports.analysis.results.Axes;
import ringside.run.RunInfo;
import ringside.run.StoredRun;
import ringside.run.StoredRuns;

/** The trends of a folder of runs, and the steps in them. */
public final class History {
  /** As in runs/, which holds a folder for each script, and room for one more level. */
  public static final int DEEPEST = 3;

  private static final int MOST_READERS = 4;

  /** A trend is named by these before its other axes. */
  private static final List<String> NAMED_FIRST =
      List.of("dtype", "reduction", "root", "in_place", "ranks", "nodes", "groups");

  /** A folder that was left out. */
  public record Skipped(Path folder, String reason) {}

  private record Read(Nights.PastRun past, RunInfo info) {}

  private record Latest(int number, RunInfo info) {}

  private final List<HistoryRun> nights = new ArrayList<>();
  private final List<Trend> trends;

  private final Path root;
  private final Queue<Skipped> skipped = new ConcurrentLinkedQueue<>();
  private final Nights past = new Nights();
  private final Map<String, Latest> latestByExperiment = new HashMap<>();
  private final Map<Integer, Comparison> latestComparisons = new TreeMap<>();

  /** Reads every run under {@code root}, but for those that it {@link #skipped}. */
  public History(Path root) {
    this.root = root;
    if (!Files.isDirectory(root)) {
      throw new BadInput("no folder at " + root + ". Name a folder of runs, such as runs/nightly.");
    }
    if (StoredRuns.isClaimed(root)) {
      throw new BadInput(root + " is one run. Name the folder that holds it and the others.");
    }
    int readers = Math.min(MOST_READERS, Runtime.getRuntime().availableProcessors());
    StoredRuns.under(
            root,
            DEEPEST,
            (folder, e) -> skipped.add(new Skipped(folder, "it cannot be read (" + e + ").")))
        .stream()
        .gather(Gatherers.mapConcurrent(readers, this::read))
        .forEachOrdered(read -> read.ifPresent(this::add));
    if (nights.isEmpty()) {
      throw new BadInput(
          root
              + " holds no run that can be read. Name a folder of runs, such as runs/nightly."
              + skipped().stream()
                  .map(one -> "\nSkipped " + one.folder + ": " + one.reason)
                  .collect(joining()));
    }
    latestByExperiment.values().stream().distinct().forEach(this::readComparison);
    trends = gatherTrends();
    nights.replaceAll(night ->
        trends.stream().anyMatch(trend -> trend.wasSlower(night.number() - 1))
            ? night.foundSlower()
            : night);
  }

  public List<HistoryRun> nights() {
    return nights;
  }

  public List<Trend> trends() {
    return trends;
  }

  /** By run number: of each experiment's latest run, if its verdict is inconclusive. */
  public Map<Integer, Comparison> getLatestComparisons() {
    return latestComparisons;
  }

  private void readComparison(Latest latest) {
    Nights.PastRun run = past.runs().get(latest.number - 1);
    if (run.standing() == Standing.INCONCLUSIVE || run.standing() == Standing.UNFINISHED) {
      Path directory = run.found().folder();
      try {
        ComparisonFile.read(new StoredRun(directory, latest.info))
            .ifPresent(comparison -> latestComparisons.put(latest.number, comparison));
      } catch (BadInput damage) {
        skipped.add(new Skipped(root.relativize(directory), String.valueOf(damage.getMessage())));
      }
    }
  }

  public List<Skipped> skipped() {
    return skipped.stream().sorted(Comparator.comparing(one -> one.folder + ":")).toList();
  }

  private Optional<Read> read(StoredRuns.Dated found) {
    try {
      StoredRun run = StoredRun.open(found.folder());
      if (found.started().equals(Instant.MIN)) {
        throw new BadInput("'started' in its run.json is not a time. Restore the run from a copy.");
      }
      return Optional.of(new Read(Nights.PastRun.read(found, run), run.info()));
    } catch (BadInput fault) {
      skipped.add(new Skipped(root.relativize(found.folder()), String.valueOf(fault.getMessage())));
      return Optional.empty();
    }
  }

  private void add(Read read) {
    past.add(read.past);
    int number = nights.size() + 1;
    Optional<Latest> previous =
        read.info.plan().stream()
            .map(experiment -> latestByExperiment.get(experiment.name()))
            .filter(Objects::nonNull)
            .max(Comparator.comparingInt(Latest::number));
    List<MachineChanges.Difference> changes =
        previous.map(latest -> MachineChanges.between(latest.info, read.info)).orElse(List.of());
    nights.add(
        new HistoryRun(
            number,
            root.relativize(read.past.found().folder()),
            Optional.ofNullable(read.info.label()),
            read.past.found().started(),
            previous.map(Latest::number).orElse(0),
            read.info.status(),
            read.past.wrongPoints(),
            past.runs().getLast().standing() == Standing.FAILED,
            past.runs().getLast().standing() == Standing.FAILED,
            read.past.rebaseline().map(Rebaseline::reason),
            changes));
    // A run that never started a rank knows nothing of the machine.
    if (!read.info.launches().isEmpty()) {
      read.info
          .plan()
          .forEach(one -> latestByExperiment.put(one.name(), new Latest(number, read.info)));
    }
  }

  private List<Trend> gatherTrends() {
    List<Standing> standings = past.runs().stream().map(Nights.PastRun::standing).toList();
    Map<SeriesMatcher.SeriesIdentity, Trend> followed = new ConcurrentHashMap<>();
    Map<SeriesMatcher.SeriesIdentity, RollingBaseline> baselines =
        past.replay(
            past.matcher(List.of()),
            SlowdownTest.DEFAULT_TOLERANCE,
            (series, night, times, news) ->
                followed
                    .computeIfAbsent(series, _ -> new Trend(times.key(), standings))
                    .add(night, times, news));
    SlowdownTest.Rules latest =
        Nights.rules(past.runs().getLast().series(), SlowdownTest.DEFAULT_TOLERANCE);
    Map<SeriesMatcher.SeriesIdentity, Trend> byIdentity = new LinkedHashMap<>();
    baselines.forEach((series, baseline) -> {
      Trend trend = Objects.requireNonNull(followed.get(series));
      trend.finish(baseline.drifted(latest));
      byIdentity.put(series, trend);
    });
    label(byIdentity);
    return List.copyOf(byIdentity.values());
  }

  /** Names each trend by its op, and by whatever tells it from the others. */
  private static void label(Map<SeriesMatcher.SeriesIdentity, Trend> trends) {
    boolean several =
        trends.keySet().stream().map(SeriesMatcher.SeriesIdentity::experiment).distinct().count()
            > 1;
    List<String> varying =
        Axes.varying(trends.keySet().stream().map(one -> new Settings(one.axes())).toList());
    Map<List<Object>, List<SeriesMatcher.SeriesIdentity>> groups =
        trends.keySet().stream().collect(groupingBy(one -> List.of(one.experiment(), one.axes())));
    Map<String, Integer> taken = new HashMap<>();
    trends.forEach((identity, trend) -> {
      List<String> axes =
          Stream.concat(NAMED_FIRST.stream(), identity.axes().keySet().stream())
              .filter(varying::contains)
              .toList();
      Map<String, String> telling =
          Axes.coordinates(axes, new Settings(identity.axes()).with(Words.OP, trend.key.op()));
      if (groups.getOrDefault(List.of(identity.experiment(), identity.axes()), List.of()).size()
          > 1) {
        List<Integer> members = trend.key.members();
        telling.put(
            "group",
            identity.group()
                + (members.size() == 2
                    ? " (ranks " + members.get(0) + " and " + members.get(1) + ")"
                    : ""));
      }
      String label = (several ? Axes.tag(identity.experiment()) : "") + Axes.label(telling);
      // A page's address names a trend by its label, and a step that was edited keeps its name.
      int number = taken.merge(label, 1, Integer::sum);
      trend.label = label + (number == 1 ? "" : " (" + number + ")");
    });
  }
}
