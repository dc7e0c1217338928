package ringside.rank.verify;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import ringside.plan.DType;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.rank.backend.Operation;

/**
 * What each rank sends, and what must come of it, worked out in whole numbers without the library
 * under test. Values differ by rank, block and position, and are so small that a reduction is exact
 * in any order. Where a type is too narrow for that, ranks take turns: at each position only some
 * contribute, and the rest hold the reduction's identity.
 */
public final class TestData {
  /**
   * Values repeat after this many elements. It is prime, so no library's chunks line up with it.
   */
  static final int PERIOD = 4099;

  /** Keeps extremes from being the type's own, and bounds the rounding of an average. */
  private static final int FEW_RANKS = 4;

  /** In roundings. A normal number is off by one at most; a subnormal one can be by more. */
  private static final double MOST_SCALE_ERROR = 3;

  private final DType dtype;
  private final Encoding encoding;
  private final Reduction reduction;
  private final boolean reduces;
  private final int[] worldRanks;
  private final long seed;
  private final int contributors;

  /** {@code members} are world ranks; rank r draws from {@code seed + r}. */
  TestData(Operation operation, List<Integer> members, long seed) {
    dtype = operation.dtype();
    encoding = new Encoding(dtype);
    reduction = operation.reduction();
    reduces = operation.op().has(Op.Trait.REDUCES);
    worldRanks = members.stream().mapToInt(Integer::intValue).toArray();
    this.seed = seed;
    contributors = (int) Math.min(worldRanks.length, mostContributors());
  }

  Encoding encoding() {
    return encoding;
  }

  /** Whether 1/ranks, rounded to the type, is near enough for an average that scales first. */
  public static boolean canScaleDown(DType dtype, int ranks) {
    Encoding encoding = new Encoding(dtype);
    return !encoding.isReal()
        || Math.abs(encoding.real(encoding.ofReal(1.0 / ranks)) * ranks - 1)
            < Math.scalb(MOST_SCALE_ERROR, -dtype.fractionBits() - 1);
  }

  /** What may stand for {@code right}. The two other segments are room for that. */
  Bounds bounds(MemorySegment right, MemorySegment low, MemorySegment high) {
    int width = encoding.bytes();
    double tolerance = tolerance();
    if (tolerance == 0 || !encoding.isReal()) {
      return new Bounds(right, right, width, encoding.negativeZero());
    }
    ByteBuffer lows = low.asByteBuffer().order(ByteOrder.nativeOrder());
    ByteBuffer highs = high.asByteBuffer().order(ByteOrder.nativeOrder());
    for (long at = 0; at < right.byteSize(); at += width) {
      long bits = Encoding.bitsAt(right, at, width);
      encoding.put(lows, farthest(bits, -1, tolerance));
      encoding.put(highs, farthest(bits, 1, tolerance));
    }
    long bytes = right.byteSize();
    return new Bounds(
        low.asSlice(0, bytes), high.asSlice(0, bytes), width, encoding.negativeZero());
  }

  // Reals of one sign are ordered as their bits are, and a tolerance spans only a few of them.
  private long farthest(long bits, int step, double tolerance) {
    double right = encoding.real(bits);
    long last = bits;
    while (right != 0
        && Math.abs(encoding.real(last + step) - right) <= tolerance * Math.abs(right)) {
      last += step;
    }
    return last;
  }

  /** The relative error allowed: none, unless an average divides by no power of two. */
  private double tolerance() {
    boolean rounds =
        reduces && reduction == Reduction.AVG && Integer.bitCount(worldRanks.length) > 1;
    // NCCL multiplies by a rounded 1/n first, and then rounds each product and each sum.
    return rounds ? Math.scalb(contributors + 2.0, -dtype.fractionBits() - 1) : 0;
  }

