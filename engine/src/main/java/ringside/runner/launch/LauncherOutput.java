package ringside.runner.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What mpirun and the ranks print. Most lines are passed on at once. Open MPI's boxed notices are
 * held back, because after a fault one sentence says more than its pages do.
 */
final class LauncherOutput {
  private static final Pattern BOX_EDGE = Pattern.compile("-{40,}");
  private static final Pattern SIGNALLED =
      Pattern.compile(
          "process rank (\\d+) with PID \\d+ on node (\\S+) exited on signal (\\d+ \\(.*?\\))");
  private static final Pattern EXITED =
      Pattern.compile("Process name: \\S*,(\\d+)] Exit code: (\\d+)");
  private static final Pattern LOST =
      Pattern.compile("(?:Remote daemon: \\S+ on node|srun: error: Node failure on) (\\S+)");
  private static final Pattern TASK_ENDED =
      Pattern.compile("srun: error: (\\S+): tasks? (\\d+)\\S*: (?!Terminated)(.+)");

  /** Open MPI 4 spoils some of the notices that ranks send to mpirun, and prints this instead. */
  private static final Pattern SPOILT_NOTICE = Pattern.compile("ORTE_ERROR_LOG: .*/show_help\\.c ");

  private static final int MOST_HELD = 1_000;

  private final Consumer<String> user;
  private final List<String> held = new ArrayList<>();
  private boolean inBox;
  private boolean noticeSpoilt;
  private Optional<String> lostHost = Optional.empty();
  private Optional<String> endedTask = Optional.empty();

  LauncherOutput(Consumer<String> user) {
    this.user = user;
  }

  void accept(String line) {
    if (SPOILT_NOTICE.matcher(line).find()) {
      if (!noticeSpoilt) {
        user.accept(
            "Open MPI lost one of its own notices, as it does at random. Run again to see it.");
      }
      noticeSpoilt = true;
      return;
    }
    Matcher lost = LOST.matcher(line);
    if (lostHost.isEmpty() && lost.find()) {
      lostHost = Optional.of(lost.group(1));
    }
    Matcher task = TASK_ENDED.matcher(line);
    if (endedTask.isEmpty() && task.find()) {
      endedTask =
          Optional.of(
              "rank %s on %s ended (%s)".formatted(task.group(2), task.group(1), task.group(3)));
    }
    boolean edge = BOX_EDGE.matcher(line).matches();
    if (edge || inBox) {
      held.add(line);
    } else {
      user.accept(line);
    }
    inBox ^= edge;
    if (held.size() > MOST_HELD) {
      release();
      inBox = false;
    }
  }

  void release() {
    held.forEach(user);
    held.clear();
  }

  /** The host with which the launcher says it has lost touch. */
  Optional<String> lostHost() {
    return lostHost;
  }

  /** mpirun words this as a failure to start, even in mid-run, and names no host. */
  boolean daemonEnded() {
    return held.stream()
        .anyMatch(line -> line.contains("unable to reliably start one or more daemons"));
  }

  /** The first sentence of what is held. */
  String gist() {
    return String.join(" ", held)
        .replaceAll("-{40,}", "")
        .replaceAll("\\s+", " ")
        .strip()
        .replaceFirst("\\. .*", "");
  }

  /** Which rank ended the job and how, if the launcher says so. */
  Optional<String> deadRank() {
    String notices = String.join(" ", held).replaceAll("\\s+", " ");
    Matcher signalled = SIGNALLED.matcher(notices);
    if (signalled.find()) {
      return Optional.of(
          "rank %s on %s died of signal %s"
              .formatted(signalled.group(1), signalled.group(2), signalled.group(3)));
    }
    Matcher exited = EXITED.matcher(notices);
    return exited.find()
        ? Optional.of("rank %s ended with exit code %s".formatted(exited.group(1), exited.group(2)))
        : endedTask;
  }
}
