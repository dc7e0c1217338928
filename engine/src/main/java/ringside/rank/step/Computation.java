package ringside.rank.step;

import java.util.Arrays;
import ringside.rank.backend.Call;
import ringside.rank.device.Clock;

/**
 * A step's {@code compute}: a fixed amount of arithmetic that takes a given time alone. It is no
 * timer, so whatever competes with it makes it longer.
 */
public abstract sealed class Computation permits HostComputation, GpuComputation {
  /** Short, so that few trials are interrupted; together long enough to raise a GPU's clock. */
  private static final long TRIAL_NANOS = 1_000_000;

  private static final int TRIALS = 100;
  private static final int MOST_GROWTH = 4;

  private double unitsPerNano;

  /** Queues or does so many units of work. */
  abstract Call work(long units, int lane, boolean driven);

  /** Waits for the work of lane 0. */
  abstract Clock clock();

  /**
   * The first call calibrates.
   *
   * @param driven whether the host must learn of the work's end, as when MPI runs beside it
   */
  public final Call taking(long nanos, int lane, boolean driven) {
    if (unitsPerNano == 0) {
      unitsPerNano = calibrate();
    }
    return work(Math.max(1, Math.round(nanos * unitsPerNano)), lane, driven);
  }

  private double calibrate() {
    double[] rates = new double[TRIALS];
    Clock clock = clock();
    long units = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
      Call call = work(units, 0, false);
      long mark = clock.start();
      call.run(0);
      rates[trial] = units / (double) Math.max(1, clock.nanosSince(mark));
      units =
          Math.clamp(
              Math.round(rates[trial] * TRIAL_NANOS), Math.max(1, units / 2), units * MOST_GROWTH);
    }
    // The upper quartile of the later half: warm, and undisturbed.
    Arrays.sort(rates, TRIALS / 2, TRIALS);
    return rates[TRIALS * 7 / 8];
  }
}
