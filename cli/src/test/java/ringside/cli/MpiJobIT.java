package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real sshd, with the hostfile and the variables that Kubeflow's operator gives a launcher. */
class MpiJobIT {
  @TempDir Path folder;

  @Test
  void hostfileAutoMeasuresTheWorkersAndItsAbsenceIsWarnedOf() throws IOException {
    try (TestCluster cluster = new TestCluster(folder, 3)) {
      cluster.command("sshd", Daemons.program("OPENSSH", "sshd"));
      Path hostfile =
          Files.writeString(
              folder.resolve("hostfile"),
              "job-worker-1.job.default.svc slots=2\njob-worker-2.job.default.svc slots=1\n");
      Runner launcher =
          cluster
              .runner(folder)
              .env("OMPI_MCA_orte_default_hostfile", hostfile.toString())
              .env("OMPI_MCA_plm_rsh_args", "-o ConnectionAttempts=10")
              .env("OMPI_MCA_orte_set_default_slots", "2")
              .env("K_MPI_JOB_ROLE", "launcher");

      Runner.Result workers = launcher.experiment(HostsIT.QUICK + "hostfile auto");
      Runner.Result pod = launcher.experiment(HostsIT.QUICK);

      assertThat(HostsIT.hostOfRank(workers)).containsExactly("node-b", "node-b", "node-c");
      assertThat(workers.runFolder().resolve("hosts.csv"))
          .content()
          .contains("job-worker-2.job.default.svc,node-c,untested");
      assertThat(folder.resolve("cluster/ssh/node-c.log")).content().contains("Accepted publickey");
      assertThat(HostsIT.hostOfRank(pod)).containsExactly("node-a", "node-a");
      assertThat(pod.err()).contains("hostfile auto");
    }
  }
}
