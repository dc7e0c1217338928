package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.CpuSet;
import ringside.plan.DeviceKind;

/** Joins the GPUs that a runtime sees to a host's topology, by PCI address. */
public final class VisibleGpus {
  private final Topology host;
  private final List<VisibleGpu> seen;

  private VisibleGpus(Topology host, List<VisibleGpu> seen) {
    this.host = host;
    this.seen = seen;
  }

  /** The host with just the GPUs {@code seen}, in their order, and with what NVML adds. */
  public static Topology join(Topology host, DeviceKind kind, List<VisibleGpu> seen) {
    VisibleGpus visible = new VisibleGpus(host, seen);
    Gpu.Vendor vendor = kind == DeviceKind.HIP ? Gpu.Vendor.AMD : Gpu.Vendor.NVIDIA;
    List<Integer> indexes = visible.indexes();
    List<Gpu> gpus = new ArrayList<>();
    for (VisibleGpu gpu : seen) {
      Map<Integer, Interconnect> links = new HashMap<>();
      for (int other = 0; other < seen.size(); other++) {
        if (other != gpus.size()) {
          links.put(indexes.get(other), visible.link(gpu, seen.get(other)));
        }
      }
      CpuSet near = visible.near(gpu);
      gpus.add(
          new Gpu(
              indexes.get(gpus.size()),
              vendor,
              gpu.pci(),
              gpu.uuid(),
              near,
              Topology.NumaNode.holding(host.numaNodes(), near),
              links,
              visible.onBus(gpu).map(Gpu::nicLinks).orElse(Map.of())));
    }
    return host.withGpus(gpus);
  }

  // Partitions share an address and containers may hide the bus; then only the visible count.
  private List<Integer> indexes() {
    List<Integer> onBus =
        seen.stream().flatMap(gpu -> onBus(gpu).stream()).map(Gpu::index).toList();
    if (onBus.stream().distinct().count() == seen.size()) {
      return onBus;
    }
    var byAddress = seen.stream().sorted(Comparator.comparing(VisibleGpu::pci)).toList();
    return seen.stream().map(byAddress::indexOf).toList();
  }

  // The partitions of an MI300 differ in the address's last digit.
  private Optional<Gpu> onBus(VisibleGpu gpu) {
    return at(gpu.pci()).or(() -> at(gpu.pci().replaceFirst("\\d$", "0")));
  }

  private Optional<Gpu> at(String address) {
    return host.gpus().stream().filter(gpu -> gpu.pciAddress().equals(address)).findFirst();
  }

  // Under Slurm NVML's set is cut to the cgroup's, or empty, so the kernel's own comes first.
  private CpuSet near(VisibleGpu gpu) {
    CpuSet kernel = onBus(gpu).map(Gpu::near).orElse(CpuSet.EMPTY);
    CpuSet nvml = CpuSet.of(gpu.nearCpus().stream().mapToInt(cpu -> cpu).toArray());
    return kernel.isEmpty() ? nvml.and(host.cpus()) : kernel;
  }

  private Interconnect link(VisibleGpu from, VisibleGpu to) {
    long direct = from.nvLinks().stream().filter(link -> link.peerPci().equals(to.pci())).count();
    long nvLinks = direct + Math.min(switchLinks(from), switchLinks(to));
    if (nvLinks > 0) {
      return Interconnect.nvLinks((int) nvLinks);
    }
    return onBus(from)
        .flatMap(own -> onBus(to).map(own::linkTo))
        .orElseGet(() ->
            Interconnect.pcie(
                near(from).equals(near(to)) ? Interconnect.Kind.NODE : Interconnect.Kind.SYS));
  }

  private static long switchLinks(VisibleGpu gpu) {
    return gpu.nvLinks().stream().filter(VisibleGpu.NvLink::toSwitch).count();
  }
}
