package ringside.rank.measure;

import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.Call;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.device.Clock;

/** The one loop that times every op, on every device and backend. It allocates nothing. */
public final class TimingLoop {
  /** The JIT compiles a method fully after about 5,000 invocations; long ones do not count more. */
  private static final int REHEARSALS = 12_000;

  private TimingLoop() {}

  /** Fills {@code nanos} with this rank's times for a batch of calls, one for each slot given. */
  public static void sample(Call lineUp, Call call, Clock clock, int[] slots, long[] nanos) {
    for (int sample = 0; sample < nanos.length; sample++) {
      lineUp.run(0);
      long mark = clock.start();
      for (int slot : slots) {
        call.run(slot);
      }
      nanos[sample] = clock.nanosSince(mark);
    }
  }

  /**
   * Has the loop and the call's Java code compiled, without troubling other ranks or the network.
   * Ranks compile in the foreground, so the work is done when this returns.
   */
  public static void rehearse(Prepared prepared, long mostNanos) {
    Call lineUp = Communicator.self().barrier();
    int[] slots = {0};
    long[] nanos = new long[1];
    long start = System.nanoTime();
    for (int done = 0; done < REHEARSALS && System.nanoTime() - start < mostNanos; done++) {
      sample(lineUp, prepared.rehearsal(), prepared.clock(), slots, nanos);
    }
  }
}
