package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Slurm on hosts that are network namespaces. */
class SlurmIT {
  @TempDir Path folder;

  @Test
  void srunStartsTheRanksForRingsideOrForTheUser() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 2)) {
      cluster.command("slurm");

      Runner ours =
          cluster.runner(Files.createDirectory(folder.resolve("ours")), "salloc", "--nodes=2");
      Runner.Result run =
          ours.experiment(HostsIT.QUICK + "launcher srun; ranks 3; env NCCL_X: 'a b'");
      assertThat(HostsIT.hostOfRank(run)).containsExactly("node-a", "node-a", "node-b");
      assertThat(run.stored().info().launches().getFirst().variables())
          .containsEntry("NCCL_X", "a b");

      Runner theirs =
          cluster.runner(
              Files.createDirectory(folder.resolve("theirs")),
              "srun",
              "--mpi=pmix",
              "--nodes=2",
              "--ntasks=3",
              "--distribution=cyclic");
      assertThat(HostsIT.hostOfRank(theirs.experiment(HostsIT.QUICK)))
          .containsExactly("node-a", "node-b", "node-a");

      Runner alone = cluster.runner(folder, "srun", "--mpi=none", "--nodes=2");
      assertThat(alone.experiment(HostsIT.QUICK).expectExit(2).err()).contains("--mpi=pmix");
    }
  }

  @Test
  void theShippedJobEndsInListsThatSlurmTakes() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 2)) {
      cluster.command("slurm");
      cluster.command("on", "node-b", "mount", "-t", "tmpfs", "none", Runner.JAVA.getParent() + "");
      Runner shell = cluster.program(folder, Path.of("/bin/sh"));
      String java = String.join(" ", QuickJava.COMMAND);

      // The srun inside mpirun would obey the last option too.
      String submit =
          "sbatch --nodes=2 --gpus-per-node=0 --export=NONE $0 $1 -Plargest=64K -Pbudget=20ms;"
              + " while squeue -h | grep -q .; do sleep 0.2; done; cat accept-1.log; scontrol show job 1";
      String job = Runner.ROOT.resolve("deploy/accept.sbatch").toString();
      Runner.Result submitted =
          shell.command("-c", submit, job, java + " -jar " + Runner.JAR + " accept");

      assertThat(submitted.out()).contains("Exclude node-b.", "ExitCode=1:0");
      String hosts = java + " -jar " + Runner.JAR + " hosts runs/accept/1";
      // Alone, node-a has no peer, so the run does not clear it.
      assertThat(shell.command("-c", hosts + " --bad").expectExit(0).out())
          .isEqualTo("node-a,node-b\n");
      assertThat(
              shell
                  .command("-c", "srun --nodelist=$(" + hosts + " --bad) uname -n | sort")
                  .expectExit(0)
                  .out())
          .isEqualTo("node-a\nnode-b\n");
      Runner.Result rejected =
          shell.command("-c", "srun --nodelist=$(" + hosts + " --good) uname -n");
      assertThat(rejected.expectExit(1).out()).isEmpty();
      assertThat(rejected.err()).contains("srun: error");
      assertThat(
              shell
                  .command("-c", hosts + " --drain | sh && sinfo -R -h -o '%N %E'")
                  .expectExit(0)
                  .out())
          .doesNotContain("node-a")
          .startsWith("node-b ringside: unreachable; no /");
    }
  }
}
