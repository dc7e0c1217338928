package ringside.machine.placement;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import ringside.machine.topology.Gpu;

/** Finds the GPUs with the highest mean bandwidth between each two, then the most on one node. */
public final class BestGpus {
  // Every choice among up to 20 GPUs fits.
  private static final double MOST_SETS_TO_TRY = 200_000;

  // One MB/s outweighs all the pairs that a host can have on one node.
  private static final long PER_MEGABYTE = 1 << 20;

  private final long[][] scores;
  private BitSet best = new BitSet();
  private long bestTotal = -1;

  private BestGpus(List<Gpu> gpus) {
    scores = new long[gpus.size()][gpus.size()];
    for (int a = 0; a < gpus.size(); a++) {
      for (int b = 0; b < a; b++) {
        scores[a][b] =
            PER_MEGABYTE * megabytes(gpus.get(a), gpus.get(b))
                + (areClose(gpus.get(a), gpus.get(b)) ? 1 : 0);
        scores[b][a] = scores[a][b];
      }
    }
  }

  private static long megabytes(Gpu a, Gpu b) {
    return Math.round(1e3 * a.linkTo(b).gigabytesPerSecond());
  }

  private static boolean areClose(Gpu a, Gpu b) {
    return a.numa() >= 0 ? a.numa() == b.numa() : !a.near().isEmpty() && a.near().equals(b.near());
  }

  /** Their places in {@code gpus}, rising. Of equally good sets, it is the first. */
  static List<Integer> choose(List<Gpu> gpus, int count) {
    BestGpus search = new BestGpus(gpus);
    double sets = 1;
    for (int taken = 0; taken < count; taken++) {
      sets *= (gpus.size() - taken) / (taken + 1.0);
    }
    if (sets <= MOST_SETS_TO_TRY) {
      search.tryEverySet(new BitSet(), 0, count);
    } else {
      IntStream.range(0, gpus.size()).forEach(seed -> search.growFrom(seed, count));
    }
    return search.best.stream().boxed().toList();
  }

  /** Nominal, in GB/s, for two or more GPUs. */
  public static double meanBandwidth(List<Gpu> gpus) {
    long twice = 0;
    for (long[] row : new BestGpus(gpus).scores) {
      for (long link : row) {
        twice += link / PER_MEGABYTE;
      }
    }
    return twice / 1e3 / (gpus.size() * (gpus.size() - 1));
  }

  private void tryEverySet(BitSet chosen, long total, int missing) {
    if (missing == 0) {
      keepIfBetter(chosen, total);
      return;
    }
    for (int gpu = chosen.length(); gpu <= scores.length - missing; gpu++) {
      long grown = total + gain(chosen, gpu);
      chosen.set(gpu);
      tryEverySet(chosen, grown, missing - 1);
      chosen.clear(gpu);
    }
  }

  private void growFrom(int seed, int count) {
    BitSet chosen = new BitSet();
    chosen.set(seed);
    long total = 0;
    while (chosen.cardinality() < count) {
      int next = chosen.nextClearBit(0);
      for (int gpu = next; gpu < scores.length; gpu = chosen.nextClearBit(gpu + 1)) {
        next = gain(chosen, gpu) > gain(chosen, next) ? gpu : next;
      }
      total += gain(chosen, next);
      chosen.set(next);
    }
    keepIfBetter(chosen, total);
  }

  private long gain(BitSet chosen, int gpu) {
    long gain = 0;
    for (int other = chosen.nextSetBit(0); other >= 0; other = chosen.nextSetBit(other + 1)) {
      gain += scores[gpu][other];
    }
    return gain;
  }

  private void keepIfBetter(BitSet chosen, long total) {
    if (total > bestTotal) {
      best = (BitSet) chosen.clone();
      bestTotal = total;
    }
  }
}
