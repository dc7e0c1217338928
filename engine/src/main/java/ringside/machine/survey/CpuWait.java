package ringside.machine.survey;

import java.nio.file.Path;
import java.util.function.Supplier;

/** How long the calling thread was ready to run while other work, or a quota, kept it waiting. */
public final class CpuWait {
  private static final Path SCHEDULER_STATISTICS = Path.of("/proc/thread-self/schedstat");

  private long waitedNanos;
  private long watchedNanos;

  /** Adds the span of {@code work}. */
  public <T> T watch(Supplier<T> work) {
    long start = System.nanoTime();
    long before = totalNanos();
    T result = work.get();
    waitedNanos += totalNanos() - before;
    watchedNanos += System.nanoTime() - start;
    return result;
  }

  /** Of all the spans so far; 0 where the kernel does not count. */
  public double share() {
    return Math.clamp((double) waitedNanos / Math.max(1, watchedNanos), 0, 1);
  }

  private static long totalNanos() {
    String[] fields = ThisHost.read(SCHEDULER_STATISTICS).split(" ", -1);
    return fields.length < 2 ? 0 : Long.parseLong(fields[1]);
  }
}
