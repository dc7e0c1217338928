package ringside.wire;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import ringside.plan.LinkPlan;
import ringside.plan.Settings;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.run.Point;

/**
 * What the ranks of one launch measure.
 *
 * @param launch its number in the run
 * @param settings the words that hold for the launch
 * @param timeout how long the runner waits for a sign of progress
 * @param bufferBytes the size of each buffer, which all points share. A part of a job keeps it, as
 *     pipelined calls rotate through the buffer
 * @param isBurnIn whether its experiment has a duration, so that ranks watch for pauses throughout
 */
public record Job(
    int launch,
    String experiment,
    Settings settings,
    List<Task> tasks,
    Duration timeout,
    long bufferBytes,
    boolean isBurnIn)
    implements Serializable {
  public Job {
    for (Task one : tasks) {
      bufferBytes = Math.max(bufferBytes, one.bufferBytes());
    }
  }

  /** A job that is no burn-in. */
  public Job(
      int launch,
      String experiment,
      Settings settings,
      List<Task> tasks,
      Duration timeout,
      long bufferBytes) {
    this(launch, experiment, settings, tasks, timeout, bufferBytes, false);
  }

  public int ranks() {
    return settings.get(Words.RANKS);
  }

  /** In the order that they run. A round of links counts as one, with its largest size. */
  public List<Point> points() {
    return tasks.stream()
        .flatMap(task ->
            task.reportedSizes().stream().map(size -> new Point(experiment, task.settings(), size)))
        .toList();
  }

  /** What the ranks are busy with once so many points are done, as in {@code in barrier}. */
  public String busyWith(int done) {
    int left = done;
    for (Task task : tasks) {
      left -= task.reportedSizes().size();
      if (left < 0) {
        return task instanceof LinkPlan
            ? "while measuring links"
            : "in " + points().get(done).text();
      }
    }
    return "after the last point";
  }

  /** How many of the points are rounds of links. They come first, and a burn-in has them once. */
  public int linkRounds() {
    return tasks.stream()
        .mapToInt(task -> task instanceof LinkPlan links ? links.rounds() : 0)
        .sum();
  }

  /** One if every series is in place, else two. */
  public int buffers() {
    return tasks.stream().allMatch(one -> one.settings().get(Words.IN_PLACE)) ? 1 : 2;
  }

  public Job numbered(int number) {
    return new Job(number, experiment, settings, tasks, timeout, bufferBytes, isBurnIn);
  }

  /** With other sizes for each task. One that gets none is left out. */
  public Job withSizes(Function<Task, List<Long>> sizes) {
    List<Task> changed =
        tasks.stream()
            .map(one -> one.with(one.settings(), sizes.apply(one)))
            .filter(one -> !one.sizes().isEmpty())
            .toList();
    return withTasks(changed);
  }

  public Job withSettings(UnaryOperator<Settings> change) {
    List<Task> changed =
        tasks.stream().map(one -> one.with(change.apply(one.settings()), one.sizes())).toList();
    return new Job(
        launch, experiment, change.apply(settings), changed, timeout, bufferBytes, isBurnIn);
  }

  public Job withTasks(List<Task> others) {
    return new Job(launch, experiment, settings, others, timeout, bufferBytes, isBurnIn);
  }
}
