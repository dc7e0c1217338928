package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.StoredRun;

/** What {@code onHostFailure skip} does where no verdict rests on speed. */
class SickHostsIT {
  private static final String SKIPPING = HostsIT.QUICK + "onHostFailure skip\n";

  @TempDir Path folder;

  @Test
  void aHostThatIsWrongOnlyWithOthersIsFoundByHalving() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 4)) {
      cluster.command("sicken", "node-c", "flip-network");

      Runner.Result run =
          cluster
              .runner(folder)
              .env("LD_PRELOAD", MpiShim.SICK_HOST)
              .experiment(SKIPPING + "hostfile '" + cluster.hostfile() + "'")
              .expectExit(4);

      assertThat(run.err()).contains("Leaving out node-c: with the good host node-a");
      assertThat(AcceptIT.verdicts(run))
          .isEqualTo(
              Map.of(
                  "node-a",
                  "untested",
                  "node-b",
                  "untested",
                  "node-c",
                  "wrong_data",
                  "node-d",
                  "untested"));
    }
  }

  @Test
  void aSkippedHostSetsNoExitCodeUntilNoneIsLeft() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 3)) {
      cluster.command("unplug", "node-b");
      cluster.command("on", "node-c", "mount", "-t", "tmpfs", "none", Runner.JAVA.getParent() + "");
      Runner runner = cluster.runner(folder);

      Runner.Result rest = runner.experiment(SKIPPING + "hosts 'node-a', 'node-b'").expectExit(0);
      Runner.Result none = runner.experiment(SKIPPING + "hosts 'node-b', 'node-c'").expectExit(3);

      assertThat(AcceptIT.verdicts(rest))
          .isEqualTo(Map.of("node-a", "untested", "node-b", "unreachable"));
      assertThat(none.runFolder().resolve("hosts.csv"))
          .content()
          .containsPattern("node-b,,unreachable,.*No route to host")
          .containsPattern("node-c,,unreachable,.*no \\S+/java");
      assertThat(runner.command("hosts", none.runFolder().toString(), "--good").expectExit(1).out())
          .isEqualTo("ringside-cleared-no-host\n");
    }
  }

  @Test
  void aStoppedRankOnAnotherHostIsNamedAndTheOthersAreUntested() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 2)) {
      Runner.Started started =
          cluster
              .runner(folder)
              .startExperiment(
                  "device host; hosts 'node-a', 'node-b'; warmups 0; trials 20; timeout 5.s\n"
                      + "sizes 1.KiB..8.MiB, step: 1.KiB");
      Leftovers.await(Duration.ofMinutes(2), () -> Leftovers.text(started.out()).contains("3 KiB"));
      long pid = StoredRun.open(started.runFolder()).info().ranksOf(1).getLast().pid();
      cluster.command("on", "node-b", "sh", "-c", "kill -STOP " + pid);
      Runner.Result run = started.await().expectExit(3);

      assertThat(run.err()).contains("rank 1 on node-b is stopped");
      assertThat(AcceptIT.verdicts(run)).isEqualTo(Map.of("node-a", "untested", "node-b", "hung"));
    }
  }
}
