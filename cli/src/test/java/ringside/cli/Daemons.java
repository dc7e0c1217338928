package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;

/** OpenSSH and Prometheus, which {@code scripts/test} installs. */
final class Daemons {
  private Daemons() {}

  /** Skips the test where they are absent, but never in CI. */
  static String program(String suite, String name) {
    String prefix = System.getenv("RINGSIDE_TEST_" + suite);
    assumeTrue(prefix != null || System.getenv("CI") != null);
    return Path.of(prefix, "bin", name).toString();
  }

  static void assertPromtoolTakes(Path metrics) throws IOException, InterruptedException {
    Process check =
        new ProcessBuilder(program("PROMETHEUS", "promtool"), "check", "metrics")
            .redirectInput(metrics.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(check.getInputStream()).isEmpty();
    assertThat(check.waitFor()).isZero();
  }
}
