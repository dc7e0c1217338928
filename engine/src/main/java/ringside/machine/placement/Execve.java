package ringside.machine.placement;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import ringside.machine.ffi.CLibrary;
import ringside.machine.ffi.Environment;
import ringside.machine.ffi.Prototype;
import ringside.plan.Words;

/**
 * Turns this process into another program, so that nothing stands between that and its caller. Text
 * here is ISO-8859-1, which stands for bytes as they are.
 */
public final class Execve {
  /** The {@code errno} for a program that does not exist. */
  public static final int NOT_FOUND = 2;

  private static final int SIG_SETMASK = 2;
  private static final int SIGSET_BYTES = 128;
  private static final int F_SETFD = 2;
  private static final long FD_CLOEXEC = 1;
  private static final CLibrary LIBC = CLibrary.libc();

  private Execve() {}

  /**
   * Returns only if the command cannot be started, with {@code errno}.
   *
   * @param changes to the environment; {@link Words#UNSET} removes a variable
   * @param blockedSignals as {@code /proc/PID/status} shows them
   */
  public static int become(List<String> command, Map<String, String> changes, long blockedSignals) {
    try (Arena arena = Arena.ofConfined()) {
      changes.forEach((name, value) -> Environment.set(name, value, ISO_8859_1));
      MemorySegment arguments = arena.allocate(ADDRESS, command.size() + 1L);
      for (int at = 0; at < command.size(); at++) {
        arguments.setAtIndex(ADDRESS, at, arena.allocateFrom(command.get(at), ISO_8859_1));
      }
      MemorySegment mask = arena.allocate(SIGSET_BYTES, Long.BYTES);
      mask.set(JAVA_LONG, 0, blockedSignals);
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      dropJvmFiles();
      LIBC.call(
          new Prototype(
              "pthread_sigmask", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS)),
          SIG_SETMASK,
          mask,
          MemorySegment.NULL);
      call(
          new Prototype("execvp", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS)),
          Linker.Option.captureCallState("errno"),
          state,
          arguments.get(ADDRESS, 0),
          arguments);
      return state.get(JAVA_INT, 0);
    }
  }

  public static String describe(int errno) {
    return LIBC.text(new Prototype("strerror", FunctionDescriptor.of(ADDRESS, JAVA_INT)), errno);
  }

  // The JVM leaves its jars open across exec, and its counters' file behind.
  private static void dropJvmFiles() {
    List<Path> own = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> real(Path.of(entry)))
        .filter(Files::isRegularFile)
        .forEach(own::add);
    for (String number :
        Objects.requireNonNullElse(new File("/proc/self/fd").list(), new String[0])) {
      if (own.stream().anyMatch(real(Path.of("/proc/self/fd", number))::startsWith)) {
        call(
            new Prototype("fcntl", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG)),
            Linker.Option.firstVariadicArg(2),
            Integer.valueOf(number),
            F_SETFD,
            FD_CLOEXEC);
      }
    }
    String counters = "/tmp/hsperfdata_" + System.getProperty("user.name");
    var _ = new File(counters, String.valueOf(ProcessHandle.current().pid())).delete();
  }

  private static Path real(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException notAFile) {
      return link;
    }
  }

  private static void call(Prototype function, Linker.Option option, Object... arguments) {
    try {
      Linker.nativeLinker()
          .downcallHandle(LIBC.address(function), function.descriptor(), option)
          .invokeWithArguments(arguments);
    } catch (Throwable thrown) {
      throw new IllegalArgumentException(function.name(), thrown);
    }
  }
}
