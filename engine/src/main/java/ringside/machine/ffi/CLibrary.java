package ringside.machine.ffi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import ringside.fault.CannotRun;

/** A loaded shared library. Its calls allocate, so they are for use outside timed loops. */
public record CLibrary(String name, SymbolLookup symbols) {
  static CLibrary of(String name) {
    return new CLibrary(name, SymbolLookup.libraryLookup(name, Arena.global()));
  }

  public static CLibrary libc() {
    return new CLibrary("libc", Linker.nativeLinker().defaultLookup());
  }

  public boolean has(Prototype function) {
    return symbols.find(function.name()).isPresent();
  }

  public MemorySegment address(Prototype function) {
    return symbols
        .find(function.name())
        .orElseThrow(
            () -> new CannotRun(name + " lacks " + function.name() + ". Install a newer version."));
  }

  /** For timed loops. */
  public CFunction function(Prototype function) {
    return new CFunction(address(function));
  }

  public int call(Prototype function, Object... arguments) {
    return (int) invoke(function, arguments);
  }

  public String text(Prototype function, Object... arguments) {
    long text = invoke(function, arguments);
    return text == 0 ? "" : RawMemory.ALL.getString(text);
  }

  /** The file that the loader took a function from. */
  public String pathOf(Prototype function) {
    return Loader.realFileOf(address(function).address());
  }

  /** What a function writes to a zeroed buffer. */
  public static MemorySegment out(long bytes, Consumer<MemorySegment> function) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(bytes, Long.BYTES);
      function.accept(buffer);
      return MemorySegment.ofArray(new long[Math.toIntExact(bytes / Long.BYTES + 1)])
          .copyFrom(buffer);
    }
  }

  public static int outInt(Consumer<MemorySegment> function) {
    return out(Integer.BYTES, function).get(JAVA_INT, 0);
  }

  public static long outLong(Consumer<MemorySegment> function) {
    return out(Long.BYTES, function).get(JAVA_LONG, 0);
  }

  /** An argument is a number or a native segment. Linking is slow, so all share one link. */
  private long invoke(Prototype function, Object... arguments) {
    if (function.descriptor().argumentLayouts().stream().anyMatch(GroupLayout.class::isInstance)) {
      return invokeWithStruct(function, arguments);
    }
    long[] words =
        Stream.of(arguments)
            .mapToLong(one ->
                one instanceof MemorySegment place ? place.address() : ((Number) one).longValue())
            .toArray();
    try {
      return function(function).callPadded(function.arguments(words));
    } finally {
      Reference.reachabilityFence(arguments);
    }
  }

  private int invokeWithStruct(Prototype function, Object... arguments) {
    MemorySegment address = address(function);
    try {
      return (int)
          Linker.nativeLinker()
              .downcallHandle(address, function.descriptor())
              .invokeWithArguments(arguments);
    } catch (Throwable wrongArguments) {
      throw new IllegalArgumentException(function.name(), wrongArguments);
    }
  }
}
