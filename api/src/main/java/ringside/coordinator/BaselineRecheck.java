package ringside.coordinator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import ringside.plan.LinkPlan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Task;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.Comparer;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.analysis.compare.PointStatus;
import ringside.reports.render.words.ComparisonWords;
import ringside.run.Point;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.Secrets;
import ringside.run.StoredRun;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;

/**
 * Measures again what looks slower than the baseline or is too noisy to detect a doubling, and then
 * stores the verdict in the run.
 */
final class BaselineRecheck implements FollowUp {
  private static final int LAUNCHES_A_ROUND = 3;
  private static final int MOST_ROUNDS = 4;

  private final Baseline baseline;
  private final double tolerance;
  private final List<PlannedExperiment> plan;
  private final Consumer<String> console;
  private final Map<List<Object>, Job> distinct = new LinkedHashMap<>();
  private final Set<Point> rechecked = new HashSet<>();
  private int rounds;

  BaselineRecheck(
      Baseline baseline,
      double tolerance,
      Schedule schedule,
      List<Job> asFirstPlanned,
      Consumer<String> console) {
    this.baseline = baseline;
    this.tolerance = tolerance;
    this.plan = schedule.experiments();
    this.console = console;
    schedule
        .jobs()
        .forEach(job -> distinct.putIfAbsent(List.of(job.experiment(), job.settings()), job));
    asFirstPlanned.forEach(job -> distinct.replace(List.of(job.experiment(), job.settings()), job));
  }

  @Override
  public List<Job> next(StoredRun run) {
    Comparer comparer = new Comparer(baseline, run, tolerance);
    List<PointStatus> candidates = comparer.findPointsToRemeasure();
    List<Job> jobs = narrowedTo(selectPoints(candidates), Secrets.of(plan, run.info()));
    if (jobs.isEmpty()) {
      // Before the run is marked complete, or a kill could leave a slow run in later baselines.
      ComparisonFile.write(run.folder(), ComparisonWords.of(comparer.judgement(), baseline));
      return List.of();
    }
    rounds++;
    int points = jobs.stream().mapToInt(job -> job.points().size()).sum();
    console.accept(
        (candidates.stream().anyMatch(PointStatus::looksSlower)
                ? "Measuring again up to what looks slower than the baseline ("
                : "Adding launches, as the noise would hide a doubling (")
            + points
            + " of the points).");
    return Collections.nCopies(LAUNCHES_A_ROUND, jobs).stream().flatMap(List::stream).toList();
  }

  // Nothing fails without a recheck. Once something has, the open cases cannot change the verdict.
  // A narrow proof must last through every round, as each look is one more chance of a false one.
  private Set<Point> selectPoints(List<PointStatus> candidates) {
    boolean failed =
        candidates.stream()
            .filter(one -> one.isSlower() && rechecked.contains(one.point()))
            .anyMatch(one -> one.isDecisive() || rounds >= MOST_ROUNDS);
    Set<Point> selected = new HashSet<>();
    for (PointStatus candidate : candidates) {
      // One more round confirms a point that first became slower in the last regular one.
      if (!failed && rounds < MOST_ROUNDS + (candidate.isSlower() ? 1 : 0)) {
        selected.add(candidate.point());
      }
    }
    rechecked.addAll(selected);
    return selected;
  }

  private List<Job> narrowedTo(Set<Point> wanted, Secrets secrets) {
    return distinct.values().stream()
        .map(job -> upToTheLast(job, wanted, secrets))
        .filter(job -> !job.tasks().isEmpty())
        .toList();
  }

  // A time depends on what its ranks ran before, as through malloc's thresholds: alone, a point can
  // take three times as long. So only what follows the last suspect is left out.
  private static Job upToTheLast(Job job, Set<Point> wanted, Secrets secrets) {
    List<Task> kept = new ArrayList<>();
    for (Task task : job.tasks().reversed()) {
      Settings stored = secrets.hide(task.settings());
      LongPredicate isWanted = size -> wanted.contains(new Point(job.experiment(), stored, size));
      if (task instanceof LinkPlan ? isWanted.test(0) : !kept.isEmpty()) {
        kept.addFirst(task);
      } else if (task instanceof Series) {
        List<Long> sizes =
            task.sizes().reversed().stream().dropWhile(size -> !isWanted.test(size)).toList();
        if (!sizes.isEmpty()) {
          kept.addFirst(task.with(task.settings(), sizes.reversed()));
        }
      }
    }
    return job.withTasks(kept);
  }
}
