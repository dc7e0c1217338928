package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.machine.placement.ThisProcess;
import ringside.machine.topology.Sysfs;
import ringside.plan.CpuSet;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.StoredRun;

class PlacementIT {
  /** GPUs 1 and 2 have the best link. */
  static final String THREE_GPUS =
      """
      \tGPU0\tGPU1\tGPU2\tCPU Affinity\tNUMA Affinity
      GPU0\t X \tNV1\tSYS\t0-3,8-11\t0
      GPU1\tNV1\t X \tNV2\t0-3,8-11\t0
      GPU2\tSYS\tNV2\t X \t4-7,12-15\t1
      """;

  private static final String QUICK = "sizes 8.B; trials 5; warmups 1\n";

  @TempDir Path folder;
  private Runner runner;
  private int first;
  private int second;

  @BeforeEach
  void findTwoCores() {
    runner = new Runner(folder);
    int[] cpus = oneCpuOfEachCore();
    first = cpus[0];
    second = cpus[1];
  }

  static int[] oneCpuOfEachCore() {
    CpuSet allowed = ThisProcess.allowedCpus();
    int[] cpus =
        Sysfs.read().cores().stream()
            .filter(allowed::containsAll)
            .mapToInt(CpuSet::first)
            .toArray();
    assumeTrue(cpus.length > 1, "needs two cores");
    return cpus;
  }

  private Runner onCpus(String cpus) {
    return runner.under("taskset", "-c", cpus);
  }

  @Test
  void plansTheBestGpusOfASavedMachineAsJson() throws IOException {
    runner.write("topo", THREE_GPUS);
    Runner.Result result =
        runner.command(
            "placement --topology topo --ranks 2 --gpus best --allowed 2-15 --smt false --json"
                .split(" "));

    ObjectMapper json = new ObjectMapper();
    assertThat(json.readTree(result.expectExit(0).out()))
        .isEqualTo(
            json.readTree(
                """
                [{"rank": 0, "gpu": 1, "cpus": [2, 3, 8, 9], "numa": 0},
                 {"rank": 1, "gpu": 2, "cpus": [4, 5, 6, 7], "numa": 1}]
                """));
    assertThat(result.err()).contains("assumed to be siblings");
  }

  @Test
  void aCutOffFileIsExit2WithItsLine() {
    runner.write("topo", THREE_GPUS.substring(0, THREE_GPUS.indexOf("NV2\t X")));
    assertThat(runner.command("placement", "--topology", "topo").expectExit(2).err())
        .startsWith("topo: line 4: GPU2 has 1 of 3 links");
  }

  // CUDA counts the doubles against the bus's order: its GPU 0 is in slot 3.
  @Test
  void liveGpusAreJoinedToNvmlByAddress() {
    runner
        .env("LD_LIBRARY_PATH", GpuDoubles.cuda())
        .env("DOUBLE_NVLINKS", "0-1,0-1,1-2")
        .env("DOUBLE_NEAR_CPUS", first + ";" + second + ";" + first + ";" + first);

    assertThat(runner.command("placement", "--ranks", "2", "--gpus", "best").expectExit(0).out())
        .containsPattern("(?m)^0 +1 .* " + second + "\\b")
        .containsPattern("(?m)^1 +0 .* " + first + "\\b")
        .contains("NVLINK 50");
    assertThat(runner.command("exec", "--ngpus=2", "--", "env").expectExit(0).out().lines())
        .contains("CUDA_VISIBLE_DEVICES=1,0", "CUDA_DEVICE_ORDER=PCI_BUS_ID");
    Runner.Result run = runner.experiment(QUICK + "ranks 2; gpus best").expectExit(0);
    assertThat(run.stored().info().launches().getFirst().ranks())
        .extracting(rank -> rank.gpu() + " on " + rank.cpus())
        .containsExactly("2 on " + second, "3 on " + first);
  }

