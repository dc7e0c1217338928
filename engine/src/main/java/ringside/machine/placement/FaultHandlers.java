package ringside.machine.placement;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import ringside.machine.ffi.CFunction;

/**
 * The JVM's handlers of SIGSEGV and SIGBUS, which it raises in ordinary work. libfabric's shm
 * provider takes them over, has no variable against that, and deletes its shared files at the first
 * such signal, perhaps before the other ranks have opened them.
 */
public final class FaultHandlers {
  private static final int SIGBUS = 7;
  private static final int SIGSEGV = 11;

  /** More than any C library's {@code struct sigaction}, which is only handed back. */
  private static final int ACTION_BYTES = 512;

  private static final CFunction SIGACTION = CFunction.ofLibc("sigaction");

  private final MemorySegment bus = current(SIGBUS);
  private final MemorySegment segv = current(SIGSEGV);

  private FaultHandlers() {}

  /** Call it before a library is loaded. */
  public static FaultHandlers save() {
    return new FaultHandlers();
  }

  /** Call it as soon as the library has started. */
  public void restore() {
    SIGACTION.call(SIGBUS, bus.address(), 0);
    SIGACTION.call(SIGSEGV, segv.address(), 0);
  }

  private static MemorySegment current(int signal) {
    MemorySegment action = Arena.global().allocate(ACTION_BYTES, Long.BYTES);
    SIGACTION.call(signal, 0, action.address());
    return action;
  }
}
