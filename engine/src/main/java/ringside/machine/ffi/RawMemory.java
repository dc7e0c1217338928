package ringside.machine.ffi;

import java.lang.foreign.MemorySegment;

/** The process's whole address space, so that a plain address can be read without allocating. */
public final class RawMemory {
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private RawMemory() {}
}
