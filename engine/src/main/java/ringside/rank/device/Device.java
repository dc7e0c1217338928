package ringside.rank.device;

import java.lang.foreign.MemorySegment;

/** Owns memory. Addresses are plain numbers: the host may not read them. */
public interface Device extends AutoCloseable {
  long PAGE = 4096;

  /** Page-aligned memory, kept until it is freed or the device closes. */
  long allocate(long bytes);

  void free(long address);

  /** Copies native host memory in, and waits. */
  void write(long address, MemorySegment from);

  /** Copies into native host memory, and waits. */
  void read(long address, MemorySegment into);

  /** Copies within the device, and waits. */
  void copy(long to, long from, long bytes);

  @Override
  void close();
}
