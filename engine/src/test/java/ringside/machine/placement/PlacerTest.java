package ringside.machine.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static ringside.plan.AffinityMode.AUTO;
import static ringside.plan.AffinityMode.NONE;
import static ringside.plan.AffinityMode.SINGLE_UNIQUE;
import static ringside.plan.AffinityMode.SOCKET;
import static ringside.plan.AffinityMode.SOCKET_UNIQUE_CONTINUOUS;
import static ringside.plan.AffinityMode.SOCKET_UNIQUE_INTERLEAVED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.RealMachines;
import ringside.machine.topology.Topology;
import ringside.machine.topology.Topology.NumaNode;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;

class PlacerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lassen-power9-4xv100.xml | SOCKET                    | 8-87
          lassen-power9-4xv100.xml | SINGLE                    | 8
          lassen-power9-4xv100.xml | SINGLE_UNIQUE             | 12
          lassen-power9-4xv100.xml | SOCKET_UNIQUE_CONTINUOUS  | 48-87
          lassen-power9-4xv100.xml | SOCKET_UNIQUE_INTERLEAVED | 12-15,20-23,28-31,36-39,44-47,52-55,60-63,68-71,76-79,84-87
          tioga-8xmi250x.xml       | SOCKET_UNIQUE_CONTINUOUS  | 56-63,120-127
          pascal-2xp100.xml        | SOCKET_UNIQUE_CONTINUOUS  | 9-17,45-53
          dgx-1v.topo.txt          | SOCKET_UNIQUE_CONTINUOUS  | 5-9,45-49
          dgx-1v.topo.txt          | SOCKET_UNIQUE_INTERLEAVED | 1,5,9,13,17,41,45,49,53,57
          dgx-a100.topo.txt        | AUTO                      | 56-63,184-191
          power8-smt8-hwloc1.xml   | SINGLE_UNIQUE             | 8
          """)
  void rankOneOfRealMachines(String file, AffinityMode mode, String cpus) {
    Topology host = RealMachines.read(file);
    assertThat(cpus(place(host, host.cpus(), new Affinity(mode, false, true))).get(1))
        .isEqualTo(cpus);
  }

  @Test
  void socketScopeUsesTheCoresOfADgxA100ThatAreNearNoGpu() {
    Topology host = RealMachines.read("dgx-a100.topo.txt");
    assertThat(cpus(place(host, host.cpus(), new Affinity(AUTO, true, false))))
        .containsExactly(
            "32-39,48-55",
            "40-47,56-63",
            "0-7,16-23",
            "8-15,24-31",
            "96-103,112-119",
            "104-111,120-127",
            "64-71,80-87",
            "72-79,88-95");
    assertThat(place(host, host.cpus(), new Affinity(SOCKET, true, true)).assignments().getFirst())
        .isEqualTo(new Assignment(0, CpuSet.parse("0-63,128-191"), 3));
  }

  @Test
  void socketScopeEvensOutTheSharesAndTakesNoCoreThatItsOwnerNeeds() {
    Topology host = host(24, 1, "8-11", "0-7", "8-11", "8-11");
    assertThat(cpus(place(host, host.cpus(), new Affinity(AUTO, true, true))))
        .containsExactly("3,8-9", "0-2", "4-5,10", "6-7,11");
  }

  @Test
  void blocksAreEqualButDealingUsesEveryCore() {
    Topology host = host(5, 1, "0-4", "0-4");
    assertThat(cpus(host, SOCKET_UNIQUE_CONTINUOUS)).containsExactly("0-1", "2-3");
    assertThat(cpus(host, SOCKET_UNIQUE_INTERLEAVED)).containsExactly("0,2,4", "1,3");
  }

  @Test
  void anEarlierRankGivesWayToOneThatHasNoOtherCore() {
    Topology host = host(4, 1, "0-3", "0");
    assertThat(cpus(host, SINGLE_UNIQUE)).containsExactly("1", "0");
    assertThat(cpus(host, AUTO)).containsExactly("1-3", "0");
  }

  @Test
  void placesMoreThan1024Cpus() {
    assertThat(cpus(host(256, 8, "1024-2047", "1024-2047"), AUTO))
        .containsExactly("1024-1535", "1536-2047");
  }

  @Test
  void withNoNearCpuAllowedOrKnownTheAllowedOnesAreKept() {
    Placement placement =
        place(host(8, 1, "0-3", ""), CpuSet.parse("6-7"), new Affinity(SOCKET, false, true));
    assertThat(cpus(placement)).containsExactly("6-7", "6-7");
    assertThat(placement.warnings())
        .satisfiesExactly(
            warning -> assertThat(warning.message()).contains("near GPU 1 is not known"),
            warning -> assertThat(warning.message()).contains("No CPU near GPU 0 is allowed"));
  }

  @Test
  void tooFewCoresAreAnErrorWithTheCountsUnlessTheModeIsAuto() {
    Topology host = host(2, 2, "0-3", "0-3", "0-3");
    assertThatThrownBy(() -> cpus(host, SINGLE_UNIQUE))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("3 ranks have only 2 near cores");
    Placement fallen = place(host, host.cpus(), new Affinity(AUTO, false, true));
    assertThat(fallen.mode()).isEqualTo(SOCKET);
    assertThat(cpus(fallen)).containsOnly("0-3");
    assertThat(fallen.warnings()).hasSize(1);
  }

  @Test
  void withoutGpusRanksSpreadOverTheNodesThatHaveAllowedCpus() {
    Topology host = host(8, 1);
    assertThat(
            Placer.place(host, host.cpus(), 4, List.of(), new Affinity(AUTO, false, true))
                .assignments())
        .map(own -> own.numa() + ":" + own.cpus())
        .containsExactly("0:0-1", "0:2-3", "2:4-5", "2:6-7");
    assertThat(
            cpus(
                Placer.place(
                    host, CpuSet.parse("3-6"), 4, List.of(), new Affinity(AUTO, false, true))))
        .containsExactly("3", "4", "5", "6");
    assertThat(
            Placer.place(host, host.cpus(), 1, List.of(), new Affinity(NONE, false, true))
                .assignments())
        .containsExactly(new Assignment(Assignment.NONE, host.cpus(), Assignment.NONE));
  }

  @Property(seed = "1", tries = 500)
  void uniqueModesNeverOverlapNeverSplitACoreAndNeverLeaveTheAllowedSet(@ForAll long seed) {
    Random random = new Random(seed);
    int smt = 1 << random.nextInt(4);
    int cores = random.nextInt(2, 13);
    int ranks = random.nextInt(1, 7);
    String[] near = new String[random.nextInt(4) == 0 ? 0 : ranks];
    for (int gpu = 0; gpu < near.length; gpu++) {
      int from = random.nextInt(cores * smt);
      near[gpu] = random.nextInt(8) == 0 ? "" : from + "-" + random.nextInt(from, cores * smt);
    }
    Topology host = host(cores, smt, near);
    CpuSet allowed =
        CpuSet.of(host.cpus().stream().filter(cpu -> cpu == 0 || random.nextInt(4) > 0).toArray());
    List<Integer> gpus = IntStream.range(0, near.length).boxed().toList();
    boolean siblings = random.nextBoolean();

    for (AffinityMode mode :
        List.of(SINGLE_UNIQUE, SOCKET_UNIQUE_INTERLEAVED, SOCKET_UNIQUE_CONTINUOUS)) {
      boolean wide = random.nextBoolean();
      Affinity affinity = new Affinity(mode, wide, siblings);
      if (!canBeMet(host, allowed, ranks, wide)) {
        assertThatThrownBy(() -> Placer.place(host, allowed, ranks, gpus, affinity))
            .isInstanceOf(BadInput.class);
        continue;
      }
      List<CpuSet> placed =
          Placer.place(host, allowed, ranks, gpus, affinity).assignments().stream()
              .map(Assignment::cpus)
              .toList();
      assertThat(placed).hasSize(ranks).allMatch(own -> !own.isEmpty() && allowed.containsAll(own));
      for (CpuSet core : host.cores()) {
        List<CpuSet> users = placed.stream().filter(core::intersects).toList();
        int whole = siblings && mode != SINGLE_UNIQUE ? core.and(allowed).size() : 1;
        assertThat(users).hasSizeLessThan(2).allMatch(own -> own.and(core).size() == whole);
      }
    }
  }

  // Hall's theorem: every set of ranks must have as many near cores as members.
  private static boolean canBeMet(Topology host, CpuSet allowed, int ranks, boolean wide) {
    for (int members = 1; members < 1 << ranks; members++) {
      CpuSet reach = CpuSet.EMPTY;
      for (int rank = 0; rank < ranks; rank++) {
        CpuSet own = host.gpus().isEmpty() ? allowed : host.gpus().get(rank).near();
        CpuSet near =
            (wide ? CpuSet.union(host.packages().stream().filter(own::intersects).toList()) : own)
                .and(allowed);
        reach = (members >> rank & 1) == 0 ? reach : reach.or(near.isEmpty() ? allowed : near);
      }
      if (host.cores().stream().filter(reach::intersects).count() < Integer.bitCount(members)) {
        return false;
      }
    }
    return true;
  }

  /** Nodes 0 and 2 hold half the cores each, and node 1 only memory. */
  private static Topology host(int cores, int smt, String... nearByGpu) {
    List<CpuSet> siblings =
        IntStream.range(0, cores)
            .mapToObj(at -> CpuSet.range(at * smt, at * smt + smt - 1))
            .toList();
    CpuSet low = CpuSet.union(siblings.subList(0, cores / 2));
    CpuSet high = CpuSet.union(siblings).minus(low);
    List<Gpu> gpus = new ArrayList<>();
    for (String near : nearByGpu) {
      gpus.add(
          new Gpu(
              gpus.size(), Gpu.Vendor.NVIDIA, "", "", CpuSet.parse(near), -1, Map.of(), Map.of()));
    }
    List<NumaNode> nodes =
        List.of(new NumaNode(0, low), new NumaNode(1, CpuSet.EMPTY), new NumaNode(2, high));
    return new Topology(siblings, List.of(low, high), nodes, gpus, List.of(), List.of());
  }

  private static Placement place(Topology host, CpuSet allowed, Affinity affinity) {
    List<Integer> gpus = IntStream.range(0, host.gpus().size()).boxed().toList();
    return Placer.place(host, allowed, gpus.size(), gpus, affinity);
  }

  private static List<String> cpus(Topology host, AffinityMode mode) {
    return cpus(place(host, host.cpus(), new Affinity(mode, false, true)));
  }

  private static List<String> cpus(Placement placement) {
    return placement.assignments().stream().map(own -> own.cpus().toString()).toList();
  }
}
