package ringside.machine.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.CpuSet;

/**
 * Rates by the standards: PCIe 4 x16 carries 31.5 GB/s, and an H100's 18 NVLinks 450 GB/s each way.
 */
class PortsTest {
  private static final String GPU = "0000:3b:00.0";

  @TempDir Path sys;

  private void write(String... pathsAndTexts) throws IOException {
    for (int at = 0; at < pathsAndTexts.length; at += 2) {
      Path file = sys.resolve(pathsAndTexts[at]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, pathsAndTexts[at + 1] + "\n");
    }
  }

  private List<String> read(List<Gpu> gpus, List<VisibleGpu> visible) {
    Topology host = new Topology(List.of(), List.of(), List.of(), gpus, List.of(), List.of());
    return Ports.read(sys, host, visible).stream()
        .map(port ->
            String.format(Locale.ROOT, "%s %s %.1f", port.device(), port.medium(), port.rateGBps()))
        .toList();
  }

  @Test
  void nicsTellTheirRateAndTheirSlot() throws IOException {
    write(
        "class/infiniband/mlx5_0/ports/1/state", "4: ACTIVE",
        "class/infiniband/mlx5_0/ports/1/rate", "400 Gb/sec (4X NDR)",
        "class/infiniband/mlx5_0/device/current_link_speed", "16.0 GT/s PCIe",
        "class/infiniband/mlx5_0/device/current_link_width", "16",
        "class/infiniband/mlx5_1/ports/1/state", "1: DOWN",
        "class/infiniband/mlx5_1/ports/1/rate", "10 Gb/sec (4X SDR)",
        "class/net/eth0/speed", "25000",
        "class/net/eth0/device/current_link_speed", "Unknown",
        "class/net/eth1/speed", "-1",
        "class/net/eth1/device/vendor", "",
        "class/net/veth7/speed", "10000");

    assertThat(read(List.of(), List.of()))
        .containsExactlyInAnyOrder(
            "mlx5_0 RDMA 50.0", "mlx5_0 PCIE 31.5", "mlx5_1 RDMA 0.0", "eth0 ETHERNET 3.1");
  }

  @Test
  void anIdleGpusSlotCountsAtItsTopSpeedAndItsPresentWidth() throws IOException {
    String device = "bus/pci/devices/" + GPU;
    write(
        device + "/max_link_speed", "32.0 GT/s PCIe",
        device + "/current_link_speed", "2.5 GT/s PCIe",
        device + "/current_link_width", "8");
    Gpu gpu = new Gpu(0, Gpu.Vendor.NVIDIA, GPU, "", CpuSet.parse("0"), 0, Map.of(), Map.of());
    List<VisibleGpu.NvLink> links =
        Collections.nCopies(18, new VisibleGpu.NvLink("", true, 25_000));

    assertThat(
            read(
                List.of(gpu),
                List.of(new VisibleGpu(0, GPU, "", "H100", 1, 1, List.of(), links, "", 0, 0))))
        .containsExactly(GPU + " PCIE 31.5", GPU + " GPU_LINK 450.0");
  }

  // An A6000's four links carry 56.25 GB/s, and a GH200's C2C 447 GB/s.
  @Test
  void nvLinkAndC2cRatesComeFromTheDriver() {
    List<VisibleGpu.NvLink> links = Collections.nCopies(4, new VisibleGpu.NvLink("", true, 14_062));

    assertThat(
            read(
                List.of(),
                List.of(new VisibleGpu(0, GPU, "", "", 1, 1, List.of(), links, "", 447_120, 0))))
        .containsExactly(GPU + " GPU_LINK 56.2", GPU + " GPU_LINK 447.1");
  }

  @Test
  void nvLinkWithoutReportedSpeedHasUnknownRate() {
    List<VisibleGpu.NvLink> links = List.of(new VisibleGpu.NvLink("", true, 0));

    assertThat(
            read(
                List.of(),
                List.of(new VisibleGpu(0, GPU, "", "", 1, 1, List.of(), links, "", 0, 0))))
        .containsExactly(GPU + " GPU_LINK NaN");
  }

  @Test
  void slingshotCountsAsRdma() throws IOException {
    write("class/net/hsn0/speed", "200000", "class/net/hsn0/device/cxi/cxi0/uevent", "");

    assertThat(read(List.of(), List.of())).containsExactly("hsn0 RDMA 25.0");
  }

  @Test
  void virtualFunctionHasThePortAndSlotOfItsPhysicalFunction() throws IOException {
    write(
        "class/infiniband/mlx5_4/ports/1/state", "4: ACTIVE",
        "class/infiniband/mlx5_4/ports/1/rate", "400 Gb/sec (4X NDR)",
        "class/infiniband/mlx5_4/device/current_link_width", "0",
        "devices/0000:18:00.0/current_link_speed", "16.0 GT/s PCIe",
        "devices/0000:18:00.0/current_link_width", "16");
    Files.createSymbolicLink(
        sys.resolve("class/infiniband/mlx5_4/device/physfn"), sys.resolve("devices/0000:18:00.0"));
    Topology host = new Topology(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    assertThat(read(List.of(), List.of())).containsExactly("mlx5_4 RDMA 50.0", "mlx5_4 PCIE 31.5");
    assertThat(Ports.read(sys, host, List.of()).getFirst().physicalFunction())
        .isEqualTo("0000:18:00.0");
  }
}
