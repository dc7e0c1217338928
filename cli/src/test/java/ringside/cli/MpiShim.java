package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Builds the C libraries that watch or spoil MPI calls from below. */
final class MpiShim {
  private static final Path LIBRARY = build("mpi_shim");

  /** For {@code LD_PRELOAD}, with the cluster's command {@code sicken}. */
  static final String SICK_HOST = build("sick_host").toString();

  private MpiShim() {}

  /** The script line that loads the shim in one of its modes. */
  static String line(String mode) {
    return "env LD_PRELOAD: '" + LIBRARY + "', SHIM: '" + mode + "'\n";
  }

  private static Path build(String name) {
    Path library = Runner.ROOT.resolve("cli/target/lib" + name + ".so");
    Path source = Runner.ROOT.resolve("cli/src/test/c/" + name + ".c");
    try {
      Process compiler =
          new ProcessBuilder(
                  "mpicc",
                  "-Wall",
                  "-Wextra",
                  "-Werror",
                  "-O2",
                  "-shared",
                  "-fPIC",
                  "-o",
                  library.toString(),
                  source.toString())
              .redirectErrorStream(true)
              .start();
      String said = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(compiler.waitFor()).as(said).isZero();
      return library;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
