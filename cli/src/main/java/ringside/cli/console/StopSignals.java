package ringside.cli.console;

import java.util.concurrent.CompletableFuture;

/**
 * Lets Ctrl-C and SIGTERM cancel the work instead of cutting it off. The JVM waits until this is
 * closed, and then ends with 128 plus the signal's number.
 */
final class StopSignals {
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  void interruptThisThread() {
    Thread worker = Thread.currentThread();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              if (!closed.isDone()) {
                worker.interrupt();
                closed.join();
              }
            }));
  }

  void close() {
    closed.complete(null);
  }
}
