package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.BackendKind;
import ringside.plan.Words;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;
import ringside.run.RunInfo.Status;
import ringside.run.StoredRun;

/** The user's own mpirun stands before java. */
class OwnLauncherIT {
  @TempDir Path folder;

  private static Runner under(Runner runner, int ranks, String... options) {
    List<String> line =
        new ArrayList<>(
            List.of("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "" + ranks));
    line.addAll(List.of(options));
    line.add(Runner.JAVA.toString());
    return runner.java(line.toArray(String[]::new));
  }

  @Test
  void theProcessesBecomeOneWorldAndTheGatesExitCodeComesBack() {
    // mpirun 4 would spoil the argument after "tcp".
    Runner.Result run =
        under(new Runner(folder), 3)
            .experiment(
                HostsIT.QUICK + "env NCCL_NET: param('net', ''); expect median, atMost: 1.ns",
                "-Pnet=tcp",
                "--device",
                "host")
            .expectExit(1);

    assertThat(run.measurements()).singleElement().matches(one -> one.check() == Check.OK);
    LaunchInfo launch = run.stored().info().launches().getFirst();
    assertThat(launch.ranks()).hasSize(3);
    assertThat(launch.variables())
        .containsEntry("NCCL_NET", "tcp")
        .containsEntry("UCX_ERROR_SIGNALS", "");
    assertThat(run.out()).containsOnlyOnce("report.html");
  }

  @Test
  void aPlanOfSeveralLaunchesIsRefusedOnce() {
    Runner.Result run =
        under(new Runner(folder), 2).experiment(HostsIT.QUICK + "launches 2").expectExit(2);

    assertThat(run.err()).containsOnlyOnce("needs 2 launches").contains("without the launcher");
    assertThat(run.runFolder()).doesNotExist();
  }

  @Test
  void aBadScriptIsToldOnce() {
    assertThat(under(new Runner(folder), 2).experiment("ops all_reduse").expectExit(2).err())
        .containsOnlyOnce("did you mean all_reduce");
  }

  @Test
  void ranksThatEachSeeOneGpuRunNcclTogether() {
    String narrow = "CUDA_VISIBLE_DEVICES=$((3 - OMPI_COMM_WORLD_RANK)) exec \"$@\"";
    Runner.Result run =
        under(GpuDoubles.onCuda(folder, 4), 2, "sh", "-c", narrow, "sh")
            .experiment("sizes 1.KiB; warmups 0; trials 3")
            .expectExit(0);

    Measurement sum = run.measurements().getFirst();
    assertThat(sum.check()).isEqualTo(Check.OK);
    assertThat(sum.settings().get(Words.BACKEND)).isEqualTo(BackendKind.NCCL);
    assertThat(run.stored().info().launches().getFirst().ranks())
        .extracting(rank -> rank.device().pci())
        .containsExactly("0000:1a:00.0", "0000:26:00.0");
    assertThat(run.err()).contains("only one GPU");
  }

  @Test
  void aHangEndsAtTheTimeoutWithTheFinishedPoints() {
    Runner.Started started =
        under(new Runner(folder), 2)
            .startExperiment(
                "device host; timeout 3.s; trials 20; sizes 1.KiB..8.MiB, step: 1.KiB");
    Leftovers.await(Duration.ofMinutes(1), () -> Leftovers.text(started.out()).contains("3 KiB"));
    Leftovers leftovers = Leftovers.of(started.process());
    long rank =
        StoredRun.open(started.runFolder()).info().launches().getFirst().ranks().getLast().pid();
    GpuDoubles.run("sh", "-c", "kill -STOP " + rank);

    Runner.Result run = started.await().expectExit(3);
    assertThat(run.err()).contains("no progress for 3 s", "rank 1 on");
    assertThat(run.stored().info().status()).isEqualTo(Status.PARTIAL);
    assertThat(run.runFolder().resolve("report.html")).exists();
    leftovers.assertGone();
  }

  @Test
  void torchrunWorkersAreRefused() {
    Runner.Result result =
        new Runner(folder).env("RANK", "1").env("WORLD_SIZE", "2").experiment("ranks 2");

    assertThat(result.expectExit(2).err()).contains("WORLD_SIZE=2", "mpirun", "srun");
    assertThat(result.runFolder()).doesNotExist();
  }
}
