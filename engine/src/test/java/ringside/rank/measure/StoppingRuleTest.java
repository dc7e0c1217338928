package ringside.rank.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.OptionalInt;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import ringside.run.Median;

class StoppingRuleTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final StoppingRule ADAPTIVE = new StoppingRule(OptionalInt.empty(), 0.02, SECOND);

  private static int samplesTaken(StoppingRule rule, long cost, int preciseFrom) {
    int taken = 0;
    while (true) {
      int round =
          rule.nextRound(
              new StoppingRule.Progress(taken, taken * cost, cost, taken >= preciseFrom));
      if (round == 0) {
        return taken;
      }
      taken += round;
    }
  }

  private static int warmUps(OptionalInt fixed, long cost, boolean falling) {
    WarmUpRule rule = new WarmUpRule(fixed, SECOND);
    int calls = 0;
    while (true) {
      int round = rule.nextRound(calls, calls * cost, cost, falling);
      if (round == 0) {
        return calls;
      }
      calls += round;
    }
  }

  @Property(seed = "1", tries = 200)
  void fixedCountsAreMetExactlyWhateverTheBudget(
      @ForAll @IntRange(min = 1, max = 5_000) int count,
      @ForAll @LongRange(min = 1, max = 10_000_000_000L) long cost) {
    assertThat(samplesTaken(new StoppingRule(OptionalInt.of(count), 0.02, SECOND), cost, 0))
        .isEqualTo(count);
    assertThat(warmUps(OptionalInt.of(count), cost, true)).isEqualTo(count);
  }

  @Property(seed = "2", tries = 200)
  void aPointThatNeverSettlesKeepsToItsBudget(
      @ForAll @LongRange(min = 1, max = 100_000_000) long cost) {
    int samples = samplesTaken(ADAPTIVE, cost, Integer.MAX_VALUE);

    assertThat(samples).isEqualTo((int) Math.min(100_000, 1_000_000_000 / cost));
    assertThat(warmUps(OptionalInt.empty(), cost, true) * cost).isLessThanOrEqualTo(200_000_000);
  }

  @Test
  void aCallThatOutlastsTheBudgetStillGetsThreeSamples() {
    assertThat(samplesTaken(ADAPTIVE, 5_000_000_000L, 0)).isEqualTo(3);
  }

  @Test
  void anEarlyNarrowIntervalIsNotTrusted() {
    assertThat(samplesTaken(ADAPTIVE, 10_000_000, 0)).isEqualTo(20);
    assertThat(samplesTaken(ADAPTIVE, 10_000, 0)).isEqualTo(2_000);
  }

  @Test
  void samplingGoesOnUntilTheMedianIsPrecise() {
    assertThat(samplesTaken(ADAPTIVE, 1_000_000, 100)).isBetween(100, 150);
    assertThat(ADAPTIVE.isPrecise(new Median(100, 98, 102))).isTrue();
    assertThat(ADAPTIVE.isPrecise(new Median(100, 97, 102))).isFalse();
    assertThat(ADAPTIVE.isPrecise(new Median(100, Double.NaN, Double.NaN))).isFalse();
  }

  @Test
  void warmUpEndsOnceCallsStopGettingFaster() {
    assertThat(warmUps(OptionalInt.empty(), 1_000, false)).isBetween(200, 400);
    assertThat(warmUps(OptionalInt.empty(), 1_000, true)).isEqualTo(200_000);
    assertThat(warmUps(OptionalInt.of(0), 1_000, true)).isZero();
  }
}
