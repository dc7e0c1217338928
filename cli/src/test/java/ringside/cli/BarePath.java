package ringside.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A {@code PATH} with the few tools that Ringside needs, and with neither Java nor MPI. */
final class BarePath {
  static final Path FOLDER = make();

  private BarePath() {}

  private static Path make() {
    try {
      Path bin = Files.createTempDirectory(Runner.ROOT.resolve("cli/target"), "bin");
      for (String tool : "setsid sh env mktemp mkfifo cat seq sleep rm readlink".split(" ", -1)) {
        Files.createSymbolicLink(bin.resolve(tool), Path.of("/usr/bin", tool));
      }
      return bin;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
