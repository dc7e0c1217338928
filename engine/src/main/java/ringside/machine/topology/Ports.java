package ringside.machine.topology;

import static ringside.machine.topology.KernelFiles.list;
import static ringside.machine.topology.KernelFiles.text;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.run.Port;
import ringside.run.Port.Medium;

/** Reads how fast and how wide a host's NICs and GPUs are connected. */
public final class Ports {
  private static final Pattern FIGURE = Pattern.compile("^\\d+(\\.\\d+)?");

  private final List<Port> ports = new ArrayList<>();

  private Ports() {}

  /** {@code root} is that of sysfs. What the kernel does not tell is left out. */
  public static List<Port> read(Path root, Topology host, List<VisibleGpu> visible) {
    Ports found = new Ports();
    list(root.resolve("class/infiniband")).forEach(found::addRdma);
    list(root.resolve("class/net")).forEach(found::addEthernet);
    for (Gpu gpu : host.gpus()) {
      found.addGpuSlot(root.resolve("bus/pci/devices").resolve(gpu.pciAddress()));
      host.gpus().forEach(other -> found.addXgmi(gpu, other));
    }
    visible.forEach(found::addNvLinks);
    visible.forEach(found::addC2c);
    return List.copyOf(found.ports);
  }

  private void addRdma(Path nic) {
    List<Path> all = list(nic.resolve("ports"));
    List<String> rates =
        all.stream()
            .filter(port -> text(port.resolve("state")).endsWith("ACTIVE"))
            .map(port -> text(port.resolve("rate")))
            .toList();
    if (!all.isEmpty()) {
      double gigabits = rates.stream().mapToDouble(Ports::figure).sum();
      addNic(
          nic, Medium.RDMA, gigabits / 8, rates.isEmpty() ? "down" : String.join(" and ", rates));
    }
  }

  // A virtual interface has no device, and makes its speed up.
  private void addEthernet(Path nic) {
    double megabits = figure(text(nic.resolve("speed")));
    if (megabits > 0
        && Files.exists(nic.resolve("device"))
        && !Files.exists(nic.resolve("device/infiniband"))) {
      // Slingshot does RDMA through its cxi device, and has no entry under infiniband.
      Medium medium = Files.exists(nic.resolve("device/cxi")) ? Medium.RDMA : Medium.ETHERNET;
      addNic(nic, medium, megabits / 8000, Math.round(megabits) + " Mb/s");
    }
  }

  // An idle GPU lowers its link's speed, so what counts is the most that both ends can do.
  private void addGpuSlot(Path gpu) {
    double own = figure(text(gpu.resolve("max_link_speed")));
    double bridge = figure(text(KernelFiles.followed(gpu).resolveSibling("max_link_speed")));
    addSlot(gpu, gpu, bridge > 0 ? Math.min(own, bridge) : own);
  }

  private void addSlot(Path named, Path device, double gigatransfers) {
    long lanes = Math.round(figure(text(device.resolve("current_link_width"))));
    if (gigatransfers > 0 && lanes > 0) {
      ports.add(Port.ofPcie(String.valueOf(named.getFileName()), gigatransfers, lanes));
    }
  }

  private void addXgmi(Gpu gpu, Gpu other) {
    Interconnect link = gpu.linkTo(other);
    if (link.kind() == Interconnect.Kind.XGMI) {
      ports.add(
          new Port(
              gpu.pciAddress(),
              Medium.GPU_LINK,
              other.pciAddress(),
              link.gigabytesPerSecond(),
              "xGMI"));
    }
  }

  // The switch's port is listed even without links, so that a GPU which lost them all shows.
  private void addNvLinks(VisibleGpu gpu) {
    Map<String, List<VisibleGpu.NvLink>> byPeer = new TreeMap<>(Map.of("", new ArrayList<>()));
    for (VisibleGpu.NvLink link : gpu.nvLinks()) {
      byPeer
          .computeIfAbsent(link.toSwitch() ? "" : link.peerPci(), _ -> new ArrayList<>())
          .add(link);
    }
    byPeer.forEach((peer, links) -> {
      double rateGBps =
          links.stream()
                  .mapToDouble(link ->
                      link.megabytesPerSecond() > 0 ? link.megabytesPerSecond() : Double.NaN)
                  .sum()
              / 1000;
      String domain = peer.isEmpty() && !gpu.nvLinkDomain().isEmpty() ? gpu.nvLinkDomain() : null;
      ports.add(
          new Port(
              gpu.pci(), Medium.GPU_LINK, peer, rateGBps, links.size() + " NVLinks", domain, null));
    });
  }

  private void addC2c(VisibleGpu gpu) {
    if (gpu.c2cMegabytesPerSecond() > 0) {
      ports.add(
          new Port(
              gpu.pci(),
              Medium.GPU_LINK,
              Port.CPU_PEER,
              gpu.c2cMegabytesPerSecond() / 1000.0,
              "C2C"));
    }
  }

  // An SR-IOV virtual function reports the whole rate of its physical function, and no PCIe link.
  private void addNic(Path nic, Medium medium, double rateGBps, String state) {
    boolean isVirtual = Files.exists(nic.resolve("device/physfn"));
    Path function = nic.resolve(isVirtual ? "device/physfn" : "device");
    String physicalFunction =
        isVirtual || Files.exists(function.resolve("virtfn0"))
            ? String.valueOf(KernelFiles.followed(function).getFileName())
            : null;
    ports.add(
        new Port(
            String.valueOf(nic.getFileName()),
            medium,
            "",
            rateGBps,
            state,
            null,
            physicalFunction));
    addSlot(nic, function, figure(text(function.resolve("current_link_speed"))));
  }

  /** The number that the text starts with, or 0. */
  private static double figure(String text) {
    Matcher number = FIGURE.matcher(text);
    return number.find() ? Double.parseDouble(number.group()) : 0;
  }
}
