package ringside.rank.backend.nccl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ringside.machine.ffi.CFunction;
import ringside.machine.ffi.Environment;
import ringside.machine.ffi.Loader;
import ringside.machine.ffi.RawMemory;

/**
 * NCCL tells its choice of algorithm only in its log, with a line for every call. That would slow
 * small calls, so the log is on for one untimed call, and then is as the user had it.
 */
public final class NcclLog {
  private static final String LEVEL = "NCCL_DEBUG";

  /**
   * From NCCL 2.32, which logs notices at a level that WARN leaves out. Older versions ignore it.
   */
  private static final String EXTRA_LEVELS = "NCCL_DEBUG_LEVELS";

  private static final String TOPICS = "NCCL_DEBUG_SUBSYS";
  private static final String FILE = "NCCL_DEBUG_FILE";
  private static final Pattern WARNING =
      Pattern.compile("(?m)^.* NCCL (?:WARN|ATTN) (.+?)[.!]?\\s*$");

  /** Where the warnings go while the library starts, if the user has asked for no log. */
  private static @Nullable Path startUp;

  private NcclLog() {}

  /**
   * Call before libraries start threads. While those read variables, changing one is safe, but
   * adding one is not.
   */
  public static void reserve() {
    if (isOurs()) {
      usual().forEach(Environment::set);
    }
    // NCCL never flushes standard output, so a failure or a hang would lose its last lines.
    CFunction.ofLibc("setlinebuf").call(RawMemory.ALL.get(JAVA_LONG, Loader.symbol("stdout")));
  }

  /** Call before the library's first call. RCCL warns there of how the host is set up. */
  static void catchStartUp() {
    if (isOurs() && !isAskedFor() && startUp == null) {
      startUp = temporaryFile();
      Optional.ofNullable(startUp).ifPresent(file -> Environment.set(FILE, pattern(file)));
    }
  }

  /** The library's warnings since {@link #catchStartUp}. Later ones are dropped. */
  static List<String> endStartUp() {
    Path file = startUp;
    if (file == null) {
      return List.of();
    }
    startUp = null;
    usual().forEach(Environment::set);
    return WARNING.matcher(take(file)).results().map(line -> line.group(1)).distinct().toList();
  }

  /** What NCCL logs of its tuning while {@code call} runs; empty where it cannot be asked. */
  static String during(Nccl nccl, Runnable call) {
    Path file = isOurs() && nccl.canResetLog() ? temporaryFile() : null;
    if (file == null) {
      call.run();
      return "";
    }
    apply(nccl, Map.of(LEVEL, "INFO", TOPICS, "TUNING", FILE, pattern(file)));
    call.run();
    apply(nccl, usual());
    String log = take(file);
    if (isAskedFor()) {
      WARNING.matcher(log).results().forEach(line -> System.err.println(line.group()));
    }
    return log;
  }

  // Opened again after each switch, the user's own file would lose its lines.
  private static boolean isOurs() {
    return System.getenv(FILE) == null;
  }

  private static boolean isAskedFor() {
    return System.getenv(LEVEL) != null;
  }

  private static @Nullable Path temporaryFile() {
    String folder = System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir"));
    try {
      return Files.createTempFile(Path.of(folder), "ringside-nccl", null);
    } catch (IOException _) {
      return null;
    }
  }

  private static String pattern(Path file) {
    return file.toString().replace("%", "%%");
  }

  private static String take(Path file) {
    try {
      String log = new String(Files.readAllBytes(file), UTF_8);
      Files.delete(file);
      return log;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // NCCL has no value that stands for unset. An empty file name is standard output.
  private static Map<String, String> usual() {
    return Map.of(
        LEVEL, System.getenv().getOrDefault(LEVEL, "WARN"),
        EXTRA_LEVELS, System.getenv().getOrDefault(EXTRA_LEVELS, "ATTN"),
        TOPICS, System.getenv().getOrDefault(TOPICS, "INIT,BOOTSTRAP,ENV"),
        FILE, isAskedFor() ? "" : "/dev/null");
  }

  private static void apply(Nccl nccl, Map<String, String> variables) {
    variables.forEach(Environment::set);
    nccl.resetLog();
  }
}
