package ringside.rank.backend.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.Loader;
import ringside.rank.backend.Call;

/** The MPI C library that {@link Mpi} has loaded. */
final class LibMpi {
  /** Above MPI_MAX_ERROR_STRING and MPI_MAX_LIBRARY_VERSION_STRING. */
  private static final int LONGEST_TEXT = 8192;

  private static final Map<String, Long> SYMBOLS = new HashMap<>();

  private static @Nullable MpiAbi abi;

  private LibMpi() {}

  static long getHandle(MpiHandle name) {
    return getAbi().getHandle(name);
  }

  static int getConstant(MpiConstant name) {
    return getAbi().getConstant(name);
  }

  private static MpiAbi getAbi() {
    if (abi == null) {
      abi = MpiAbi.detect();
    }
    return abi;
  }

  static void call(String function, long... arguments) {
    check(function, (int) function(function).call(arguments));
  }

  /** Calls a function whose last argument, left out here, receives an {@code int}. */
  static int intResult(String function, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_INT);
      call(function, append(arguments, result.address()));
      return result.get(JAVA_INT, 0);
    }
  }

  /** Calls a function whose last argument, left out here, receives a new handle. */
  static long handleResult(String function, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      call(function, append(arguments, result.address()));
      return result.get(JAVA_LONG, 0);
    }
  }

  /** Calls a function whose last two arguments, left out here, receive a text and its length. */
  static String textResult(String function, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(LONGEST_TEXT);
      intResult(function, append(arguments, text.address()));
      return text.getString(0);
    }
  }

  /** Calls a function that takes the address of a handle. */
  static void callOnHandle(String function, long handle) {
    try (Arena arena = Arena.ofConfined()) {
      call(function, arena.allocateFrom(JAVA_LONG, handle).address());
    }
  }

  /** Works out each slot's arguments now, so that the timed call only passes them on. */
  static Call bind(String function, int slots, IntFunction<long[]> argumentsOfSlot) {
    long[][] arguments = new long[slots][];
    Arrays.setAll(arguments, slot -> CFunction.padded(argumentsOfSlot.apply(slot)));
    return new Bound(function, function(function), arguments);
  }

  static long[] append(long[] arguments, long last) {
    long[] longer = Arrays.copyOf(arguments, arguments.length + 1);
    longer[arguments.length] = last;
    return longer;
  }

  private static CFunction function(String name) {
    return new CFunction(MemorySegment.ofAddress(symbol(name)));
  }

  static long symbol(String name) {
    long address = SYMBOLS.computeIfAbsent(name, Loader::symbol);
    if (address == 0) {
      throw new CannotRun("the MPI library has no " + name + ". Use Open MPI 4 or 5.");
    }
    return address;
  }

  private static void check(String function, int code) {
    if (code != 0) {
      throw failure(function, textResult("MPI_Error_string", code));
    }
  }

  static CannotRun failure(String function, String reason) {
    return new CannotRun(
        function + " failed: " + reason + ". Try the same op and size with another MPI program.");
  }

  private static final class Bound implements Call {
    private final String name;
    private final CFunction function;
    private final long[][] arguments;

    Bound(String name, CFunction function, long[][] arguments) {
      this.name = name;
      this.function = function;
      this.arguments = arguments;
    }

    @Override
    public void run(int slot) {
      check(name, (int) function.callPadded(arguments[slot]));
    }
  }
}
