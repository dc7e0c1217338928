package ringside.runner.launch;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import ringside.fault.CannotRun;

/** The small programs that launching calls on. */
final class Tools {
  private static final int PATIENCE_SECONDS = 20;

  private Tools() {}

  /** The text of a shell script in the jar. */
  static String script(String name) {
    try (InputStream script = Tools.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(script).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a command prints. */
  static String output(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      process.getOutputStream().close();
      // A pipe holds only so much.
      FutureTask<byte[]> printed = new FutureTask<>(process.getInputStream()::readAllBytes);
      Thread.ofPlatform().daemon().start(printed);
      try {
        if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
          throw new CannotRun(
              String.join(" ", command) + " does not answer. Check that installation.");
        }
        return new String(printed.get(), StandardCharsets.UTF_8);
      } finally {
        process.destroyForcibly();
      }
    } catch (InterruptedException e) {
      throw CannotRun.ofInterrupt(e);
    } catch (IOException | ExecutionException e) {
      throw new CannotRun(
          "cannot run " + command[0] + " (" + e.getMessage() + "). Check that installation.", e);
    }
  }
}
