package ringside.rank.verify;

import java.lang.foreign.MemorySegment;

/**
 * What a block may hold: each number lies between its two bounds, compared as unsigned bits. The
 * bounds repeat when they end.
 *
 * @param high the same segment as {@code low} where results must be exact
 * @param width the bytes of a number
 * @param negativeZero bits that count as 0
 */
record Bounds(MemorySegment low, MemorySegment high, int width, long negativeZero) {
  long numbers() {
    return low.byteSize() / width;
  }

  boolean allows(long index, long bits) {
    long found = bits == negativeZero ? 0 : bits;
    return Long.compareUnsigned(found, Encoding.bitsAt(low, index * width, width)) >= 0
        && Long.compareUnsigned(found, Encoding.bitsAt(high, index * width, width)) <= 0;
  }
}
