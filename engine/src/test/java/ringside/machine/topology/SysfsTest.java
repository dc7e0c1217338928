package ringside.machine.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.machine.topology.Topology.NumaNode;
import ringside.machine.topology.VisibleGpu.NvLink;
import ringside.plan.CpuSet;
import ringside.plan.DeviceKind;

class SysfsTest {
  private static final String SWITCH = "pci0000:00/0000:00:01.0/0000:01:00.0/";

  @TempDir Path root;

  // Two packages of two cores with four threads each. CPU 3 is offline, and node 2 is only memory.
  @BeforeEach
  void layOutCpus() throws IOException {
    write("devices/system/cpu/online", "0-2,4-15");
    for (int cpu = 0; cpu < 16; cpu++) {
      String folder = "devices/system/cpu/cpu" + cpu + "/topology/";
      write(folder + "thread_siblings_list", cpu / 4 * 4 + "-" + (cpu / 4 * 4 + 3));
      write(folder + "core_siblings_list", cpu < 8 ? "0-7" : "8-15");
    }
    write("devices/system/node/online", "0,2,8");
    write("devices/system/node/node0/cpulist", "0-7");
    write("devices/system/node/node2/cpulist", "");
    write("devices/system/node/node8/cpulist", "8-15");
  }

  @Test
  void readsSiblingRangesOfflineCpusAndMemoryOnlyNodes() {
    Topology host = Sysfs.read(root);
    assertThat(host.cores()).hasToString("[0-2, 4-7, 8-11, 12-15]");
    assertThat(host.packages()).hasToString("[0-2,4-7, 8-15]");
    assertThat(host.numaNodes())
        .containsExactly(
            new NumaNode(0, CpuSet.parse("0-2,4-7")),
            new NumaNode(2, CpuSet.EMPTY),
            new NumaNode(8, CpuSet.parse("8-15")));
  }

  @Test
  void aHiddenSysfsLeavesEachCpuACore() {
    Topology host = Sysfs.read(root.resolve("absent"));
    assertThat(host.cores()).hasSize(Runtime.getRuntime().availableProcessors());
    assertThat(host.numaNodes()).containsExactly(new NumaNode(0, host.cpus()));
  }

  @Test
  void classesPathsAsNvidiaSmiDoes() throws IOException {
    addGpus("0x10de");
    Path nic = device(SWITCH + "0000:02:10.0/0000:05:00.0", "0x15b3", "0x020700", "0-7");
    link("class/infiniband/mlx5_0/device", nic);
    link("class/net/ib0/device", nic);
    write("class/net/lo/mtu", "65536");

    Topology host = Sysfs.read(root);

    Gpu first = host.gpus().getFirst();
    assertThat(host.gpus().subList(1, 5))
        .extracting(gpu -> first.linkTo(gpu).kind().name())
        .containsExactly("PIX", "PHB", "NODE", "SYS");
    assertThat(host.gpus()).extracting(Gpu::numa).containsExactly(0, 0, 0, 0, 8);
    assertThat(host.nics()).extracting(Topology.Nic::name).containsExactly("mlx5_0");
    assertThat(first.linkTo(host.nearestNic(first).orElseThrow()).kind())
        .isEqualTo(Interconnect.Kind.PIX);
  }

  @Test
  void readsXgmiLinksWhereTheDriverCountsInAnotherOrder() throws IOException {
    addGpus("0x1002");
    String nodes = "class/kfd/kfd/topology/nodes/";
    write(nodes + "0/properties", "simd_count 0\nlocation_id 0");
    write(nodes + "1/properties", "simd_count 440\nlocation_id 33024\ndomain 0");
    write(
        nodes + "2/properties", "simd_count 440\nlocation_id 768\nunique_id 18446744073709551615");
    write(nodes + "2/io_links/0/properties", "type 2\nnode_to 0\nmax_bandwidth 32000");
    write(nodes + "2/io_links/1/properties", "type 11\nnode_to 1\nmax_bandwidth 200000");

    List<Gpu> gpus = Sysfs.read(root).gpus();

    assertThat(gpus.getFirst().linkTo(gpus.get(4)))
        .isEqualTo(new Interconnect(Interconnect.Kind.XGMI, 200));
    assertThat(gpus.getFirst().linkTo(gpus.get(1)).kind()).isEqualTo(Interconnect.Kind.PIX);
    assertThat(gpus.getFirst().uuid()).isEqualTo("GPU-ffffffffffffffff");
  }

