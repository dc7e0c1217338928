package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import ringside.plan.CpuSet;

/**
 * Reads NCCL's topology XML: what cloud vendors publish for {@code NCCL_TOPO_FILE}, and the fuller
 * file that {@code NCCL_TOPO_DUMP_FILE} writes.
 */
final class NcclXml {
  private static final String SWITCH_CLASS = "0x068000";
  private static final String INFINIBAND_CLASS = "0x0207";

  /** {@code gpu} is the element inside {@code pci}, which only a dump has. */
  private record ListedGpu(PciDevice device, Gpu.Vendor vendor, Optional<XmlElement> gpu) {
    String number() {
      return gpu.map(element -> element.get("dev")).orElse("");
    }

    List<XmlElement> links() {
      return gpu.stream()
          .flatMap(element -> element.children().stream())
          .filter(link -> link.tag().matches("nvlink|xgmi"))
          .toList();
    }
  }

  private final SavedText text;
  private final PciTree tree = new PciTree();
  private final List<ListedGpu> gpus = new ArrayList<>();
  private final List<String> assumptions = new ArrayList<>();

  private NcclXml(SavedText text) {
    this.text = text;
  }

  static Topology read(SavedText text, XmlElement root) {
    return new NcclXml(text).topology(root);
  }

  private Topology topology(XmlElement root) {
    List<CpuSet> sockets = new ArrayList<>();
    List<Topology.NumaNode> nodes = new ArrayList<>();
    for (XmlElement cpu : ofFirstHost(root.children("cpu"))) {
      CpuSet near = text.mask(cpu.line(), cpu.get("affinity"));
      sockets.add(near);
      if (cpu.get("numaid").matches("\\d{1,4}")) {
        nodes.add(new Topology.NumaNode(Integer.parseInt(cpu.get("numaid")), near));
      }
      addBelow(cpu, new PciDevice("", List.of("cpu " + sockets.size()), near));
    }
    AssumedCpus cpus = AssumedCpus.around("NCCL's XML", sockets, true);
    if (gpus.isEmpty() && cpus.cores().isEmpty()) {
      throw text.fault(
          root.line(),
          "this XML gives neither a CPU's affinity nor a GPU's class; have NCCL write all of it with NCCL_TOPO_DUMP_FILE");
    }
    assumptions.addAll(cpus.assumptions());
    if (cpus.packages().size() > 1 && sockets.containsAll(cpus.packages())) {
      assumptions.add("NCCL's XML does not give CPU packages. Each NUMA node was taken for one.");
    }
    linkGpus();
    return new Topology(
        cpus.cores(), cpus.packages(), nodes, tree.gpus(nodes), tree.nics(), assumptions);
  }

  // Hosts that NVLink joins are dumped into one file.
  private List<XmlElement> ofFirstHost(List<XmlElement> cpus) {
    List<XmlElement> first =
        cpus.stream()
            .filter(cpu -> cpu.get("host_hash").equals(cpus.getFirst().get("host_hash")))
            .toList();
    if (first.size() < cpus.size()) {
      assumptions.add("The file holds several hosts, and only the first was read.");
    }
    return first;
  }

  private void addBelow(XmlElement parent, PciDevice place) {
    for (XmlElement pci : parent.children("pci")) {
      // One element stands for a switch and its ports, which the kernel shows as bridges of their
      // own.
      List<String> bridges = new ArrayList<>(place.bridges());
      if (parent.tag().equals("pci")) {
        bridges.addAll(List.of("switch " + place.address(), "port " + pci.get("busid")));
      }
      PciDevice device =
          new PciDevice(pci.get("busid").toLowerCase(Locale.ROOT), bridges, place.near());
      addGpu(pci, device);
      if (pci.get("class").startsWith("0x02") && pci.children("nic").isEmpty()) {
        tree.addNic(device.address(), device, true);
      }
      addBelow(pci, device);
      text.requireFewDevices(pci.line(), gpus.size());
    }
    for (XmlElement nic : parent.children("nic")) {
      for (XmlElement net : nic.children("net")) {
        boolean rdma =
            net.get("gdr").equals("1") || parent.get("class").startsWith(INFINIBAND_CLASS);
        tree.addNic(net.get("name"), place, rdma);
      }
    }
    text.requireFewDevices(parent.line(), tree.nicCount());
  }

  private void addGpu(XmlElement pci, PciDevice device) {
    Optional<XmlElement> gpu = pci.children("gpu").stream().findFirst();
    String kind = pci.get("class").replace("0x", "");
    boolean amd =
        pci.get("vendor").endsWith(PciIds.AMD)
            || kind.startsWith("12")
            || gpu.filter(element -> !element.get("gcn").isEmpty()).isPresent();
    PciIds.gpuVendor(gpu.isPresent() ? "03" : kind, amd ? PciIds.AMD : PciIds.NVIDIA, "")
        .ifPresent(vendor -> gpus.add(new ListedGpu(device, vendor, gpu)));
  }

  private void linkGpus() {
    gpus.sort(Comparator.comparing(gpu -> gpu.device.address()));
    boolean numbered =
        gpus.stream()
                .map(ListedGpu::number)
                .filter(dev -> dev.matches("0|[1-9]\\d{0,3}"))
                .distinct()
                .count()
            == gpus.size();
    if (!numbered) {
      assumptions.add(PciTree.PCI_ORDER);
    }
    Map<Integer, ListedGpu> byIndex = new TreeMap<>();
    gpus.forEach(
        gpu -> byIndex.put(numbered ? Integer.parseInt(gpu.number()) : byIndex.size(), gpu));
    Map<Integer, Map<String, Integer>> counts = new HashMap<>();
    byIndex.forEach((index, gpu) -> counts.put(index, linkCounts(gpu)));
    boolean anyDirect = false;
    for (int index : byIndex.keySet()) {
      ListedGpu gpu = Objects.requireNonNull(byIndex.get(index));
      Map<String, Integer> own = counts.getOrDefault(index, Map.of());
      Map<Integer, Interconnect> direct = new HashMap<>();
      byIndex.forEach((otherIndex, other) -> {
        int switched =
            Math.min(
                own.getOrDefault(SWITCH_CLASS, 0),
                counts.getOrDefault(otherIndex, Map.of()).getOrDefault(SWITCH_CLASS, 0));
        int count = Math.max(switched, own.getOrDefault(other.device.address(), 0));
        if (count > 0 && otherIndex != index) {
          direct.put(
              otherIndex,
              gpu.vendor == Gpu.Vendor.AMD
                  ? Interconnect.xgmiLinks(count)
                  : Interconnect.nvLinks(count));
        }
      });
      anyDirect |= !direct.isEmpty();
      tree.addGpu(index, gpu.device, gpu.vendor, "", direct);
    }
    if (gpus.size() > 1 && !anyDirect) {
      assumptions.add(PciTree.ONLY_PCIE);
    }
  }

  /** By the address of the other end. A host's NVSwitches form one fabric, and count as one end. */
  private Map<String, Integer> linkCounts(ListedGpu gpu) {
    Map<String, Integer> counts = new HashMap<>();
    for (XmlElement link : gpu.links()) {
      if (!link.get("count").matches("\\d{1,3}")) {
        throw text.fault(
            link.line(),
            "'%.20s' is not a count of links; mend it, or save the file again"
                .formatted(link.get("count")));
      }
      counts.merge(
          link.get("tclass").equals(SWITCH_CLASS)
              ? SWITCH_CLASS
              : link.get("target").toLowerCase(Locale.ROOT),
          Integer.valueOf(link.get("count")),
          Integer::sum);
    }
    return counts;
  }
}
