package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.CpuSet;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;

class ProveIT {
  private static final Path STAND_IN =
      Runner.ROOT.resolve("cli/src/test/resources/perf_stand_in.py");

  @TempDir Path folder;

  private Runner onGpus(int count) {
    return GpuDoubles.onCuda(folder, count).env("DOUBLE_MEMORY", "8388608");
  }

  /** A folder for the PATH, with stand-ins for all three programs of nccl-tests. */
  private String peers() throws IOException {
    Path bin = Files.createDirectory(folder.resolve("bin"));
    for (String name : List.of("all_reduce_perf", "all_gather_perf", "alltoall_perf")) {
      Files.copy(STAND_IN, bin.resolve(name));
    }
    Files.copy(Path.of("/usr/bin/taskset"), bin.resolve("taskset"));
    return bin + ":";
  }

  private static Runner.Result prove(Runner runner, String options) {
    runner.env("PEER_RUN", runner.nextRun());
    return runner.command(("prove --out " + runner.nextRun() + " " + options).split(" +", 0));
  }

  @Test
  void twoGpusThatAgreeWithNcclTestsLeaveNothingSkipped() throws IOException {
    assumeTrue(Runner.THOROUGH);
    Runner runner =
        onGpus(2)
            .env("PATH", peers() + System.getenv("PATH"))
            .env("PEER_all_reduce", "1.01")
            .env("PEER_all_gather", "1")
            .env("PEER_all_to_all", "0.99");

    Runner.Result run = prove(runner, "--strict --launches 2").expectExit(0);

    assertThat(run.out())
        .containsPattern("all_reduce +8 B .* 0.990 +0.990 to 0.990 +within 5%")
        .containsPattern("all_gather +32 B .* within 5%")
        .containsPattern("all_to_all +1 MiB .* 1.010 .* within 2%")
        .containsPattern("checked +One library for Ringside and alltoall_perf: NCCL 2.28.3")
        .containsPattern("checked +cudaBinding jcuda: \\d+ points right")
        .containsPattern("checked +cudaBinding direct: \\d+ points right")
        .containsPattern("checked +registration symmetric: 10 points right")
        .containsPattern("checked +A step on three streams: 1 point right")
        .containsPattern("checked +Filling and checking on the GPU")
        .doesNotContain("skipped", "FAILED");
    List<LaunchInfo> timed =
        run.stored().info().launches().stream()
            .filter(launch -> launch.experiment().equals("speed"))
            .toList();
    for (int rank = 0; rank < 2; rank++) {
      int own = rank;
      assertThat(Files.readAllLines(folder.resolve("all_gather-" + rank + ".calls")))
          .hasSize(2)
          .containsExactlyElementsOf(
              timed.stream()
                  .map(launch ->
                      "%s %s -b 8 -e 2097152 -f 2 -w 50 -n 200"
                          .formatted(
                              launch.number(),
                              CpuSet.parse(launch.ranks().get(own).cpus()).stream()
                                  .boxed()
                                  .toList()))
                  .toList());
    }
    assertThat(run.measurements())
        .filteredOn(point -> point.experiment().equals("speed"))
        .isNotEmpty()
        .allMatch(point -> point.batch() == 200 && point.nanos().length == 1)
        .allMatch(point -> point.settings().columns().get("warmups").equals("50"));
    assertThat(run.runFolder().resolve("all_reduce_perf/run.json")).exists();
  }

  @Test
  void runsWithoutMpiAndTellsTimesThatAreOffFromThoseThatCannotBeJudged() throws IOException {
    Runner runner =
        onGpus(2)
            .env("PATH", peers() + BarePath.FOLDER)
            .env("DOUBLE_FAULT", "blind")
            .env("PEER_all_reduce", "1.25")
            .env("PEER_all_gather", "1")
            .env("LIBRARY_all_gather", GpuDoubles.libraries("old-nccl") + "/libnccl.so.2")
            .env("PEER_all_to_all", "0.8 1.25");

    assertThat(prove(runner, "--launches 2").expectExit(1).out())
        .containsPattern("Data: [3-5]\\d\\d points right, 0 wrong")
        .containsPattern("all_reduce +8 B .* 0.800 .* NOT within 5%")
        .containsPattern("all_to_all +1 MiB .* 1.000 .* cannot tell at 2%")
        .doesNotContainPattern("(?m)^all_gather")
        .containsPattern("FAILED +Times of all_reduce .*outside the limits at 3 of 3 sizes")
        .containsPattern("skipped +Times of all_gather .*it loads \\S+/old-nccl/libnccl.so.2")
        .containsPattern("skipped +Times of all_to_all .*cannot tell at 3 of 3 sizes")
        .containsPattern("skipped +Filling and checking on the GPU: it failed its self-test")
        .containsPattern("skipped +registration symmetric: .*no symmetric kernel")
        .containsPattern("skipped +MPI on the GPUs' buffers: .*mpirun")
        .containsPattern("skipped +Collectives between GPUs: without Open MPI");
  }

  @Test
  void aMissingNcclIsExit3AfterWhatCouldBeChecked() {
    Runner runner =
        onGpus(1)
            .env("PATH", BarePath.FOLDER.toString())
            .env("LD_LIBRARY_PATH", GpuDoubles.libraries("cuda", "nvml"));

    assertThat(prove(runner, "").expectExit(3).out())
        .containsPattern("FAILED +NCCL and its times: .*libnccl.so.2")
        .containsPattern("checked +Copies")
        .containsPattern("skipped +Collectives between GPUs: only one GPU");
  }

  @Test
  void ranksThatShareAGpuHaveTheirDataCheckedAndNoTimes() throws IOException {
    assumeTrue(Runner.THOROUGH);
    Runner.Result run = prove(onGpus(2), "--share-gpu 2 --strict").expectExit(0);

    assertThat(run.out())
        .containsPattern("checked +Every op, dtype and reduction of NCCL on 2 ranks: \\d{3} points")
        .containsPattern("excluded +Times")
        .containsPattern("excluded +registration symmetric")
        .doesNotContainPattern("\\d [mnuµ]s\\b|_us|GB/s");
    assertThat(run.measurements()).isNotEmpty().noneMatch(Measurement::hasTime);
    for (LaunchInfo launch : run.stored().info().launches()) {
      assertThat(launch.ranks()).hasSize(2).allMatch(rank -> rank.gpu() == 0);
      assertThat(launch.variables()).containsEntry("NCCL_SOCKET_IFNAME", "lo");
    }
    assertThat(Files.readAllLines(run.runFolder().resolve("fits.csv"))).hasSize(1);
  }
}
