package ringside.rank.device.host;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import ringside.fault.CannotRun;
import ringside.machine.ffi.RawMemory;
import ringside.plan.Bytes;
import ringside.rank.device.Device;

/** Host memory. */
public final class HostDevice implements Device {
  private final Map<Long, Arena> arenas = new HashMap<>();

  @Override
  @SuppressWarnings("MustBeClosedChecker") // free closes it.
  public long allocate(long bytes) {
    try {
      Arena arena = Arena.ofConfined();
      long address = arena.allocate(bytes, PAGE).address();
      arenas.put(address, arena);
      return address;
    } catch (OutOfMemoryError refused) {
      throw new CannotRun(
          "cannot allocate " + Bytes.text(bytes) + " of host memory. Choose smaller sizes.",
          refused);
    }
  }

  @Override
  public void write(long address, MemorySegment from) {
    MemorySegment.copy(from, 0, RawMemory.ALL, address, from.byteSize());
  }

  @Override
  public void read(long address, MemorySegment into) {
    MemorySegment.copy(RawMemory.ALL, address, into, 0, into.byteSize());
  }

  @Override
  public void copy(long to, long from, long bytes) {
    MemorySegment.copy(RawMemory.ALL, from, RawMemory.ALL, to, bytes);
  }

  @Override
  public void free(long address) {
    Objects.requireNonNull(arenas.remove(address)).close();
  }

  @Override
  public void close() {
    List.copyOf(arenas.keySet()).forEach(this::free);
  }
}
