package ringside.rank.measure;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Notices when this whole process stands still, as under a signal, swapping or a paused virtual
 * machine. In a collective every rank waits for such a one, so their times cannot tell which it
 * was.
 */
public final class PauseMeter implements AutoCloseable {
  private static final long NAP_NANOS = 100_000_000;

  private final AtomicLong longest = new AtomicLong();
  private final Thread sleeper;

  public PauseMeter() {
    sleeper = Thread.ofPlatform().daemon().name("pause meter").unstarted(this::nap);
    sleeper.start();
  }

  private void nap() {
    long lastAwake = System.nanoTime();
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(NAP_NANOS);
      long now = System.nanoTime();
      longest.accumulateAndGet(now - lastAwake - NAP_NANOS, Math::max);
      lastAwake = now;
    }
  }

  /** The longest pause since this was last asked. */
  public long takeNanos() {
    return longest.getAndSet(0);
  }

  @Override
  public void close() {
    sleeper.interrupt();
  }
}
