package ringside.rank.measure;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import ringside.machine.survey.CpuWait;
import ringside.rank.backend.mpi.Communicator;
import ringside.run.Measurement.RankSummary;
import ringside.run.Median;

/** A point's samples so far: this rank's own, and the slowest of its group. */
public final class Samples {
  /** A time carries its rank in its low bits, so one maximum finds both. */
  private static final int RANK_BITS = 16;

  private final int batch;
  private final double divisor;
  private final boolean timed;
  private final CpuWait cpuWait = new CpuWait();
  private long[] own = new long[0];
  private long[] slowest = new long[0];

  /**
   * Starts empty.
   *
   * @param legs the trips in a call: two for a ping and its answer
   * @param timed whether this rank's times count
   */
  public Samples(int batch, int legs, boolean timed) {
    this.batch = batch;
    this.divisor = (double) batch * legs;
    this.timed = timed;
  }

  /** Every member of {@code group} takes the same round, and adds its times. */
  public void add(Supplier<long[]> round, Communicator group) {
    long[] nanos = cpuWait.watch(round);
    long[] tagged = new long[nanos.length];
    for (int sample = 0; timed && sample < nanos.length; sample++) {
      tagged[sample] = nanos[sample] << RANK_BITS | group.rank();
    }
    own = joined(own, nanos);
    slowest = joined(slowest, group.max(tagged));
  }

  public int count() {
    return own.length;
  }

  public int batch() {
    return batch;
  }

  public double[] slowestNanos() {
    return perCall(slowest, RANK_BITS);
  }

  public int[] slowestRanks(List<Integer> members) {
    int[] ranks = new int[slowest.length];
    for (int sample = 0; sample < ranks.length; sample++) {
      ranks[sample] = members.get((int) (slowest[sample] & ((1 << RANK_BITS) - 1)));
    }
    return ranks;
  }

  public Optional<RankSummary> summary(int worldRank) {
    if (!timed) {
      return Optional.empty();
    }
    double[] nanos = perCall(own, 0);
    DoubleSummaryStatistics all = Arrays.stream(nanos).summaryStatistics();
    return Optional.of(
        new RankSummary(
            worldRank,
            all.getMin(),
            Median.of(nanos).value(),
            all.getAverage(),
            all.getMax(),
            cpuWait.share()));
  }

  private double[] perCall(long[] batches, int tagBits) {
    double[] nanos = new double[batches.length];
    for (int sample = 0; sample < nanos.length; sample++) {
      nanos[sample] = (batches[sample] >> tagBits) / divisor;
    }
    return nanos;
  }

  private static long[] joined(long[] first, long[] second) {
    long[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
