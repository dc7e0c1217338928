package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Check;

/** A machine with a GPU and no MPI. */
class LoneRankIT {
  @TempDir Path folder;

  private Runner machine(int gpus) {
    return GpuDoubles.onCuda(folder, gpus).env("PATH", BarePath.FOLDER.toString());
  }

  @Test
  void oneGpuRunsAScriptAndOnlyMpisRowsAreUnsupported() {
    Runner.Result run =
        machine(1)
            .experiment(
                """
                ops all_reduce, host_to_device; backend auto, mpi
                sizes 1.KiB; warmups 0; trials 3; env NCCL_TOKEN: 'hush-hush'
                """);

    assertThat(run.expectExit(0).measurements())
        .extracting(point -> point.check())
        .containsExactlyInAnyOrder(Check.OK, Check.OK, Check.UNSUPPORTED);
    assertThat(run.stored().info().launches().getFirst().variables())
        .containsEntry("UCX_ERROR_SIGNALS", "")
        .containsEntry("NCCL_TOKEN", "(hidden)");
    assertThat(run.runFolder().resolve("results.csv")).content().contains("has no MPI");
    assertThat(run.runFolder().resolve("report.md")).content().contains("host_to_device");
    assertThat(run.runFolder().resolve("report.html")).content().contains("host_to_device");
  }

  @Test
  void whatNeedsMpiIsRefusedWithBothWaysOut() {
    Runner.Result allGpus = machine(2).experiment("sizes 1.KiB").expectExit(3);
    Runner.Result onlyMpi = machine(1).experiment("sizes 1.KiB; backend mpi").expectExit(3);

    assertThat(allGpus.err()).contains("has 2 ranks", "install openmpi-bin", "ranks 1");
    assertThat(onlyMpi.err()).contains("every series", "install openmpi-bin", "backend nccl");
    assertThat(allGpus.runFolder()).doesNotExist();
  }

  @Test
  void doctorSaysWhatCanStillRun() {
    assertThat(machine(1).command("doctor").expectExit(0).out())
        .containsPattern("limited +Open MPI +no mpirun")
        .contains("scripts run on one GPU");
  }
}
