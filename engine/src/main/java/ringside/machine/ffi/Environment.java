package ringside.machine.ffi;

import java.lang.foreign.Arena;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import ringside.plan.Words;

/** The variables as C libraries see them. Java's own view is a copy from the process's start. */
public final class Environment {
  private static final CFunction GETENV = CFunction.ofLibc("getenv");
  private static final CFunction SETENV = CFunction.ofLibc("setenv");

  private static final CFunction UNSETENV = CFunction.ofLibc("unsetenv");

  private Environment() {}

  public static Optional<String> get(String name) {
    try (Arena arena = Arena.ofConfined()) {
      long value = GETENV.call(arena.allocateFrom(name).address());
      return value == 0 ? Optional.empty() : Optional.of(RawMemory.ALL.getString(value));
    }
  }

  public static void set(String name, String value) {
    set(name, value, StandardCharsets.UTF_8);
  }

  /** {@link Words#UNSET} removes the variable. */
  public static void set(String name, String value, Charset charset) {
    try (Arena arena = Arena.ofConfined()) {
      long key = arena.allocateFrom(name, charset).address();
      if (value.equals(Words.UNSET)) {
        UNSETENV.call(key);
      } else {
        SETENV.call(key, arena.allocateFrom(value, charset).address(), 1);
      }
    }
  }
}
