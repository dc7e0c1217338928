package ringside.runner.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.machine.placement.Assignment;
import ringside.machine.topology.RealMachines;
import ringside.machine.topology.Topology;
import ringside.machine.topology.TopologyFile;
import ringside.plan.CpuSet;
import ringside.plan.Wiring;

class WiringsTest {
  private static List<Wiring> eightRanksOn(String machine) {
    return Wirings.of(
        RealMachines.read(machine),
        IntStream.range(0, 8)
            .mapToObj(gpu -> new Assignment(gpu, CpuSet.EMPTY, Assignment.NONE))
            .toList());
  }

  @Test
  void aDgx1HasThreeKindsOfPath() {
    assertThat(eightRanksOn("dgx-1v.topo.txt").getFirst().paths())
        .containsEntry("1", "single NVLink")
        .containsEntry("3", "NVLink")
        .containsEntry("5", "PCIe SYS");
  }

  @Test
  void gpusThatShareASwitchWithTwoNicsGetOneEach(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("topo.txt"),
            """
                  GPU0  GPU1  mlx5_0  mlx5_1  CPU Affinity  NUMA Affinity
            GPU0    X   NV12  PXB     PXB     0-7           0
            GPU1  NV12   X    PXB     PXB     0-7           0
            mlx5_0 PXB  PXB    X      PXB
            mlx5_1 PXB  PXB   PXB      X
            """);
    Topology host = TopologyFile.read(file).host();

    assertThat(host.gpus())
        .extracting(gpu -> host.nearestNic(gpu).orElseThrow().name())
        .containsExactly("mlx5_0", "mlx5_1");
  }

  @Test
  void theHalvesOfAnMi250xShareARail() {
    List<Wiring> ranks = eightRanksOn("tioga-8xmi250x.xml");
    assertThat(ranks.get(0).rail())
        .isNotEmpty()
        .isEqualTo(ranks.get(1).rail())
        .isNotEqualTo(ranks.get(2).rail());
  }
}
