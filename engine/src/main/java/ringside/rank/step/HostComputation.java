package ringside.rank.step;

import ringside.rank.backend.Call;
import ringside.rank.device.Clock;

/** Work for the rank's own thread, which meanwhile makes no call to MPI. */
public final class HostComputation extends Computation {
  private static final int ROUNDS_IN_UNIT = 256;

  /** Holds the thread until it is done. */
  static final class Arithmetic implements Call {
    private final long units;
    private long value;

    Arithmetic(long units) {
      this.units = units;
    }

    @Override
    public void run(int slot) {
      long latest = value;
      for (long unit = 0; unit < units; unit++) {
        latest = unit(latest);
      }
      value = latest;
    }

    // Each round needs the one before, so its speed hardly depends on how it is compiled.
    private static long unit(long start) {
      long result = start;
      for (int left = ROUNDS_IN_UNIT; left > 0; left--) {
        result = result * result + left;
      }
      return result;
    }
  }

  @Override
  Call work(long units, int lane, boolean driven) {
    return new Arithmetic(units);
  }

  @Override
  Clock clock() {
    return Clock.HOST;
  }
}
