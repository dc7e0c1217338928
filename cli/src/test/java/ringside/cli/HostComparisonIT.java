package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import ringside.run.BurnInCoverage;

/** {@code expect no_bad_hosts} in a script that compares nothing itself. */
@Isolated
class HostComparisonIT {
  @TempDir Path directory;

  @Test
  void addedLinksFindSlowHostAndClearOthers() throws IOException {
    try (TestCluster cluster = new TestCluster(directory, 4)) {
      cluster.command("limit", "400mbit");
      for (String peer : List.of("node-a", "node-b", "node-d")) {
        cluster.command("limit", "100mbit", "node-c", peer);
      }
      Runner runner = cluster.runner(directory);

      Runner.Result run =
          runner
              .experiment(
                  HostsIT.QUICK
                      + "hosts 'node-a', 'node-b', 'node-c', 'node-d'; expect no_bad_hosts")
              .expectExit(1);

      assertThat(AcceptIT.verdicts(run))
          .isEqualTo(
              Map.of("node-a", "good", "node-b", "good", "node-c", "slow both", "node-d", "good"));
      assertThat(runner.command("hosts", run.runFolder().toString(), "--bad").expectExit(0).out())
          .isEqualTo("node-c\n");
    }
  }

  @Test
  void addedLinksRunUnderUsersOwnLauncher() throws IOException {
    try (TestCluster cluster = new TestCluster(directory, 2)) {
      cluster.command("limit", "200mbit");
      Runner runner =
          cluster.runner(directory, "mpirun", "--allow-run-as-root", "--host", "node-a,node-b");

      Runner.Result run =
          runner
              .experiment(HostsIT.QUICK + "linkRate 0.01.Gbps; expect no_bad_hosts")
              .expectExit(0);

      assertThat(AcceptIT.verdicts(run)).isEqualTo(Map.of("node-a", "good", "node-b", "good"));
    }
  }

  @Test
  void resumeRepeatsBurnInThatWasTooShort() throws IOException {
    Runner runner = new Runner(directory);
    Path script =
        runner.write("burn.groovy", "experiment('burn') { " + HostsIT.QUICK + "duration 3.s }");
    Runner.Started started = runner.startScript(script);
    Path slices = started.runFolder().resolve("samples/burn-in-00001.jsonl");
    Leftovers.await(
        Duration.ofMinutes(2), () -> Files.exists(slices) || !started.process().isAlive());
    started.process().destroy();
    Runner.Result stopped = started.await().expectExit(143);
    assertThat(BurnInCoverage.findIncomplete(stopped.stored())).hasSize(1);

    runner.command(script.toString(), "--resume", stopped.runFolder().toString()).expectExit(0);

    assertThat(BurnInCoverage.findIncomplete(stopped.stored())).isEmpty();
  }
}
