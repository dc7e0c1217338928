package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;

/** Whole runs on the doubles: JCuda's natives, our bindings and mpirun are all real. */
class GpuIT {
  static final String ONCE = "warmups 0; trials 1; batch 2\n";

  @TempDir Path folder;

  /** Takes words such as {@code op=reduce}, where the value is a pattern. */
  static Predicate<Measurement> with(String... words) {
    return point ->
        Arrays.stream(words)
            .map(word -> word.split("=", 2))
            .allMatch(
                word -> point.settings().columns().getOrDefault(word[0], "").matches(word[1]));
  }

  static void assertRightExcept(List<Measurement> points, Predicate<Measurement> lacking) {
    assertThat(points)
        .isNotEmpty()
        .allSatisfy(point ->
            assertThat(point.check())
                .as("%s %s", point.settings(), point.notes())
                .isEqualTo(lacking.test(point) ? Check.UNSUPPORTED : Check.OK));
  }

  @ParameterizedTest
  @CsvSource({"cuda, CUDA, NCCL", "hip, HIP, RCCL"})
  void theAllreduceScriptRunsOnFourGpusThroughBothBackends(
      String device, String runtime, String collectives) throws IOException {
    assumeTrue(Runner.THOROUGH || device.equals("cuda"));
    Runner runner =
        device.equals("cuda") ? GpuDoubles.onCuda(folder, 4) : GpuDoubles.onHip(folder, 4);
    // Words above an experiment hold for it.
    String script = Files.readString(Runner.ROOT.resolve("experiments/allreduce.groovy"));
    Path both = runner.write("both.groovy", "backend nccl, mpi\n" + ONCE + script);

    Runner.Result run = runner.startScript(both, "--device", device).await().expectExit(0);

    assertThat(run.measurements()).hasSize(2 * 24).allMatch(with("ranks=4", "timing=pipelined"));
    assertRightExcept(run.measurements(), _ -> false);
    assertThat(run.measurements())
        .filteredOn(with("backend=mpi"))
        .allMatch(point -> point.notes().getFirst().startsWith("staged through host memory"));
    LaunchInfo launch = run.stored().info().launches().getFirst();
    assertThat(launch.libraries()).map(LaunchInfo.Library::name).contains(runtime, collectives);
    assertThat(launch.ranks())
        .map(rank -> rank.device().pci())
        .containsExactly("0000:3e:00.0", "0000:32:00.0", "0000:26:00.0", "0000:1a:00.0");
    for (String report : List.of("report.md", "report.html")) {
      assertThat(Files.readString(run.runFolder().resolve(report)).replace("\\:", ":"))
          .contains(runtime + " test double", "0000:3e:00.0", "GPU-a3a3", "MPI was staged");
    }
  }

  @Test
  void aStagedCallThatDoesNothingCannotPassOnAnEarlierResult() {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 2)
            .experiment(
                ONCE + MpiShim.line("idle") + "backend mpi; nonBlocking true, false; sizes 1.KiB")
            .expectExit(4);

