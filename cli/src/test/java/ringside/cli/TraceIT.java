package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceIT {
  @TempDir Path folder;

  @Test
  void aLateRankIsExitZeroAndTheReplayPassesCheck() {
    Path traces = Path.of(System.getProperty("ringside.shared"), "data", "traces");
    assumeTrue(Files.isDirectory(traces) || System.getenv("CI") != null, "no shared folder");
    String archive = traces.resolve("dlrm-8xv100-all-ranks.tar.gz").toAbsolutePath().toString();
    Runner runner = new Runner(folder);
    runner.write("trace", "experiment('mine') { ops all_reduce; sizes 8.B }");

    assertThat(runner.command("trace", archive, "--out", "job").expectExit(0).out().lines())
        .last()
        .asString()
        .matches("Late rank: .* for rank 7\\.");
    runner.command("check", "job/replay.groovy").expectExit(0);
    assertThat(runner.command("trace", "--dry-run", "--out", "x").expectExit(0).out())
        .contains("mine");
  }
}
