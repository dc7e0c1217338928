package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ringside.plan.Task;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.compare.SeriesMatcher.SeriesIdentity;
import ringside.reports.analysis.links.LinkSamples;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.RunInfo;

/**
 * Points that a baseline run measured and the run still requests, but has no time for.
 *
 * @param changes the settings in which their replacement differs; empty if nothing replaced them
 */
public record MissingPoints(Unmatched points, List<MachineChanges.Difference> changes) {
  /** The columns that the scheduler resolves from the machine, so they can change unnoticed. */
  private static final List<String> RESOLVED_COLUMNS =
      Stream.of(Words.BACKEND, Words.DEVICE, Words.RANKS, Words.NODES, Words.TIMING)
          .map(Word::column)
          .toList();

  /**
   * A series that a script dropped is in neither {@code run}'s plan nor this list.
   *
   * @param isRollingBaseline whether the baseline is a directory of runs, in which the earlier
   *     imports show which series an import must hold
   */
  static List<MissingPoints> findAll(
      Stream<ComparedRun> baselineRuns,
      ComparedRun run,
      SeriesMatcher matcher,
      boolean isRollingBaseline) {
    Map<SeriesIdentity, Task> plan = indexPlan(run, matcher);
    return baselineRuns
        .flatMap(baseline -> findAll(baseline, run, plan, matcher, isRollingBaseline).stream())
        .distinct()
        .toList();
  }

  private static List<MissingPoints> findAll(
      ComparedRun baseline,
      ComparedRun run,
      Map<SeriesIdentity, Task> plan,
      SeriesMatcher matcher,
      boolean isRollingBaseline) {
    Function<Curve, Object> identify = curve -> matcher.identify(curve.key());
    // An imported log has no plan, so one that is cut off may have lost any point.
    if (run.info().scripts().isEmpty() && run.info().status() != RunInfo.Status.COMPLETE) {
      return baseline.lackingIn(run, identify).stream().map(MissingPoints::ofUntimed).toList();
    }
    Map<SeriesIdentity, Task> added = new LinkedHashMap<>(plan);
    added.keySet().removeAll(indexPlan(baseline, matcher).keySet());
    Map<Object, Curve> measured = run.index(identify);
    boolean expectsEverySeries = isRollingBaseline && run.isImported() && baseline.isImported();
    List<MissingPoints> missing = new ArrayList<>();
    for (Curve curve : baseline.curves()) {
      SeriesIdentity identity = identifyFirstGroup(curve.key(), matcher);
      Task task = plan.get(identity);
      if (task == null) {
        findReplacement(identity, added.keySet())
            .or(() -> expectsEverySeries ? Optional.of(List.of()) : Optional.empty())
            .ifPresent(changes ->
                missing.add(
                    new MissingPoints(Unmatched.of(curve, _ -> false).orElseThrow(), changes)));
        continue;
      }
      Set<Long> untimed =
          task.sizes().stream()
              .map(curve.key()::alignedSize)
              .collect(Collectors.toCollection(HashSet::new));
      Stream.ofNullable(measured.get(identify.apply(curve)))
          .flatMap(own -> own.sound().stream())
          .forEach(point -> untimed.remove(curve.key().alignedSize(point.sizeBytes())));
      Unmatched.of(curve, size -> !untimed.contains(curve.key().alignedSize(size)))
          .ifPresent(points -> missing.add(ofUntimed(points)));
    }
    LinkMatches.findUntimed(baseline.links(), run.links())
        .forEach(link -> missing.add(ofUntimed(link)));
    LinkMatches.findLostEnds(baseline.links(), run.links(), run.info().hosts())
        .forEach(end -> missing.add(ofUntimed(end)));
    for (LinkSamples samples : baseline.links()) {
      SeriesIdentity identity = matcher.identify(LinkMatches.key(samples.profile()));
      Unmatched profile =
          new Unmatched(Axes.tag(samples.profile().label()) + "links", List.of(), true);
      if (!plan.containsKey(identity)) {
        findReplacement(identity, added.keySet())
            .ifPresent(changes -> missing.add(new MissingPoints(profile, changes)));
      } else if (run.links().stream()
          .noneMatch(own -> matcher.identify(LinkMatches.key(own.profile())).equals(identity))) {
        missing.add(ofUntimed(profile));
      }
    }
    return missing;
  }

  private static MissingPoints ofUntimed(Unmatched points) {
    return new MissingPoints(points, List.of());
  }

  private static Map<SeriesIdentity, Task> indexPlan(ComparedRun run, SeriesMatcher matcher) {
    Map<SeriesIdentity, Task> plan = new LinkedHashMap<>();
    for (RunInfo.PlannedExperiment experiment : run.info().plan()) {
      experiment
          .tasks()
          .forEach(task ->
              plan.put(matcher.identify(SeriesMatcher.createKey(experiment.name(), task)), task));
    }
    return plan;
  }

  private static SeriesIdentity identifyFirstGroup(SeriesKey key, SeriesMatcher matcher) {
    return matcher.identify(new SeriesKey(key.experiment(), key.settings(), 0, List.of()));
  }

  /** The differences to an {@code added} series that differs only in resolved columns. */
  private static Optional<List<MachineChanges.Difference>> findReplacement(
      SeriesIdentity original, Set<SeriesIdentity> added) {
    return added.stream()
        .filter(other -> removeResolvedColumns(other).equals(removeResolvedColumns(original)))
        .findFirst()
        .map(other ->
            RESOLVED_COLUMNS.stream()
                .map(column ->
                    new MachineChanges.Difference(
                        column,
                        List.of(original.axes().getOrDefault(column, Words.UNSET)),
                        List.of(other.axes().getOrDefault(column, Words.UNSET))))
                .filter(change -> !change.before().equals(change.after()))
                .toList());
  }

  private static SeriesIdentity removeResolvedColumns(SeriesIdentity identity) {
    Map<String, String> axes = new HashMap<>(identity.axes());
    RESOLVED_COLUMNS.forEach(axes::remove);
    return new SeriesIdentity(identity.experiment(), axes, 0);
  }
}
