package ringside.machine.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import ringside.fault.CannotRun;

/** The dynamic linker, used as a C program's own calls use it, so {@code LD_PRELOAD} counts. */
public final class Loader {
  private static final int RTLD_LAZY = 0x1;
  private static final int RTLD_GLOBAL = 0x100;
  private static final long RTLD_DEFAULT = 0;
  private static final CFunction DLOPEN = CFunction.ofLibc("dlopen");
  private static final CFunction DLERROR = CFunction.ofLibc("dlerror");
  private static final CFunction DLSYM = CFunction.ofLibc("dlsym");
  private static final CFunction DLADDR = CFunction.ofLibc("dladdr");

  private Loader() {}

  /** Makes a library's symbols visible to {@link #symbol} and to its own plug-ins. */
  public static void open(String path) {
    refusal(path, RTLD_LAZY | RTLD_GLOBAL)
        .ifPresent(reason -> {
          throw new CannotRun(
              "cannot load %s (%s). Install it on every host, with the libraries that it needs."
                  .formatted(path, reason));
        });
  }

  /** Loads a library, or gives the loader's reason, which Java's own lookup drops. */
  static Optional<String> refusalOf(String name) {
    return refusal(name, RTLD_LAZY);
  }

  private static Optional<String> refusal(String name, int mode) {
    try (Arena arena = Arena.ofConfined()) {
      if (DLOPEN.call(arena.allocateFrom(name).address(), mode) != 0) {
        return Optional.empty();
      }
      long reason = DLERROR.call();
      return Optional.of(reason == 0 ? "no reason given" : RawMemory.ALL.getString(reason));
    }
  }

  /** The address of a global symbol, or 0. */
  public static long symbol(String name) {
    try (Arena arena = Arena.ofConfined()) {
      return DLSYM.call(RTLD_DEFAULT, arena.allocateFrom(name).address());
    }
  }

  /** The file that a symbol's address belongs to, past any links. */
  public static String realFileOf(long address) {
    String file = fileOf(address);
    try {
      return Path.of(file).toRealPath().toString();
    } catch (IOException gone) {
      return file;
    }
  }

  private static String fileOf(long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(JAVA_LONG, 4);
      return (int) DLADDR.call(address, info.address()) == 0
          ? "unknown"
          : RawMemory.ALL.getString(info.get(JAVA_LONG, 0));
    }
  }
}
