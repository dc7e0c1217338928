package ringside.plan;

import java.util.List;
import java.util.TreeSet;
import ringside.fault.BadInput;

/** The sizes of an experiment, in bytes. A single size is a ladder of one rung. */
public record Sizes(List<Ladder> ladders) {
  /** Stands for the largest size that {@code memoryFactor} allows. */
  public static final long MAX = Long.MAX_VALUE;

  public static final int MOST_RUNGS = 100_000;

  public Sizes {
    ladders = List.copyOf(ladders);
  }

  /** Each rung is the one before times {@code factor} plus {@code step}, up to {@code to}. */
  public record Ladder(long from, long to, long factor, long step) {
    public Ladder {
      if (from < 1 || from > to) {
        throw new BadInput("a range of sizes must run upwards from 1 B or more");
      }
      if (factor < 1 || factor > 1 << 16 || step < 0 || (factor == 1 && step == 0)) {
        throw new BadInput("sizes need a factor from 2 to 65536, or a step of 1 B or more");
      }
      if (to != MAX) {
        requireFewRungs(from, to, factor, step);
      }
    }

    public static Ladder of(long size) {
      return doubling(size, size);
    }

    public static Ladder doubling(long from, long to) {
      return new Ladder(from, to, 2, 0);
    }
  }

  /** Whether any size depends on free memory. */
  public boolean reachesMax() {
    return ladders.stream().anyMatch(ladder -> ladder.to == MAX);
  }

  /** The distinct sizes in rising order, with {@code max} in place of {@link #MAX}. */
  public List<Long> expand(long max) {
    TreeSet<Long> sizes = new TreeSet<>();
    for (Ladder ladder : ladders) {
      long from = ladder.from == MAX ? max : ladder.from;
      long to = ladder.to == MAX ? max : ladder.to;
      requireFewRungs(from, to, ladder.factor, ladder.step);
      for (long size = from; size > 0 && size <= to; size = size * ladder.factor + ladder.step) {
        sizes.add(size);
      }
    }
    return List.copyOf(sizes);
  }

  private static void requireFewRungs(long from, long to, long factor, long step) {
    if (factor == 1 && (to - from) / step >= MOST_RUNGS) {
      throw new BadInput("this range has over " + MOST_RUNGS + " sizes; take a larger step");
    }
  }
}
