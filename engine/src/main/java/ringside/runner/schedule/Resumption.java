package ringside.runner.schedule;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.DeviceKind;
import ringside.plan.Expectation;
import ringside.plan.Experiment;
import ringside.plan.LinkPlan;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Sizes;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.run.BurnInCoverage;
import ringside.run.Point;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.Secrets;
import ringside.run.StoredRun;
import ringside.wire.Job;

/** Works out what a stored run still lacks of the plan that it was started with. */
public final class Resumption {
  private static final Map<String, String> BEFORE_THE_WORD =
      Map.of(Words.CUDA_BINDING.column(), "jcuda", Words.REGISTRATION.column(), "none");

  private record ProfileKey(String experiment, Settings settings) {}

  private final StoredRun run;
  private final Secrets secrets;
  private final Map<List<Object>, List<Long>> storedSizes = new HashMap<>();
  private final List<Job> planned;

  /**
   * Refuses a plan that is not the run's own.
   *
   * @param today {@code plan} fitted to the machine as it is now
   */
  public Resumption(StoredRun run, Plan plan, Schedule today) {
    this.run = run;
    this.secrets = Secrets.of(today.experiments(), run.info());
    List<PlannedExperiment> stored = run.info().plan();
    requireSame("the experiments", names(stored), names(today.experiments()));
    for (int at = 0; at < stored.size(); at++) {
      compare(stored.get(at), today.experiments().get(at), plan.experiments().get(at));
    }
    planned =
        today.jobs().stream()
            .map(job -> job.withSizes(series -> storedSizes(job, series)))
            .toList();
  }

  /** Without the settings and the host comparisons that the run's release did not add. */
  public static Schedule inWordsOf(StoredRun run, Schedule today) {
    Set<String> stated = new HashSet<>();
    run.info().plan().stream()
        .flatMap(PlannedExperiment::tasks)
        .forEach(task -> stated.addAll(task.settings().columns().keySet()));
    List<String> storedNames = names(run.info().plan());
    Predicate<String> isKept = name -> storedNames.contains(name) || !HostComparison.isAdded(name);
    Schedule kept =
        new Schedule(
            today.experiments().stream().filter(one -> isKept.test(one.name())).toList(),
            today.launches().stream().filter(one -> isKept.test(one.job().experiment())).toList(),
            today.warnings(),
            today.fellBackToHost());
    return kept.withSettings(settings -> {
      Map<String, String> columns = new LinkedHashMap<>(settings.columns());
      BEFORE_THE_WORD.forEach((column, value) -> {
        if (!stated.contains(column)) {
          columns.remove(column, value);
        }
      });
      return new Settings(columns);
    });
  }

  /** Every launch, with the sizes that the run began with, wherever {@code max} has moved since. */
  public List<Job> planned() {
    return planned;
  }

  /** The launches that lack points, each narrowed to those. A short burn-in repeats all series. */
  public List<Job> remaining() {
    Map<Map.Entry<Point, Integer>, Integer> unclaimed = new HashMap<>();
    run.forEachMeasurement(m -> unclaimed.merge(Map.entry(m.point(), m.group()), 1, Integer::sum));
    Map<ProfileKey, Map<Integer, Integer>> roundsByLaunch = new HashMap<>();
    run.forEachLinkRound(round ->
        roundsByLaunch
            .computeIfAbsent(
                new ProfileKey(round.experiment(), round.settings()), _ -> new HashMap<>())
            .merge(round.launch(), 1, Integer::sum));
    Set<String> shortBurnIns =
        BurnInCoverage.findIncomplete(run).stream()
            .map(BurnInCoverage::experiment)
            .collect(toSet());
    return planned.stream()
        .map(job ->
            job.withSizes(task ->
                switch (task) {
                  case LinkPlan links -> missingLinks(job, links, roundsByLaunch);
                  case Series series ->
                      shortBurnIns.contains(job.experiment())
                          ? series.sizes()
                          : missing(job, series, unclaimed);
                }))
        .filter(job -> !job.points().isEmpty())
        .toList();
  }

  /** A plan that fits the machine only if the sizes that {@code max} once gave still do. */
  public static Plan largestOf(List<Job> jobs, Plan plan) {
    List<Experiment> experiments = new ArrayList<>();
    for (Job job : jobs) {
      Experiment asked =
          plan.experiments().stream()
              .filter(experiment -> experiment.name().equals(job.experiment()))
              .findAny()
              .orElseThrow();
      if (asked.sizes() == null || asked.sizes().reachesMax()) {
        for (Task series :
            job.tasks().stream()
                .filter(s -> s.sizes().getLast() > 0 && s instanceof Series)
                .toList()) {
          Map<String, List<String>> axes = new HashMap<>(asked.axes());
          axes.replaceAll((column, values) -> narrowed(values, series.settings(), column));
          Sizes largest = new Sizes(List.of(Sizes.Ladder.of(series.sizes().getLast())));
          experiments.add(asked.ofOps(axes, largest));
        }
      }
    }
    return new Plan(plan.name(), experiments.stream().distinct().toList(), plan.sources());
  }