  /** Writes the first {@code elements} of the block that {@code origin} names. */
  void write(Op.Origin origin, int elements, ByteBuffer to) {
    long[] element = new long[dtype.parts()];
    for (int index = 0; index < elements; index++) {
      long position = (long) origin.block() * PERIOD + index;
      if (origin.isReduction()) {
        reduce(position, element);
      } else {
        for (int part = 0; part < element.length; part++) {
          element[part] = value(origin.rank(), position, part);
        }
      }
      for (long number : element) {
        boolean averaged = origin.isReduction() && reduction == Reduction.AVG;
        encoding.put(to, averaged ? average(number) : encoding.ofWhole(number));
      }
    }
  }

  private long average(long sum) {
    return encoding.isReal()
        ? encoding.ofReal((double) sum / worldRanks.length)
        : sum / worldRanks.length;
  }

  private void reduce(long position, long[] element) {
    for (int part = 0; part < element.length; part++) {
      element[part] = value(0, position, part);
    }
    for (int rank = 1; rank < worldRanks.length; rank++) {
      if (reduction == Reduction.PROD && element.length == 2) {
        long real = value(rank, position, 0);
        long imaginary = value(rank, position, 1);
        long product = element[0] * real - element[1] * imaginary;
        element[1] = element[0] * imaginary + element[1] * real;
        element[0] = product;
      } else {
        for (int part = 0; part < element.length; part++) {
          element[part] = combine(element[part], value(rank, position, part));
        }
      }
    }
  }

  private long combine(long a, long b) {
    return switch (reduction) {
      case SUM, AVG -> dtype == DType.BOOL ? a | b : a + b;
      case PROD -> a * b;
      case MIN -> isBelow(a, b) ? a : b;
      case MAX -> isBelow(a, b) ? b : a;
    };
  }

  private boolean isBelow(long a, long b) {
    return isUnsigned() ? Long.compareUnsigned(a, b) < 0 : a < b;
  }

  private long mostContributors() {
    if (dtype == DType.BOOL) {
      return 1;
    }
    return switch (reduction) {
      case SUM -> encoding.exactUpTo() / 2;
      // No factor is larger than 3.
      case PROD -> (long) (Math.log((double) encoding.exactUpTo()) / Math.log(3));
      case MIN, MAX, AVG -> FEW_RANKS;
    };
  }

  private long value(int rank, long position, int part) {
    long random = mix(mix(seed + worldRanks[rank]) + 2 * position + part);
    if (!reduces) {
      return anyValue(random);
    }
    boolean contributes =
        Math.floorMod(rank + (mix(position) >>> 1), worldRanks.length) < contributors;
    return switch (reduction) {
      case SUM, AVG -> contributes ? summand(random) : 0;
      case PROD -> contributes ? factor(random) : 1 - part;
      case MIN -> contributes ? anyValue(random) : highest();
      case MAX -> contributes ? anyValue(random) : lowest();
    };
  }

  private long summand(long random) {
    return dtype == DType.BOOL
        ? anyValue(random)
        : 1 + Math.floorMod(random, encoding.exactUpTo() / contributors);
  }

  private long factor(long random) {
    if (dtype == DType.BOOL) {
      return anyValue(random);
    }
    long size = 1L + Math.floorMod(random >> 1, dtype.parts() == 2 ? 2 : 3);
    return isUnsigned() || (random & 1) == 0 ? size : -size;
  }

  /** From the type's whole range, so that a mistaken sign shows in {@code min} and {@code max}. */
  private long anyValue(long random) {
    if (isUnsigned()) {
      return random & highest();
    }
    return random % highest();
  }

  private long highest() {
    if (dtype == DType.BOOL) {
      return 1;
    }
    return isUnsigned() ? 2 * encoding.exactUpTo() + 1 : encoding.exactUpTo();
  }

  private long lowest() {
    return isUnsigned() ? 0 : -encoding.exactUpTo();
  }

  private boolean isUnsigned() {
    return dtype.family() == DType.Family.UNSIGNED || dtype == DType.BOOL;
  }

  private static long mix(long input) {
    long bits = (input + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ bits >>> 32) * 0xD6E8FEB86659FD93L;
    return bits ^ bits >>> 32;
  }
}