  @Test
  void everyThreadOfARunningRankHasThePlannedMaskInProc() throws Exception {
    Runner.Started run =
        onCpus(first + "," + second)
            .startExperiment("affinity single_unique; sizes 8.B..1.MiB; trials 1000000");
    try {
      while (!Files.readString(run.err()).contains("rank 1, local rank 1")) {
        assertThat(run.process().isAlive()).as(Files.readString(run.err())).isTrue();
        Thread.sleep(50);
      }
      List<RankInfo> ranks = StoredRun.open(run.runFolder()).info().launches().getFirst().ranks();

      assertThat(masksInProc(ranks.get(0))).hasSizeGreaterThan(5).containsOnly("" + first);
      assertThat(masksInProc(ranks.get(1))).hasSizeGreaterThan(5).containsOnly("" + second);
      assertThat(ranks).extracting(RankInfo::cpus).containsExactly("" + first, "" + second);
    } finally {
      run.process().destroy();
      run.await();
    }
  }

  private static List<String> masksInProc(RankInfo rank) throws IOException {
    List<String> masks = new ArrayList<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + rank.pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        Files.readAllLines(thread.resolve("status")).stream()
            .filter(line -> line.startsWith("Cpus_allowed_list:"))
            .forEach(line -> masks.add(line.substring(line.indexOf(':') + 1).strip()));
      }
    }
    return masks;
  }

  @Test
  void underTasksetRanksStayInsideAndTheReportFlagsWhatTheyShare() throws IOException {
    Runner.Result result =
        onCpus("" + second).experiment(QUICK + "affinity auto, single; seed 40").expectExit(0);

    assertThat(result.stored().info().launches())
        .flatMap(LaunchInfo::ranks)
        .extracting(RankInfo::cpus)
        .hasSize(4)
        .containsOnly("" + second);
    assertThat(result.err())
        .containsOnlyOnce("rank 1, local rank 1, world size 2, local world size 2");
    assertThat(Files.readString(result.runFolder().resolve("report.md")))
        .contains("share CPU " + second, "affinity=socket and affinity=single came out the same")
        .containsPattern("\\| +41 +\\|");
    assertThat(onCpus("" + second).experiment("affinity single_unique").expectExit(2).err())
        .contains("2 ranks have only 1 near core");
  }

  @Test
  void aThreadThatALibraryPinsDuringTheRunIsReadBack() throws IOException {
    Path library = folder.resolve("libstray.so");
    GpuDoubles.run(
        "gcc",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-shared",
        "-fPIC",
        "-o",
        library.toString(),
        Runner.ROOT.resolve("cli/src/test/c/stray_thread.c").toString());
    String variables = "env LD_PRELOAD: '%s', STRAY_CPU: %s".formatted(library, second);

    Runner.Result result =
        onCpus(first + "," + second)
            .experiment(QUICK + "affinity single_unique\n" + variables)
            .expectExit(0);

    assertThat(result.stored().info().launches().getFirst().ranks().getFirst().masks())
        .contains(new RankInfo.Mask("" + second, List.of("stray")));
    assertThat(result.out())
        .contains("rank 0 was pinned to " + first + ", but has stray on " + second);
  }

  @Test
  void aProfileFollowsEachRanksCpusAndYieldsToEnv() {
    Runner.Result result =
        onCpus(first + "," + second)
            .experiment(
                QUICK + "profile zentorch; env OMP_NUM_THREADS: 7; affinity auto, smt: false")
            .expectExit(0);

    LaunchInfo launch = result.stored().info().launches().getFirst();
    assertThat(launch.settings().columns()).containsEntry("affinity_smt", "false");
    assertThat(launch.variables())
        .containsEntry("GOMP_CPU_AFFINITY", "" + first)
        .containsEntry("OMP_NUM_THREADS", "7")
        .containsEntry("ZENDNN_GEMM_ALGO", "4")
        .hasEntrySatisfying("LD_PRELOAD", value -> assertThat(value).contains("libjemalloc"));
  }
}