    assertThat(run.measurements()).map(Measurement::check).containsExactly(Check.OK, Check.WRONG);
  }

  @Test
  void everyDtypeAndReductionIsRightOnThreeRanks() {
    List<Measurement> points =
        GpuDoubles.onCuda(folder, 3)
            .experiment(
                ONCE
                    + """
                    ops all_reduce, all_gather
                    dtypes bool, int8, uint8, int16, int32, uint32, int64, uint64, float16, bfloat16,
                           float32, float64, complex64, complex128, float8_e4m3, float8_e5m2
                    reductions sum, prod, min, max, avg
                    sizes 1000.B
                    """)
            .expectExit(0)
            .measurements();

    assertThat(points).hasSize(16 * 6);
    assertRightExcept(
        points,
        with("dtype=int16", "op=all_reduce")
            .or(with("dtype=complex.*", "reduction=prod|min|max"))
            .or(with("dtype=bool", "reduction=avg")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cuda | No algorithm/protocol | algorithm Tree, protocol LL128",
        "hip  | silently run          | algorithm unknown"
      })
  void aForcedAlgorithmThatAnOpLacksIsUnsupportedAndLaterPointsGoOn(
      String device, String reason, String note) {
    Runner runner =
        device.equals("cuda") ? GpuDoubles.onCuda(folder, 2) : GpuDoubles.onHip(folder, 2);

    Runner.Result run =
        runner
            .experiment(
                "env NCCL_ALGO: 'Tree', NCCL_PROTO: 'LL128'; ops all_gather, all_reduce, all_to_all;"
                    + " sizes 64.B, 128.B; warmups 20; trials 2")
            .expectExit(0);
    List<Measurement> points = run.measurements();

    assertRightExcept(points, with("op=all_gather"));
    assertThat(points.getFirst().notes().getFirst()).contains(reason);
    assertThat(points.get(2).notes()).containsExactly(note);
    assertThat(run.stored().info().launches().getFirst().variables())
        .containsAllEntriesOf(
            device.equals("cuda")
                ? Map.of("NCCL_NVLINK_UTIL_CENTRIC_SCHED_ENABLE", "1")
                : Map.of("RCCL_MSCCL_ENABLE", "0", "RCCL_DIRECT_ALLGATHER_DISABLE", "1"));
  }

  @Test
  void anAwareMpiGetsDevicePointersOnlyWhereItHandlesThem() {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 2)
            .experiment(
                ONCE
                    + """
                    env LD_PRELOAD: '%s'
                    backend nccl, mpi; ops all_reduce, broadcast, reduce_scatter; reductions sum, avg
                    nonBlocking false, true; inPlace false, true; sizes 64.B
                    """
                        .formatted(GpuDoubles.libraries("libgpu_aware_mpi.so")))
            .expectExit(0);

    assertRightExcept(run.measurements(), _ -> false);
    Predicate<Measurement> direct =
        with("backend=mpi", "non_blocking=false", "reduction=sum|")
            .and(with("op=reduce_scatter", "in_place=true").negate());
    Predicate<Measurement> onHost = direct.and(with("reduction=sum"));
    assertThat(run.measurements())
        .hasSize(40)
        .allMatch(point -> point.notes().contains("GPU-aware MPI") == direct.test(point))
        .allMatch(point ->
            point.notes().toString().contains("to the host and back") == onHost.test(point));
    assertThat(run.err()).contains("MPI got a device pointer");
  }

  // Which transports are open comes from the real Open MPI.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "self,vader | none          | btl/vader          | btl/vader",
        "self,tcp   | no_reductions | cannot reduce GPU  | GPU-aware MPI"
      })
  void anAwareMpiIsJudgedByTheComponentsThatItRunsWith(
      String transports, String fault, String ofReduction, String ofBroadcast) {
    List<Measurement> points =
        GpuDoubles.onCuda(folder, 2)
            .env("DOUBLE_FAULT", fault)
            .env("OMPI_MCA_btl", transports)
            .env("OMPI_MCA_btl_tcp_if_include", "lo")
            .experiment(
                ONCE
                    + "env LD_PRELOAD: '%s'; backend mpi; ops all_reduce, broadcast; sizes 64.B"
                        .formatted(GpuDoubles.libraries("libgpu_aware_mpi.so")))
            .expectExit(0)
            .measurements();

    assertRightExcept(points, _ -> false);
    assertThat(points.getFirst().notes().getFirst()).contains(ofReduction);
    assertThat(points.getLast().notes().getFirst()).contains(ofBroadcast);
  }

  @Test
  void theRecordFollowsVisibleDevicesAndWarnsOfABusyOrHotGpu() {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 4)
            .env("DOUBLE_FAULT", "busy hot ranks_only")
            .env("DOUBLE_MEMORY", Long.toString(20 << 20))
            .experiment(ONCE + "env CUDA_VISIBLE_DEVICES: 'GPU-a1a1,0'; sizes max")
            .expectExit(0);

    assertThat(run.stored().info().launches().getFirst().ranks())
        .map(rank -> rank.device().clockMhz(), rank -> rank.device().throttleReasons())
        .containsExactly(tuple(1401, List.of()), tuple(1403, List.of("heat")));
    // 0.4 of the busy GPU's free 10 MiB, in two buffers.
    assertThat(run.measurements()).map(Measurement::sizeBytes).containsExactly(2L << 20);
    assertThat(run.err()).contains("Another process is using GPU 1", "lowered its clock");
  }

  @Test
  void ranksThatAreShownOneGpuEachUseItAndWarn() {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 2)
            .env("DOUBLE_FAULT", "gpu_per_task")
            .experiment(ONCE + "sizes 8.B")
            .expectExit(0);

    assertRightExcept(run.measurements(), _ -> false);
    assertThat(run.err()).containsOnlyOnce("--gpus-per-task");
  }

  @Test
  void aLaptopWithOneGpuAndNoNcclRunsAndIsToldWhatItMeasured() {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 1)
            .env("LD_LIBRARY_PATH", GpuDoubles.libraries("cuda", "old-nvml"))
            .env("DOUBLE_FAULT", "hot")
            .experiment(ONCE + "sizes 8.B")
            .expectExit(0);

    assertThat(run.measurements().getFirst().settings().columns())
        .containsAllEntriesOf(Map.of("device", "cuda", "backend", "mpi", "ranks", "1"));
    assertThat(run.err())
        .contains("With one rank on one GPU, a collective is a copy", "lowered its clock");
  }
}
