package ringside.rank.measure;

import java.time.Duration;
import java.util.OptionalInt;
import ringside.run.Median;

/**
 * Decides how many more samples a point gets. It is a pure function of figures that all ranks have
 * agreed on, so they all decide alike.
 *
 * @param trials a fixed count, which turns the rest off
 * @param precision the wanted half-width of the median's interval, as a share of it
 */
public record StoppingRule(OptionalInt trials, double precision, Duration budget) {
  /** Taken even when one call outlasts the budget. */
  static final int FEWEST = 3;

  static final int MOST = 100_000;

  // A narrow interval from a handful of samples, or from one instant, is luck.
  private static final int TRUSTED_SAMPLES = 20;
  private static final long TRUSTED_NANOS = 20_000_000;
  private static final int PLENTY = 10_000;

  /** Rounds are short, so that a slow point still shows progress. */
  private static final long ROUND_NANOS = 250_000_000;

  /**
   * Where a point stands.
   *
   * @param spentNanos on the point so far, warm-up included
   * @param sampleNanos what one more sample will cost, lining up included; 0 if unknown
   * @param precise whether every group's median has the wanted precision
   */
  public record Progress(int samples, long spentNanos, long sampleNanos, boolean precise) {}

  public boolean isPrecise(Median median) {
    return median.relativeHalfWidth() <= precision;
  }

  /** The samples of the next round; 0 ends the point. */
  public int nextRound(Progress progress) {
    int taken = progress.samples;
    long cost = progress.sampleNanos;
    long perRound = cost == 0 ? 1 : Math.max(1, ROUND_NANOS / cost);
    if (trials.isPresent()) {
      return (int) Math.min(trials.getAsInt() - taken, perRound);
    }
    if (cost == 0) {
      return 1;
    }
    long trusted = Math.clamp(TRUSTED_NANOS / cost, TRUSTED_SAMPLES, PLENTY);
    long wanted = taken < trusted ? trusted - taken : progress.precise ? 0 : taken / 2;
    long affordable = Math.max(FEWEST - taken, (budget.toNanos() - progress.spentNanos) / cost);
    return (int)
        Math.max(0, Math.min(Math.min(wanted, affordable), Math.min(perRound, MOST - taken)));
  }
}
