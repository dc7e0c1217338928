package ringside.rank.device.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CApi;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.LibrarySearch;
import ringside.machine.ffi.Prototype;

/** HIP's run-time compiler. AMD has no portable form of a kernel, as PTX is NVIDIA's. */
record Hiprtc(CLibrary library) {
  static final CApi API = new CApi();

  private static final int SUCCESS = API.constant("HIPRTC_SUCCESS", 0);
  private static final Prototype CREATE =
      API.function("hiprtcCreateProgram", ADDRESS, ADDRESS, ADDRESS, JAVA_INT, ADDRESS, ADDRESS);
  private static final Prototype COMPILE =
      API.function("hiprtcCompileProgram", JAVA_LONG, JAVA_INT, ADDRESS);
  private static final Prototype CODE_BYTES = API.function("hiprtcGetCodeSize", JAVA_LONG, ADDRESS);
  private static final Prototype CODE = API.function("hiprtcGetCode", JAVA_LONG, ADDRESS);
  private static final Prototype DESTROY = API.function("hiprtcDestroyProgram", ADDRESS);
  private static final Prototype ERROR_TEXT = API.textFunction("hiprtcGetErrorString", JAVA_INT);

  /** Older HIPs hold it themselves, and newer ones have it in a library next to theirs. */
  static Hiprtc beside(CLibrary hip, Path file) {
    List<String> names =
        Stream.of("", ".7", ".6", ".5").map(version -> "libhiprtc.so" + version).toList();
    return new Hiprtc(
        hip.has(CREATE)
            ? hip
            : new LibrarySearch(names, List.of(String.valueOf(file.getParent()))).open());
  }

  /** For this thread's GPU. */
  byte[] compile(String name, String source) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment program = arena.allocate(JAVA_LONG);
      call(CREATE, program, arena.allocateFrom(source), arena.allocateFrom(name + ".hip"), 0, 0, 0);
      long handle = program.get(JAVA_LONG, 0);
      call(COMPILE, handle, 0, 0);
      MemorySegment code = arena.allocate(CLibrary.outLong(out -> call(CODE_BYTES, handle, out)));
      call(CODE, handle, code);
      call(DESTROY, program);
      return code.toArray(JAVA_BYTE);
    }
  }

  private void call(Prototype function, Object... arguments) {
    int status = library.call(function, arguments);
    if (status != SUCCESS) {
      throw new CannotRun(
          "HIP's %s failed with %s. Install ROCm's comgr and device libraries."
              .formatted(function.name(), library.text(ERROR_TEXT, status)));
    }
  }
}
