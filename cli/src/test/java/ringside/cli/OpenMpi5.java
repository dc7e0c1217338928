package ringside.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** The second Open MPI that {@code scripts/test} installs. */
final class OpenMpi5 {
  private OpenMpi5() {}

  /** Skips the test where it is absent, but never in CI. */
  static Path prefix() {
    String prefix = System.getenv("RINGSIDE_TEST_OPENMPI5");
    assumeTrue(prefix != null || System.getenv("CI") != null);
    return Path.of(prefix);
  }

  static Runner first(Runner runner) {
    return runner.env("PATH", prefix().resolve("bin") + ":" + System.getenv("PATH"));
  }
}
