package ringside.rank.measure;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import ringside.machine.ffi.RawMemory;
import ringside.rank.backend.Call;
import ringside.rank.backend.mpi.Communicator;
import ringside.run.Probe;

/**
 * Times the hosts themselves between points, in under a millisecond. A hypervisor moves virtual
 * CPUs nearer or further apart and lends their sibling threads to others, which changes every time
 * through shared memory up to threefold; a comparison must be able to tell that from the library.
 */
public final class Prober {
  private static final VarHandle CELL = JAVA_LONG.varHandle();
  private static final int TIMINGS = 63;
  private static final int TRIPS = 8;
  private static final int STEPS = 200;
  private static final int COPIES = 3;
  private static final int COPY_BYTES = 2 << 20;

  /** Enough for the JIT to have compiled each loop fully. */
  private static final int REHEARSALS = 40;

  /** Some milliseconds. A partner that is later than that has no CPU. */
  private static final int MOST_SPINS = 10_000_000;

  private static final int MOST_MISSES = 20;
  private static final long MISSED = Long.MAX_VALUE;

  private final Communicator world;
  private final Call barrier;
  private final long page;
  private final long[] nanos = new long[TIMINGS];
  private final byte[] copied;
  private boolean active;
  private int missesInARow;
  private long serial;
  private long checksum;

  /** Every rank must call this, and then {@link #probe} as often as the others. */
  public Prober(Communicator world, boolean wanted) {
    this.world = world;
    barrier = world.barrier();
    page = wanted ? SharedPage.map(world) : 0;
    active = wanted && world.max(page)[0] != 0;
    copied = new byte[active ? 2 * COPY_BYTES : 0];
    for (int done = 0, tries = 0; done < REHEARSALS && tries < 2 * REHEARSALS; tries++) {
      done += probe().size();
    }
  }

  /** One probe; none where no two ranks share a host, or where they lack a CPU each. */
  public List<Probe> probe() {
    if (!active) {
      return List.of();
    }
    barrier.run(0);
    long[] slowest = world.max(page == 0 ? 0 : handOver(), arithmetic(), copy());
    missesInARow = slowest[0] == MISSED ? missesInARow + 1 : 0;
    active = missesInARow < MOST_MISSES;
    return missesInARow > 0 ? List.of() : List.of(new Probe(slowest[0], slowest[1], slowest[2]));
  }

  // Each timing has a cache line of its own, as lines lie at different distances from a core.
  private long handOver() {
    int turn = world.rank() % 2;
    serial += 2 * TRIPS;
    for (int line = 0; line < TIMINGS; line++) {
      nanos[line] = rally(page + line * (SharedPage.BYTES / (TIMINGS + 1L)), serial + turn);
      if (nanos[line] == MISSED) {
        return MISSED;
      }
    }
    return median(TIMINGS) / TRIPS;
  }

  /** The even rank writes even numbers and the odd rank odd ones, each after the other's. */
  private static long rally(long line, long first) {
    long start = System.nanoTime();
    for (long value = first; value < first + 2 * TRIPS; value += 2) {
      if (value % (2 * TRIPS) != 0 && !arrives(line, value - 1)) {
        return MISSED;
      }
      CELL.setRelease(RawMemory.ALL, line, value);
    }
    return arrives(line, first | (2 * TRIPS - 1)) ? System.nanoTime() - start : MISSED;
  }

  private static boolean arrives(long line, long value) {
    for (int spin = 0; spin < MOST_SPINS; spin++) {
      if ((long) CELL.getAcquire(RawMemory.ALL, line) == value) {
        return true;
      }
    }
    return false;
  }

  private long arithmetic() {
    for (int timing = 0; timing < TIMINGS; timing++) {
      long start = System.nanoTime();
      checksum = churn(checksum);
      nanos[timing] = System.nanoTime() - start;
    }
    return median(TIMINGS);
  }

  // Independent chains keep all of a core's units busy, so sharing the core shows.
  private static long churn(long seed) {
    long a = seed + 1;
    long b = seed + 2;
    long c = seed + 3;
    long d = seed + 4;
    for (int step = 0; step < STEPS; step++) {
      a = (a ^ step) + (a >>> 7);
      b = (b ^ step) + (b >>> 9);
      c = (c ^ step) + (c >>> 11);
      d = (d ^ step) + (d >>> 13);
    }
    return a ^ b ^ c ^ d;
  }

  private long copy() {
    for (int timing = 0; timing < COPIES; timing++) {
      long start = System.nanoTime();
      System.arraycopy(copied, 0, copied, COPY_BYTES, COPY_BYTES);
      nanos[timing] = System.nanoTime() - start;
    }
    return median(COPIES);
  }

  private long median(int count) {
    Arrays.sort(nanos, 0, count);
    return nanos[count / 2];
  }
}
