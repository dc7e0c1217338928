package ringside.entry;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The processes that the entry starts. As a shutdown hook, it passes a signal on to them. */
class Children implements Runnable {
  private final List<Process> started = new ArrayList<>();
  private boolean ending;

  /** Runs a process to its end. After a signal it never returns, so the exit code is 128+n. */
  int await(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process;
    synchronized (this) {
      stallIfEnding();
      process = builder.start();
      started.add(process);
    }
    int exit = process.waitFor();
    stallIfEnding();
    return exit;
  }

  /** Sends SIGTERM, and waits while the child ends its ranks and writes its report. */
  @Override
  public void run() {
    synchronized (this) {
      ending = true;
    }
    try {
      for (Process process : started) {
        process.destroy();
        process.waitFor();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void stallIfEnding() throws InterruptedException {
    while (ending) {
      wait();
    }
  }
}
