package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import ringside.fault.CannotRun;
import ringside.machine.placement.FaultHandlers;
import ringside.plan.Settings;
import ringside.rank.backend.Backend;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;

/**
 * Runs a tuning's candidate on a communicator of its own. Open MPI reads a forced algorithm as it
 * makes a communicator, so candidates can take turns in one launch, and bookkeeping is spared them.
 */
public final class CandidateBackend implements Backend {
  private static boolean toolsStarted;

  private final Communicator own;
  private final Backend backend;

  /** Every member of {@code group} must call this together. */
  public CandidateBackend(
      Communicator group, Map<String, String> controls, Function<Communicator, Backend> open) {
    Map<String, Integer> before = new HashMap<>();
    controls.forEach((name, value) -> before.put(name, swap(name, Integer.parseInt(value))));
    own = new Communicator(LibMpi.handleResult("MPI_Comm_dup", group.handle()));
    before.forEach(CandidateBackend::swap);
    backend = open.apply(own);
  }

  /** Sets one of MPI_T's integer variables, and returns what it held. */
  private static int swap(String name, int value) {
    startTools();
    try (Arena arena = Arena.ofConfined()) {
      int index = LibMpi.intResult("MPI_T_cvar_get_index", arena.allocateFrom(name).address());
      MemorySegment place = arena.allocate(JAVA_LONG);
      LibMpi.intResult("MPI_T_cvar_handle_alloc", index, 0, place.address());
      long handle = place.get(JAVA_LONG, 0);
      int held = LibMpi.intResult("MPI_T_cvar_read", handle);
      LibMpi.call("MPI_T_cvar_write", handle, arena.allocateFrom(JAVA_INT, value).address());
      LibMpi.call("MPI_T_cvar_handle_free", place.address());
      return held;
    }
  }

  // It loads every component, and some take over signals that the JVM needs.
  private static void startTools() {
    if (!toolsStarted) {
      FaultHandlers jvms = FaultHandlers.save();
      LibMpi.intResult("MPI_T_init_thread", 0);
      jvms.restore();
      toolsStarted = true;
    }
  }

  /** An algorithm that refuses the call is that point's lot, and the launch goes on. */
  @Override
  public Prepared prepare(Operation operation, Settings settings) {
    Prepared prepared = backend.prepare(operation, settings);
    try {
      prepared.runOnce(0);
      return prepared;
    } catch (CannotRun refusal) {
      prepared.call().release();
      throw new Unsupported(String.valueOf(refusal.getMessage()).replaceFirst("(?s)\\. .*", ""));
    }
  }

  @Override
  public void close() {
    backend.close();
    own.close();
  }
}
