package ringside.cli.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A bar on the last line of a terminal, and nothing in a pipe. It is drawn only between points: a
 * bar that redraws itself on a timer would take a core from the ranks.
 */
final class ProgressBar {
  private static final int WIDTH = 30;
  private static final String CLEAR_LINE = "\r\u001B[K";

  private final boolean shown;
  private int total;
  private int done;

  ProgressBar(boolean quiet) {
    this.shown = !quiet && errorsGoToTerminal();
  }

  private static boolean errorsGoToTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
              .toString()
              .matches("/dev/(pts/|tty).*")
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException unknown) {
      return false;
    }
  }

  /** A total of 0 takes the bar away. */
  void set(int pointsDone, int points) {
    clear();
    done = pointsDone;
    total = points;
    draw();
  }

  void draw() {
    if (shown && total > 0) {
      int filled = (int) ((long) WIDTH * done / total);
      System.err.print(
          CLEAR_LINE
              + "["
              + "#".repeat(filled)
              + ".".repeat(WIDTH - filled)
              + "] "
              + done
              + "/"
              + total
              + " points");
    }
  }

  void clear() {
    if (shown && total > 0) {
      System.err.print(CLEAR_LINE);
    }
  }
}