  private static List<String> narrowed(List<String> values, Settings settings, String column) {
    String value = settings.columns().get(column);
    return value != null && values.contains(value) ? List.of(value) : values;
  }

  // Each stored record settles one launch's debt. A point lacks a launch if any of its groups does.
  private List<Long> missing(
      Job job, Series series, Map<Map.Entry<Point, Integer>, Integer> unclaimed) {
    Settings stored = secrets.hide(series.settings());
    List<Long> missing = new ArrayList<>();
    for (long size : series.sizes()) {
      Point point = new Point(job.experiment(), stored, size);
      int fewestLeft =
          IntStream.range(0, series.groups().size())
              .map(g -> unclaimed.merge(Map.entry(point, g), -1, Integer::sum))
              .reduce(0, Math::min);
      if (fewestLeft < 0) {
        missing.add(size);
      }
    }
    return missing;
  }

  // Launches differ, so links are compared only within a whole profile. A part of one starts again.
  private List<Long> missingLinks(
      Job job, LinkPlan series, Map<ProfileKey, Map<Integer, Integer>> unclaimed) {
    Map<Integer, Integer> stored =
        unclaimed.get(new ProfileKey(job.experiment(), secrets.hide(series.settings())));
    boolean whole = stored != null && stored.values().remove(series.rounds());
    return whole ? List.of() : series.sizes();
  }

  private List<Long> storedSizes(Job job, Task series) {
    return Objects.requireNonNull(storedSizes.get(List.of(job.experiment(), series.settings())));
  }

  private void compare(PlannedExperiment stored, PlannedExperiment today, Experiment asked) {
    String of = " of experiment '" + stored.name() + "'";
    // These decide nothing that is measured, and a longer timeout may be what the run needs.
    Function<Settings, Settings> measuring =
        s -> s.without(Words.TIMEOUT).without(Words.DESCRIPTION);
    compare(measuring.apply(stored.settings()), measuring.apply(today.settings()), of);
    requireSame(
        "the expectations" + of,
        limits(stored.expectations()),
        limits(today.expectations().stream().map(one -> one.withValues(secrets::hide)).toList()));
    // A stored plan can have its rooted ops in the script's order.
    List<Task> storedSeries = stored.tasks().sorted(SeriesPlanner.ROOTED_OPS_LAST).toList();
    List<Task> todaysSeries = today.tasks().sorted(SeriesPlanner.ROOTED_OPS_LAST).toList();
    requireSame("the number of series" + of, storedSeries.size(), todaysSeries.size());
    for (int at = 0; at < storedSeries.size(); at++) {
      Task was = storedSeries.get(at);
      Task is = todaysSeries.get(at);
      compare(was.settings(), secrets.hide(is.settings()), of);
      requireSame("the groups" + of, was.groups(), is.groups());
      // A run that began without 16-byte blocks on GPUs is finished with its own sizes.
      List<Long> aligned = Series.rounded(was.sizes(), is.settings(), is.groups());
      if (!onlyMaxMoved(aligned, is, asked)) {
        requireSame("the sizes" + of, aligned, is.sizes());
      }
      storedSizes.put(List.of(today.name(), is.settings()), was.sizes());
    }
  }

  private void compare(Settings stored, Settings today, String of) {
    TreeSet<String> columns = new TreeSet<>(stored.columns().keySet());
    columns.addAll(today.columns().keySet());
    for (String column : columns) {
      requireSame(
          column + of,
          stored.columns().getOrDefault(column, Words.UNSET),
          today.columns().getOrDefault(column, Words.UNSET));
    }
  }

  /** Whether some amount of free memory would make the script give the stored sizes. */
  private static boolean onlyMaxMoved(List<Long> aligned, Task is, Experiment asked) {
    Sizes sizes = asked.sizes();
    if (is instanceof LinkPlan links) {
      return links.stopsEarly() || LinkPlanner.reachesMax(asked);
    }
    if (sizes == null) {
      int common = Math.min(aligned.size(), is.sizes().size());
      return is.settings().get(Words.DEVICE) != DeviceKind.HOST
          && aligned.subList(0, common).equals(is.sizes().subList(0, common));
    }
    return sizes.reachesMax()
        && aligned.reversed().stream()
            .flatMap(size -> Stream.of(size, Math.ceilDiv(size, Bytes.MIB) * Bytes.MIB))
            .anyMatch(max ->
                Series.rounded(sizes.expand(max), is.settings(), is.groups()).equals(aligned));
  }

  private static List<String> names(List<PlannedExperiment> plan) {
    return plan.stream().map(PlannedExperiment::name).toList();
  }

  // Without their places, which a new comment would move.
  private static List<String> limits(List<Expectation> expectations) {
    return expectations.stream().map(Expectation::text).toList();
  }

  private void requireSame(String what, Object stored, Object today) {
    if (!stored.equals(today)) {
      throw new BadInput(
          "cannot resume %s: its plan has changed in %s, from %s to %s. Give the script and the -P values that it began with, or start a new run."
              .formatted(run.folder(), what, stored, today));
    }
  }
}
