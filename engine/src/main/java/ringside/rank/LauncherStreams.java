package ringside.rank;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import ringside.fault.CannotRun;
import ringside.machine.ffi.CFunction;

/**
 * Keeps standard output for a rank's messages; what libraries print there goes to standard error.
 */
final class LauncherStreams {
  private static final int STANDARD_OUTPUT = 1;
  private static final int STANDARD_ERROR = 2;
  private static final CFunction WRITE = CFunction.ofLibc("write");

  private final int output = (int) CFunction.ofLibc("dup").call(STANDARD_OUTPUT);
  private final BufferedReader input =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));

  LauncherStreams() {
    CFunction.ofLibc("dup2").call(STANDARD_ERROR, STANDARD_OUTPUT);
  }

  void write(String text) {
    String line = text + "\n";
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocateFrom(line);
      for (long done = 0; done < line.length(); ) {
        long written = WRITE.call(output, bytes.address() + done, line.length() - done);
        if (written < 0) {
          throw closed();
        }
        done += written;
      }
    }
  }

  Optional<String> read() {
    try {
      return Optional.ofNullable(input.readLine());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  static CannotRun closed() {
    return new CannotRun(
        "the line to the runner is closed. Remove launcherArgs that redirect standard streams.");
  }
}
