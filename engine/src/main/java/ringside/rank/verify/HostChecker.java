package ringside.rank.verify;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import ringside.rank.device.Device;

/** Works on the host, a chunk at a time. On a GPU, every byte crosses the bus. */
final class HostChecker implements Checker {
  /** Whole periods of every dtype, and about 2 MiB. */
  private static final long CHUNK_BYTES = TestData.PERIOD * 512L;

  private final Device device;
  private final MemorySegment expected;
  private final MemorySegment actual;

  HostChecker(Device device, Arena arena) {
    this.device = device;
    expected = arena.allocate(CHUNK_BYTES, Long.BYTES);
    actual = arena.allocate(CHUNK_BYTES, Long.BYTES);
  }

  @Override
  public void fill(MemorySegment period, long address, long bytes) {
    stage(period, bytes);
    for (long done = 0; done < bytes; done += CHUNK_BYTES) {
      device.write(address + done, expected.asSlice(0, Math.min(CHUNK_BYTES, bytes - done)));
    }
  }

  @Override
  public OptionalLong firstWrong(Bounds bounds, long address, long bytes) {
    stage(bounds.low(), bytes);
    for (long start = 0; start < bytes; start += CHUNK_BYTES) {
      long length = Math.min(CHUNK_BYTES, bytes - start);
      device.read(address + start, actual.asSlice(0, length));
      OptionalLong wrong = firstWrongInChunk(bounds, length);
      if (wrong.isPresent()) {
        return OptionalLong.of(start + wrong.getAsLong());
      }
    }
    return OptionalLong.empty();
  }

  // Bits may differ where numbers do not: by the sign of a zero, or within an average's rounding.
  // A period that equals the one before it needs no second look.
  private OptionalLong firstWrongInChunk(Bounds bounds, long length) {
    if (MemorySegment.mismatch(expected, 0, length, actual, 0, length) < 0) {
      return OptionalLong.empty();
    }
    long period = bounds.low().byteSize();
    int width = bounds.width();
    for (long start = 0; start < length; start += period) {
      long end = Math.min(start + period, length);
      boolean seen =
          start > 0
              && MemorySegment.mismatch(actual, start - period, end - period, actual, start, end)
                  < 0;
      for (long at = start; !seen && at < end; at += width) {
        if (!bounds.allows((at - start) / width, Encoding.bitsAt(actual, at, width))) {
          return OptionalLong.of(at);
        }
      }
    }
    return OptionalLong.empty();
  }

  /** Puts the first chunk into {@code expected}; later chunks are the same. */
  private void stage(MemorySegment period, long bytes) {
    long wanted = Math.min(bytes, CHUNK_BYTES);
    expected.copyFrom(period);
    for (long have = period.byteSize(); have < wanted; have *= 2) {
      MemorySegment.copy(expected, 0, expected, have, Math.min(have, wanted - have));
    }
  }
}
