package ringside.rank.measure;

import java.util.Arrays;
import java.util.OptionalInt;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Timing;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.Call;
import ringside.rank.backend.GraphReplay;
import ringside.run.Median;

/** Warms one point up and samples it in rounds, between which the ranks agree on what follows. */
public final class Sampler {
  /** The calls that nccl-tests times in one go. */
  private static final int FULL_BATCH = 20;

  /** Each slot has its arguments worked out beforehand. */
  private static final int MOST_SLOTS = 1_000;

  /** Past this length a batch's sync no longer shows, so slow calls go in shorter batches. */
  private static final long BATCH_NANOS = 50_000_000;

  private final GroupCommunicators groups;
  private final Prepared prepared;
  private final Settings settings;
  private final Runnable showProgress;
  private final Call lineUp;
  private final long started = System.nanoTime();

  /** The same on all playing ranks: time since the start, and the last round's time per sample. */
  private long spentNanos;

  private long sampleNanos;
  private long ownSampleNanos;

  /** What the first call took beyond the next. It may open connections, and is not charged. */
  private long setUpNanos;

  public Sampler(
      GroupCommunicators groups, Prepared prepared, Settings settings, Runnable showProgress) {
    this.groups = groups;
    this.prepared = prepared;
    this.settings = settings;
    this.showProgress = showProgress;
    this.lineUp = groups.playing().barrier();
  }

  /** How many places in the buffers a series' calls may rotate through. */
  public static int mostSlots(Settings series) {
    return series.get(Words.TIMING) == Timing.PIPELINED
        ? Math.min(series.find(Words.BATCH).orElse(FULL_BATCH), MOST_SLOTS)
        : 1;
  }

  public Samples run() {
    warmUp();
    int batch =
        settings.get(Words.TIMING) == Timing.PIPELINED
            ? fixed(Words.BATCH)
                .orElse(Math.clamp(BATCH_NANOS / Math.max(1, sampleNanos), 1, FULL_BATCH))
            : 1;
    if (batch > 1 && prepared.result().slots() > 1 && sampleNanos > 0) {
      // The warm-up used one slot, and a library may register each at its first use.
      round(1, batch);
    }
    sampleNanos *= batch;
    StoppingRule rule =
        new StoppingRule(
            fixed(Words.TRIALS), settings.get(Words.PRECISION), settings.get(Words.BUDGET));
    Samples samples = new Samples(batch, isRoundTrip() ? 2 : 1, isTimed());
    boolean precise = false;
    while (true) {
      int count =
          rule.nextRound(
              new StoppingRule.Progress(samples.count(), spentNanos, sampleNanos, precise));
      if (count == 0) {
        return samples;
      }
      samples.add(() -> round(count, batch), groups.group());
      precise =
          !agreeOn(rule.trials().isEmpty() && !rule.isPrecise(Median.of(samples.slowestNanos())));
    }
  }

  private void warmUp() {
    WarmUpRule rule = new WarmUpRule(fixed(Words.WARMUPS), settings.get(Words.BUDGET));
    double previous = Double.POSITIVE_INFINITY;
    boolean falling = true;
    int calls = 0;
    for (int count; (count = rule.nextRound(calls, spentNanos, sampleNanos, falling)) > 0; ) {
      long[] slowest = groups.group().max(round(count, 1));
      double median = Median.of(Arrays.stream(slowest).asDoubleStream().toArray()).value();
      long spentBefore = spentNanos;
      falling = agreeOn(WarmUpRule.isFalling(previous, median));
      if (calls == 1) {
        setUpNanos = Math.max(0, spentBefore - sampleNanos);
        spentNanos -= setUpNanos;
      }
      previous = median;
      calls += count;
    }
  }

  private long[] round(int count, int batch) {
    long[] nanos = new long[count];
    int[] slots = new int[batch];
    Arrays.setAll(slots, call -> call % prepared.result().slots());
    Call timed = prepared.call();
    if (timed instanceof GraphReplay graphs) {
      timed = graphs.batch(slots);
      slots = new int[1];
    }
    // Wait for stragglers first, or their bookkeeping would count as the cost of a sample.
    lineUp.run(0);
    long start = System.nanoTime();
    TimingLoop.sample(lineUp, timed, prepared.clock(), slots, nanos);
    ownSampleNanos = Math.max(1, (System.nanoTime() - start) / count);
    // A rank that is done must not start on its bookkeeping while another's last sample runs.
    lineUp.run(0);
    return nanos;
  }

  /** Shares the clocks, and tells whether any playing rank raises {@code flag}. */
  private boolean agreeOn(boolean flag) {
    if (groups.playing().rank() == 0) {
      showProgress.run();
    }
    long[] agreed = groups.playing().max(System.nanoTime() - started, ownSampleNanos, flag ? 1 : 0);
    spentNanos = agreed[0] - setUpNanos;
    sampleNanos = agreed[1];
    return agreed[2] == 1;
  }

  // The rank that answers a ping sees no round trip.
  private boolean isTimed() {
    return !isRoundTrip() || groups.group().rank() == 0;
  }

  private boolean isRoundTrip() {
    return settings.get(Words.OP).has(Op.Trait.ROUND_TRIP);
  }

  private OptionalInt fixed(Word<Integer> word) {
    return settings.find(word).map(OptionalInt::of).orElseGet(OptionalInt::empty);
  }
}
