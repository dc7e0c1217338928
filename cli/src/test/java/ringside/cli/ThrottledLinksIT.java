package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;

/** Rate limits decide what is slow here, so no other test may take the ranks' cores. */
@Isolated
class ThrottledLinksIT {
  private static final Path SCRIPT = Runner.ROOT.resolve("experiments/links.groovy");

  @TempDir Path folder;

  @Test
  void aThrottledLinkIsTheReportsFirstSentence() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 4)) {
      cluster.command("limit", "100mbit");
      cluster.command("limit-one-way", "20mbit", "node-d", "node-b");
      Runner.Result result =
          cluster
              .runner(folder)
              .startScript(
                  SCRIPT,
                  "-Phosts=node-a,node-b,node-c,node-d",
                  "-Pranks=4",
                  "-Psizes=64K,256K",
                  "-Pbudget=100ms")
              .await()
              .expectExit(0);
      assertThat(
              Files.readString(result.runFolder().resolve("report.md"))
                  .split("## Findings\\s+", 2)[1]
                  .lines())
          .first()
          .asString()
          .contains(
              "Slow link: rank 1 on node-b to rank 3 on node-d", "slow only from rank 3 on node-d");
      assertThat(LinkProfile.allOf(result.stored()).getFirst().links())
          .hasSize(6)
          .filteredOn(link -> link.verdict() != Link.Verdict.OK)
          .hasSize(1);
    }
  }

  /** Waits for a batch job, and gives its output as the runner's. sbatch --wait naps for 32 s. */
  private Runner batch(TestCluster cluster, String... options) throws IOException {
    Path job = Files.writeString(folder.resolve("job"), "#!/bin/sh\n\"$@\"\necho $? >job.exit\n");
    String submit =
        "sbatch --output job.log \"$@\" || exit; until [ -s job.exit ]; do sleep 0.2; done;"
            + " cat job.log; exit $(cat job.exit)";
    List<String> line = new ArrayList<>(List.of("sh", "-c", submit, "sh"));
    line.addAll(List.of(options));
    line.add(job.toString());
    return cluster.runner(folder, line.toArray(String[]::new));
  }

  @Test
  void aBatchJobsAllocationGivesTheHostsOfLinks() throws IOException {
    assumeTrue(Runner.THOROUGH, "SlurmIT and the test above cover its two halves");
    try (TestCluster cluster = new TestCluster(folder, 4)) {
      cluster.command("limit", "100mbit");
      cluster.command("limit", "20mbit", "node-a", "node-c");
      cluster.command("slurm");

      Runner.Result run =
          batch(cluster, "--nodes=4")
              .startScript(SCRIPT, "-Psizes=64K,256K", "-Pbudget=100ms")
              .await()
              .expectExit(0);

      assertThat(run.out())
          .containsOnlyOnce("Slow ")
          .contains("Slow link: rank 0 on node-a to rank 2 on node-c");
    }
  }
}
