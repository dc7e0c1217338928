package ringside.rank.measure;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * Decides how many more untimed calls a point gets: rounds double until one is no faster than the
 * one before. Like {@link StoppingRule}, it sees only figures that all ranks have agreed on.
 *
 * @param warmups a fixed count, which turns the rest off
 */
public record WarmUpRule(OptionalInt warmups, Duration budget) {
  private static final double STILL_FALLING = 0.95;
  private static final int BUDGET_PARTS = 5;
  private static final long ROUND_NANOS = 250_000_000;

  // Libraries set up their fast paths only after some messages, so one early plateau is no proof.
  private static final int ENOUGH_CALLS = 200;
  private static final long ENOUGH_NANOS = 20_000_000;

  /** Whether a round's median shows that calls are still getting faster. */
  public static boolean isFalling(double previousMedian, double median) {
    return median < STILL_FALLING * previousMedian;
  }

  /**
   * The calls of the next round; 0 ends the warm-up.
   *
   * @param callNanos what one more call will cost
   */
  public int nextRound(int calls, long spentNanos, long callNanos, boolean falling) {
    long cost = Math.max(1, callNanos);
    long doubled = Math.clamp(ROUND_NANOS / cost, 1, calls + 1);
    if (warmups.isPresent()) {
      return (int) Math.min(warmups.getAsInt() - calls, doubled);
    }
    // The first call may open connections, so it says nothing of the cost of the others.
    if (calls < 2) {
      return 1;
    }
    boolean settled = !falling && (calls >= ENOUGH_CALLS || calls * cost >= ENOUGH_NANOS);
    long affordable = (budget.toNanos() / BUDGET_PARTS - spentNanos) / cost;
    return settled ? 0 : Math.clamp(affordable, 0, (int) doubled);
  }
}
