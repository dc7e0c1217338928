package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import ringside.run.RankInfo;

/** Hosts with planted faults. Rate limits and timeouts decide here, so it needs the cores. */
@Isolated
class AcceptIT {
  @TempDir Path folder;

  /** By host: the verdict, and the direction if there is one. */
  static Map<String, String> verdicts(Runner.Result run) throws IOException {
    return Files.readAllLines(run.runFolder().resolve("hosts.csv")).stream()
        .skip(1)
        .map(line -> line.split(",", -1))
        .collect(Collectors.toMap(cells -> cells[0], cells -> (cells[2] + " " + cells[3]).strip()));
  }

  @Test
  void oneRunNamesFourKindsOfSickHostAndClearsTheRest() throws Exception {
    assumeTrue(Runner.THOROUGH, "SickHostsIT and ThrottledLinksIT cover its parts");
    try (TestCluster cluster = new TestCluster(folder, 7)) {
      cluster.command("limit", "100mbit");
      for (String peer : List.of("node-a", "node-e", "node-g")) {
        cluster.command("limit-one-way", "50mbit", "node-c", peer);
      }
      cluster.command("unplug", "node-b");
      cluster.command("sicken", "node-d", "hang");
      cluster.command("sicken", "node-f", "flip");
      Runner runner = cluster.runner(folder).env("LD_PRELOAD", MpiShim.SICK_HOST);

      Runner.Result run =
          runner
              .startScript(
                  Path.of("accept"),
                  "-Phostfile=" + cluster.hostfile(),
                  "-Plargest=256K",
                  "-Ptimeout=4s",
                  "-Pbudget=100ms")
              .await()
              .expectExit(4);

      assertThat(verdicts(run))
          .isEqualTo(
              Map.of(
                  "node-a", "good",
                  "node-b", "unreachable",
                  "node-c", "slow send",
                  "node-d", "hung",
                  "node-e", "good",
                  "node-f", "wrong_data",
                  "node-g", "good"));
      assertThat(
              Files.readString(run.runFolder().resolve("report.md"))
                  .split("## Findings\\s+", 2)[1]
                  .lines())
          .first()
          .asString()
          .contains("Exclude node-b, node-c, node-d, node-f. 3 hosts are good.");
      assertThat(run.stored().info().launches().getLast().ranks())
          .extracting(RankInfo::host)
          .containsExactly("node-a", "node-e", "node-g");
      assertThat(runner.command("hosts", run.runFolder().toString(), "--good").expectExit(0).out())
          .isEqualTo("node-a,node-e,node-g\n");
      Daemons.assertPromtoolTakes(run.runFolder().resolve("metrics.prom"));
    }
  }
}
