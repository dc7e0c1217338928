package ringside.coordinator;

import static ringside.reports.text.Figures.count;

import java.util.List;
import java.util.StringJoiner;
import ringside.plan.Bytes;
import ringside.plan.LinkPlan;
import ringside.plan.ShellWords;
import ringside.plan.Task;
import ringside.runner.launch.Launcher;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;

/** Describes what a run would do. */
final class DryRun {
  private DryRun() {}

  static String text(Schedule schedule, Launcher launcher) {
    StringJoiner lines = new StringJoiner("\n", "", "\n");
    int points =
        schedule.experiments().stream()
            .flatMap(one -> one.tasks())
            .mapToInt(one -> one.reportedSizes().size())
            .sum();
    lines.add(count(points, "point") + " in " + count(schedule.launches().size(), "launch"));
    SeriesTitles titles = new SeriesTitles(schedule);
    for (PlannedLaunch launch : schedule.launches()) {
      Job job = launch.job();
      lines.add(
          "\nLaunch %s: %s, up to %s of buffers on each rank"
              .formatted(
                  job.launch(),
                  count(job.points().size(), "point"),
                  Bytes.text(launch.bytesPerRank())));
      for (Task task : job.tasks()) {
        lines.add(
            "  "
                + titles.of(job.experiment(), task.settings())
                + ": "
                + rounds(task)
                + sizes(task));
      }
      lines.add("  " + ShellWords.join(launcher.command(launch)));
    }
    return lines.toString();
  }

  private static String rounds(Task task) {
    return task instanceof LinkPlan links
        ? count(links.pairs(), "pair") + " in " + count(links.rounds(), "round") + ", "
        : "";
  }

  private static String sizes(Task task) {
    List<Long> sizes = task.sizes();
    String first = Bytes.text(sizes.getFirst());
    return sizes.size() == 1
        ? first
        : sizes.size() + " sizes from " + first + " to " + Bytes.text(sizes.getLast());
  }
}
