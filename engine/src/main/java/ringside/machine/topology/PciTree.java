package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers a host's GPUs and NICs, and works out the path between each two. */
final class PciTree {
  static final String PCI_ORDER = "The file does not number its GPUs, so PCI order was assumed.";
  static final String ONLY_PCIE =
      "The file lists no NVLink or XGMI links, so only PCIe was assumed.";

  private record FoundGpu(
      PciDevice device, Gpu.Vendor vendor, String uuid, Map<Integer, Interconnect> direct) {}

  private final Map<Integer, FoundGpu> gpus = new TreeMap<>();
  private final Map<Topology.Nic, PciDevice> nics = new LinkedHashMap<>();

  /** {@code direct} holds its NVLinks or XGMI links, by the other GPU's index. */
  void addGpu(
      int index,
      PciDevice device,
      Gpu.Vendor vendor,
      String uuid,
      Map<Integer, Interconnect> direct) {
    gpus.put(index, new FoundGpu(device, vendor, uuid, direct));
  }

  void addNic(String name, PciDevice device, boolean rdma) {
    nics.put(new Topology.Nic(name, device.near(), rdma), device);
  }

  int nicCount() {
    return nics.size();
  }

  List<Gpu> gpus(List<Topology.NumaNode> nodes) {
    List<Topology.Nic> listed = nics();
    List<Gpu> linked = new ArrayList<>();
    for (Map.Entry<Integer, FoundGpu> entry : gpus.entrySet()) {
      FoundGpu gpu = entry.getValue();
      PciDevice device = gpu.device;
      Map<Integer, Interconnect> links = new HashMap<>();
      gpus.forEach((index, other) -> links.put(index, device.pathTo(other.device, nodes)));
      links.putAll(gpu.direct);
      links.remove(entry.getKey());
      Map<String, Interconnect> nicLinks = new HashMap<>();
      for (Topology.Nic nic : listed) {
        nicLinks.put(nic.name(), device.pathTo(nics.getOrDefault(nic, device), nodes));
      }
      linked.add(
          new Gpu(
              entry.getKey(),
              gpu.vendor,
              device.address(),
              gpu.uuid,
              device.near(),
              Topology.NumaNode.holding(nodes, device.near()),
              links,
              nicLinks));
    }
    return linked;
  }

  /** An RDMA adapter also shows as a plain interface; it is listed once, by its RDMA name. */
  List<Topology.Nic> nics() {
    List<String> withRdma = new ArrayList<>();
    nics.forEach((nic, device) -> {
      if (nic.rdma()) {
        withRdma.add(device.address());
      }
    });
    return nics.entrySet().stream()
        .filter(nic -> nic.getKey().rdma() || !withRdma.contains(nic.getValue().address()))
        .map(Map.Entry::getKey)
        .sorted(Comparator.comparing(Topology.Nic::name))
        .toList();
  }
}
