package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Settings;
import ringside.run.GpuInfo;
import ringside.run.HostRecord;
import ringside.run.LaunchInfo;
import ringside.run.Port;
import ringside.run.Port.Medium;
import ringside.run.RankInfo;
import ringside.run.RunInfo;
import ringside.run.RunWriter;
import ringside.run.StoredRun;

/** Efficiencies of four ranks, two on each of two hosts, that move 1 MB. */
class CeilingTest {
  private static final List<String> HOSTS = List.of("node-a", "node-b");
  private static final List<String> GPUS = List.of("0000:1a:00.0", "0000:3b:00.0");

  @TempDir Path directory;
  private Map<String, String> variables = Map.of();
  private GpuInfo.PcieLink pcieLink;

  // In 10 us, an all_reduce has an algbw of 100 GB/s and a busbw of 150 GB/s. NVLink carries 600
  // GB/s. Between two nodes 100 GB/s must cross, over two NICs of 100 GB/s.
  @ParameterizedTest
  @CsvSource({
    "rack1, nccl, 1, 25",
    "rack2, nccl, 1, 50",
    "rack1, mpi, 1, 50",
    "rack1, nccl, 0, 50"
  })
  void ncclBetweenHostsOfOneDomainIsComparedWithNvLink(
      String secondDomain, String backend, String mnnvlEnable, String expected) {
    variables = Map.of("NCCL_MNNVL_ENABLE", mnnvlEnable);

    Map<String, String> row =
        measure(
            TestRun.settings("backend", backend),
            host -> {
              List<Port> ports =
                  new ArrayList<>(List.of(createNic("mlx5_0", null), createNic("mlx5_1", null)));
              GPUS.forEach(gpu ->
                  ports.add(
                      new Port(
                          gpu,
                          Medium.GPU_LINK,
                          "",
                          600,
                          "",
                          host == 0 ? "rack1" : secondDomain,
                          null)));
              return ports;
            });

    assertThat(row).containsEntry("efficiency_percent", expected);
  }

  @Test
  void virtualFunctionsOfOneNicCountOnce() {
    List<Port> ports =
        List.of(createNic("mlx5_0", "0000:18:00.0"), createNic("mlx5_1", "0000:18:00.0"));

    assertThat(measure(TestRun.settings(), _ -> ports)).containsEntry("efficiency_percent", "100");
  }

  @Test
  void hostCopyIsComparedWithC2cWhereTheGpuHasIt() {
    List<Port> ports = new ArrayList<>();
    for (String gpu : GPUS) {
      ports.add(Port.ofPcie(gpu, 16, 1));
      ports.add(new Port(gpu, Medium.GPU_LINK, Port.CPU_PEER, 400, "C2C"));
    }

    assertThat(measure(TestRun.settings("op", "host_to_device"), _ -> ports))
        .containsEntry("efficiency_percent", "25");
  }

  @Test
  void unknownNvLinkRateSurvivesStorageAndGivesNoEfficiency() {
    List<Port> ports = new ArrayList<>();
    for (String gpu : GPUS) {
      ports.add(Port.ofPcie(gpu, 16, 16));
      ports.add(new Port(gpu, Medium.GPU_LINK, "", Double.NaN, "", "rack1", null));
    }

    assertThat(
            measure(TestRun.settings("backend", "nccl"), _ -> ports)
                .getOrDefault("efficiency_percent", ""))
        .isEmpty();
  }

  // PCIe 6 x16 carries 121 GB/s, whatever the slot trained to.
  @ParameterizedTest
  @CsvSource({"6, 16, false", "5, 16, true", "6, 8, true"})
  void downtrainedSlotIsReportedAndKeepsItsNominalRate(
      int generation, int width, boolean isReported) {
    pcieLink = new GpuInfo.PcieLink(generation, width, 6, 16);

    Map<String, String> row =
        measure(TestRun.settings("op", "host_to_device"), _ -> List.of(createNic("mlx5_0", null)));

    assertThat(Double.parseDouble(row.get("efficiency_percent"))).isBetween(82.0, 83.0);
    assertThat(new TestRun(directory.resolve("run")).read("verdict.json").contains("slow_port"))
        .isEqualTo(isReported);
  }

  private static Port createNic(String name, String physicalFunction) {
    return new Port(name, Medium.RDMA, "", 100, "", null, physicalFunction);
  }

  private Map<String, String> measure(Settings settings, IntFunction<List<Port>> portsOfHost) {
    TestRun run = new TestRun(directory.resolve("run"));
    RunWriter writer = run.point(1, settings, 1_000_000, TestRun.around(10_000)).store();
    List<RankInfo> ranks = IntStream.range(0, 4).mapToObj(this::createRank).toList();
    writer.record(
        new LaunchInfo(
            1,
            run.name,
            Settings.NONE.with("ranks", "4"),
            List.of(),
            List.of(),
            List.of(),
            ranks,
            variables));
    writer.record(
        IntStream.range(0, 2)
            .mapToObj(host ->
                new HostRecord(
                    HOSTS.get(host), HOSTS.get(host), portsOfHost.apply(host), null, null))
            .toList(),
        StoredRun.open(run.folder).info().plan());
    writer.finish(RunInfo.Status.COMPLETE, null);
    run.reportAsItIs();
    return run.rows("results.csv").getFirst();
  }

  private RankInfo createRank(int rank) {
    GpuInfo gpu =
        new GpuInfo(rank % 2, "GPU", "", GPUS.get(rank % 2), 0, "", 0, 0, 0, List.of(), pcieLink);
    return new RankInfo(
        rank, rank % 2, 2, HOSTS.get(rank / 2), 9, "" + rank, "", List.of(), rank % 2, null, gpu);
  }
}
