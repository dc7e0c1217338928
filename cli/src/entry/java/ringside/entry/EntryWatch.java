package ringside.entry;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Runs in the child, and ends it when the entry process is killed too hard to pass that on. */
final class EntryWatch implements Runnable {
  static final String PID = "ringside.entry.pid";

  private static final int SIGTERM_EXIT = 128 + 15;
  private static final int PAUSE_MILLIS = 250;

  private final String entry;

  private EntryWatch(String entry) {
    this.entry = entry;
  }

  static void startIfChild() {
    String entry = System.getProperty(PID, "");
    // Cleared, so that a Java started with this one's properties does not watch too.
    System.clearProperty(PID);
    if (!entry.isEmpty()) {
      Thread watch = new Thread(new EntryWatch(entry), "entry-watch");
      watch.setDaemon(true);
      watch.start();
    }
  }

  @Override
  public void run() {
    try {
      while (entryLives()) {
        Thread.sleep(PAUSE_MILLIS);
      }
      System.exit(SIGTERM_EXIT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  // A killed process stays in /proc, in state Z, until its own parent collects it.
  private boolean entryLives() {
    try {
      String stat =
          new String(
              Files.readAllBytes(Paths.get("/proc", entry, "stat")), StandardCharsets.ISO_8859_1);
      return !stat.startsWith(") Z", stat.lastIndexOf(')'));
    } catch (IOException e) {
      return new File("/proc", entry).exists();
    }
  }
}
