package ringside.machine.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static ringside.machine.topology.Gpu.Vendor.AMD;
import static ringside.machine.topology.Gpu.Vendor.NVIDIA;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.Interconnect;
import ringside.machine.topology.RealMachines;
import ringside.plan.CpuSet;
import ringside.plan.Words;

class GpuChoiceTest {
  private static List<Integer> choose(List<Gpu> gpus, String choice, int ranks) {
    return RankGpus.choose(gpus, Words.GPUS.parse(choice), ranks);
  }

  @Test
  void theBestOfADgx1AreADoubleLinkAndAFullyLinkedQuad() {
    List<Gpu> gpus = RealMachines.read("dgx-1v.topo.txt").gpus();
    assertThat(choose(gpus, "best", 2)).containsExactly(0, 3);
    assertThat(choose(gpus, "best", 4)).containsExactly(0, 1, 2, 3);
    assertThat(BestGpus.meanBandwidth(gpus.subList(0, 4))).isEqualTo(9 * 25 / 6.0);
  }

  @Property(seed = "1", tries = 15)
  void noSetAmongSixteenBeatsTheBest(@ForAll long seed) {
    Random random = new Random(seed);
    int[] lanes = random.ints(256, 1, 7).toArray();
    IntBinaryOperator between = (a, b) -> lanes[16 * Math.min(a, b) + Math.max(a, b)];
    int count = random.nextInt(1, 17);
    int most = 0;
    for (int set = 0; set < 1 << 16; set++) {
      most = Integer.bitCount(set) == count ? Math.max(most, total(set, between)) : most;
    }

    List<Integer> best = choose(gpus(NVIDIA, 16, between), "best", count);

    assertThat(best).hasSize(count);
    assertThat(total(best.stream().mapToInt(gpu -> 1 << gpu).sum(), between)).isEqualTo(most);
  }

  @Test
  void amongSixtyFourTheWellLinkedIslandIsFound() {
    List<Gpu> gpus = gpus(AMD, 64, (a, b) -> a % 8 == 5 && b % 8 == 5 ? 4 : 1);
    assertThat(choose(gpus, "best", 8)).containsExactly(5, 13, 21, 29, 37, 45, 53, 61);
  }

  @Test
  void aChoiceThatCannotBeMetGivesTheCounts() {
    List<Gpu> gpus = gpus(NVIDIA, 4, (_, _) -> 1);
    assertThat(choose(gpus, "3,1,0", 2)).containsExactly(3, 1);
    assertThatThrownBy(() -> choose(gpus, "best", 5)).hasMessageContaining("only 4 are visible");
    assertThatThrownBy(() -> choose(gpus, "0 4", 2)).hasMessageContaining("names GPU 4");
    assertThatThrownBy(() -> choose(gpus, "0", 2)).hasMessageContaining("lists 1 for the 2 ranks");
  }

  @Test
  void cudaIsToldToCountInBusOrder() {
    List<Gpu> all = gpus(NVIDIA, 8, (_, _) -> 1);
    List<Gpu> fastestFirstInACgroup = List.of(all.get(6), all.get(4), all.get(5));
    assertThat(new GpuVariables(Map.of()).selecting(fastestFirstInACgroup, List.of(0, 1)))
        .isEqualTo(Map.of("CUDA_VISIBLE_DEVICES", "2,0", "CUDA_DEVICE_ORDER", "PCI_BUS_ID"));
  }

  @Test
  void aChoiceStaysWithinTheGpusThatWereVisible() {
    GpuVariables variables = new GpuVariables(Map.of("CUDA_VISIBLE_DEVICES", "6,GPU-2,4,-1,0"));
    List<Gpu> visible = variables.visible(gpus(NVIDIA, 8, (_, _) -> 1));
    assertThat(visible).extracting(Gpu::index).containsExactly(6, 2, 4);
    assertThat(variables.selecting(visible, List.of(1, 2)))
        .isEqualTo(Map.of("CUDA_VISIBLE_DEVICES", "GPU-2,4"));
  }

  @Test
  void hipsVariableAppliesOnTopOfRocrsAndIsThenRemoved() {
    GpuVariables variables =
        new GpuVariables(Map.of("ROCR_VISIBLE_DEVICES", "4,5,6,7", "HIP_VISIBLE_DEVICES", "3,1,0"));
    List<Gpu> visible = variables.visible(gpus(AMD, 8, (_, _) -> 1));
    assertThat(visible).extracting(Gpu::index).containsExactly(7, 5, 4);
    assertThat(variables.selecting(visible, List.of(0, 2)))
        .isEqualTo(Map.of("ROCR_VISIBLE_DEVICES", "7,4", "HIP_VISIBLE_DEVICES", Words.UNSET));
  }

  private static int total(int set, IntBinaryOperator between) {
    int total = 0;
    for (int a = 0; a < 16; a++) {
      for (int b = 0; b < a; b++) {
        total += (set >> a & set >> b & 1) * between.applyAsInt(a, b);
      }
    }
    return total;
  }

  private static List<Gpu> gpus(Gpu.Vendor vendor, int count, IntBinaryOperator lanes) {
    List<Gpu> gpus = new ArrayList<>();
    for (int gpu = 0; gpu < count; gpu++) {
      Map<Integer, Interconnect> links = new HashMap<>();
      for (int other = 0; other < count; other++) {
        links.put(other, Interconnect.nvLinks(lanes.applyAsInt(gpu, other)));
      }
      gpus.add(new Gpu(gpu, vendor, "", "GPU-" + gpu + "abc", CpuSet.EMPTY, -1, links, Map.of()));
    }
    return gpus;
  }
}
