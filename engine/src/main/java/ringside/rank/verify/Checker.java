package ringside.rank.verify;

import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/**
 * Fills and searches a device's memory. All segments are native, and all work is done on return.
 */
interface Checker {
  /** The most bytes of a period: 16 for each element. */
  long MOST_PERIOD_BYTES = TestData.PERIOD * 16L;

  /** Writes {@code period} over and over. */
  void fill(MemorySegment period, long address, long bytes);

  /** The offset of the first number that is out of bounds. */
  OptionalLong firstWrong(Bounds bounds, long address, long bytes);
}
