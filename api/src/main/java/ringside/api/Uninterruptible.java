package ringside.api;

import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Keeps interrupts away from Tablesaw, whose CSV parser and class scanner clear the interrupt flag
 * or abort when it is set.
 */
final class Uninterruptible {
  private Uninterruptible() {}

  /** Runs {@code supplier} on a thread that has ended on return, and keeps the caller's flag. */
  static <T> T getResult(Supplier<T> supplier) {
    FutureTask<T> task = new FutureTask<>(supplier::get);
    Thread worker = Thread.ofPlatform().daemon().start(task);
    boolean wasInterrupted = false;
    while (worker.isAlive()) {
      try {
        worker.join();
      } catch (InterruptedException _) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
    if (task.state() == FutureTask.State.SUCCESS) {
      return task.resultNow();
    }
    if (task.exceptionNow() instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) task.exceptionNow();
  }
}