  @Test
  void visibleGpusJoinByAddressEvenWhereNvmlGivesNoCpus() throws IOException {
    addGpus("0x10de");
    List<VisibleGpu> seen =
        List.of(
            seen(0, "0000:81:00.0", List.of(), "0000:04:00.0"),
            seen(1, "0000:04:00.0", List.of(), "0000:81:00.0"),
            seen(2, "0000:03:00.0", List.of(), "0000:11:00.0"));

    List<Gpu> gpus = VisibleGpus.join(Sysfs.read(root), DeviceKind.CUDA, seen).gpus();

    assertThat(gpus).extracting(Gpu::index).containsExactly(4, 1, 0);
    assertThat(gpus).extracting(Gpu::numa).containsExactly(8, 0, 0);
    assertThat(gpus.get(0).linkTo(gpus.get(1)))
        .isEqualTo(new Interconnect(Interconnect.Kind.NVLINK, 50));
    assertThat(gpus.get(1).linkTo(gpus.get(2)).kind()).isEqualTo(Interconnect.Kind.PIX);
  }

  @Test
  void whereTheBusIsHiddenNvmlGivesNearCpusAndSwitchLinks() {
    List<VisibleGpu> seen =
        List.of(seen(0, "0000:81:00.0", List.of(8, 9), ""), seen(1, "0000:04:00.0", List.of(), ""));

    List<Gpu> gpus = VisibleGpus.join(Sysfs.read(root), DeviceKind.CUDA, seen).gpus();

    assertThat(gpus).extracting(Gpu::index).containsExactly(1, 0);
    assertThat(gpus).extracting(Gpu::near).containsExactly(CpuSet.of(8, 9), CpuSet.EMPTY);
    assertThat(gpus.get(0).linkTo(gpus.get(1)))
        .isEqualTo(new Interconnect(Interconnect.Kind.NVLINK, 50));
  }

  private static VisibleGpu seen(int ordinal, String pci, List<Integer> near, String peer) {
    List<NvLink> links = Collections.nCopies(2, new NvLink(peer, peer.isEmpty(), 2));
    return new VisibleGpu(ordinal, pci, "GPU-" + ordinal, "", 1, 1, near, links, "", 0, 0);
  }

  private void addGpus(String vendor) throws IOException {
    device(SWITCH + "0000:02:00.0/0000:03:00.0", vendor, "0x030200", "0-7");
    device(SWITCH + "0000:02:08.0/0000:04:00.0", vendor, "0x030200", "0-7");
    device("pci0000:00/0000:00:02.0/0000:11:00.0", vendor, "0x030200", "0-7");
    device("pci0000:40/0000:40:01.0/0000:41:00.0", vendor, "0x030200", "0-7");
    device("pci0000:80/0000:80:01.0/0000:81:00.0", vendor, "0x030200", "8-15");
    device("pci0000:00/0000:00:03.0", "0x1a03", "0x030000", "0-7");
  }

  private Path device(String path, String vendor, String kind, String near) throws IOException {
    write("devices/" + path + "/vendor", vendor);
    write("devices/" + path + "/class", kind);
    write("devices/" + path + "/local_cpulist", near);
    Path folder = root.resolve("devices/" + path);
    link("bus/pci/devices/" + folder.getFileName(), folder);
    return folder;
  }

  private void link(String name, Path target) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.createSymbolicLink(root.resolve(name), target);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text + "\n");
  }
}
