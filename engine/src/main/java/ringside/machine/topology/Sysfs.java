package ringside.machine.topology;

import static ringside.machine.topology.KernelFiles.cpus;
import static ringside.machine.topology.KernelFiles.list;
import static ringside.machine.topology.KernelFiles.text;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.CpuSet;

/** Reads a live host's topology from the kernel. It loads no vendor library. */
public final class Sysfs {
  private final Path root;
  private final CpuSet online;

  private Sysfs(Path root) {
    this.root = root;
    CpuSet listed = cpus(root.resolve("devices/system/cpu/online"));
    online =
        listed.isEmpty() ? CpuSet.range(0, Runtime.getRuntime().availableProcessors() - 1) : listed;
  }

  /** This host, with all its GPUs in PCI order, whether or not this process can see them. */
  public static Topology read() {
    return read(Path.of("/sys"));
  }

  static Topology read(Path root) {
    Sysfs sysfs = new Sysfs(root);
    PciTree devices = new PciTree();
    sysfs.addGpus(devices);
    sysfs.addNics(devices, "class/infiniband", true);
    sysfs.addNics(devices, "class/cxi", true);
    sysfs.addNics(devices, "class/net", false);
    List<Topology.NumaNode> nodes = sysfs.numaNodes();
    return new Topology(
        sysfs.groups("thread_siblings_list", CpuSet.EMPTY),
        sysfs.groups("core_siblings_list", sysfs.online),
        nodes,
        devices.gpus(nodes),
        devices.nics(),
        List.of());
  }

  private List<CpuSet> groups(String file, CpuSet whereHidden) {
    List<CpuSet> groups = new ArrayList<>();
    for (CpuSet left = online; !left.isEmpty(); left = left.minus(groups.getLast())) {
      int cpu = left.first();
      CpuSet listed = cpus(root.resolve("devices/system/cpu/cpu" + cpu, "topology", file));
      groups.add((listed.isEmpty() ? whereHidden : listed).or(CpuSet.of(cpu)).and(left));
    }
    return groups;
  }

  private List<Topology.NumaNode> numaNodes() {
    Path folder = root.resolve("devices/system/node");
    List<Topology.NumaNode> nodes = new ArrayList<>();
    for (int id : cpus(folder.resolve("online")).stream().toArray()) {
      nodes.add(
          new Topology.NumaNode(id, cpus(folder.resolve("node" + id, "cpulist")).and(online)));
    }
    return nodes.isEmpty() ? List.of(new Topology.NumaNode(0, online)) : nodes;
  }

  private void addGpus(PciTree devices) {
    List<Path> folders = new ArrayList<>();
    List<String> addresses = new ArrayList<>();
    for (Path folder : list(root.resolve("bus/pci/devices"))) {
      if (gpuVendor(folder).isPresent()) {
        folders.add(folder);
        addresses.add(folder.getFileName().toString());
      }
    }
    if (folders.isEmpty()) {
      return;
    }
    Kfd kfd = new Kfd(root);
    for (int index = 0; index < folders.size(); index++) {
      Path folder = folders.get(index);
      String address = addresses.get(index);
      Map<Integer, Interconnect> xgmi = kfd.xgmiLinks(address, addresses);
      devices.addGpu(
          index,
          pciDevice(folder).orElse(new PciDevice(address, List.of(), CpuSet.EMPTY)),
          gpuVendor(folder).orElseThrow(),
          kfd.uuid(address),
          xgmi);
    }
  }

  private static Optional<Gpu.Vendor> gpuVendor(Path folder) {
    return PciIds.gpuVendor(hex(folder, "class"), hex(folder, "vendor"), hex(folder, "device"));
  }

  private static String hex(Path folder, String file) {
    return text(folder.resolve(file)).replace("0x", "");
  }

  private void addNics(PciTree devices, String kind, boolean rdma) {
    for (Path nic : list(root.resolve(kind))) {
      Optional<PciDevice> device = pciDevice(nic.resolve("device"));
      if (device.isPresent()) {
        devices.addNic(nic.getFileName().toString(), device.get(), rdma);
      }
    }
  }

  // The real path spells out the tree: devices/pci0000:17/0000:17:00.0/0000:18:00.0.
  private Optional<PciDevice> pciDevice(Path link) {
    List<String> chain = new ArrayList<>();
    Path own = null;
    for (Path at = KernelFiles.followed(link); at.getParent() != null; at = at.getParent()) {
      String name = at.getFileName().toString();
      if (PciDevice.ADDRESS.matcher(name).matches()) {
        own = own == null ? at : own;
        chain.addFirst(name);
      } else if (own != null && name.startsWith("pci") && name.contains(":")) {
        chain.addFirst(name);
      }
    }
    if (own == null) {
      return Optional.empty();
    }
    String address = chain.removeLast();
    return Optional.of(
        new PciDevice(address, chain, cpus(own.resolve("local_cpulist")).and(online)));
  }
}
