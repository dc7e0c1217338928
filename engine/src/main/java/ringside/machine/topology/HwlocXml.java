package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import ringside.plan.CpuSet;

/** Reads hwloc's XML, formats 1 to 3. */
final class HwlocXml {
  private final SavedText text;
  private final List<CpuSet> cores = new ArrayList<>();
  private final List<CpuSet> packages = new ArrayList<>();
  private final List<Topology.NumaNode> nodes = new ArrayList<>();
  private final HwlocDevices devices;
  private CpuSet inCores = CpuSet.EMPTY;

  private HwlocXml(SavedText text) {
    this.text = text;
    devices = new HwlocDevices(text);
  }

  static SavedTopology read(SavedText text, XmlElement root) {
    Topology host = new HwlocXml(text).topology(root);
    XmlElement machine = root.children("object").stream().findFirst().orElse(root);
    // With --disallowed, lstopo also lists the CPUs outside its cgroup. 0xf...f is "all".
    String mask = machine.get("allowed_cpuset");
    CpuSet allowed =
        mask.contains("...") ? CpuSet.EMPTY : text.mask(machine.line(), mask).and(host.cpus());
    return new SavedTopology(host, allowed.isEmpty() ? host.cpus() : allowed, List.of());
  }

  private Topology topology(XmlElement root) {
    CpuSet cpus = cpusUnder(root);
    if (!root.tag().equals("topology") || cpus.isEmpty()) {
      throw text.fault(root.line(), "this XML lists no CPUs as hwloc does; use lstopo --of xml");
    }
    visit(root, cpus, !root.get("version").isEmpty());
    cpus.minus(inCores).stream().forEach(cpu -> cores.add(CpuSet.of(cpu)));
    cores.sort(Comparator.comparingInt(CpuSet::first));
    packages.sort(Comparator.comparingInt(CpuSet::first));
    List<Topology.NumaNode> numaNodes = withMemoryOnlyNodes(cpus);
    List<String> assumptions = new ArrayList<>();
    PciTree tree = devices.tree(new HwlocLinks(text, root), assumptions);
    return new Topology(
        cores,
        packages.isEmpty() ? List.of(cpus) : packages,
        numaNodes,
        tree.gpus(numaNodes),
        tree.nics(),
        assumptions);
  }

  // In format 1 a NUMA node holds its CPUs; since then it hangs beside them.
  private void visit(XmlElement parent, CpuSet around, boolean nodesAreLeaves) {
    for (XmlElement object : parent.children("object")) {
      CpuSet cpus = cpusUnder(object);
      switch (object.get("type")) {
        case "Core" -> {
          addUnlessEmpty(cores, cpus.minus(inCores));
          inCores = inCores.or(cpus);
        }
        case "Package", "Socket" -> addUnlessEmpty(packages, cpus);
        case "NUMANode" -> {
          cpus = nodesAreLeaves ? around : cpus;
          nodes.add(new Topology.NumaNode(number(object), cpus));
        }
        case "MemCache" -> cpus = around;
        case "Bridge", "PCIDev", "OSDev" -> {
          devices.add(object, around);
          continue;
        }
        default -> {}
      }
      visit(object, cpus, nodesAreLeaves);
    }
  }

  private static void addUnlessEmpty(List<CpuSet> sets, CpuSet cpus) {
    if (!cpus.isEmpty()) {
      sets.add(cpus);
    }
  }

  private CpuSet cpusUnder(XmlElement object) {
    return object.get("type").equals("PU")
        ? CpuSet.of(number(object))
        : CpuSet.union(object.children("object").stream().map(this::cpusUnder).toList());
  }

  // hwloc shows HBM, CXL and GPU memory with the CPUs near it. Those belong to the smallest node.
  private List<Topology.NumaNode> withMemoryOnlyNodes(CpuSet all) {
    if (nodes.isEmpty()) {
      return List.of(new Topology.NumaNode(0, all));
    }
    nodes.sort(
        Comparator.comparingInt((Topology.NumaNode node) -> node.cpus().size())
            .thenComparingInt(Topology.NumaNode::id));
    List<Topology.NumaNode> owners = new ArrayList<>();
    CpuSet taken = CpuSet.EMPTY;
    for (Topology.NumaNode node : nodes) {
      owners.add(new Topology.NumaNode(node.id(), node.cpus().minus(taken)));
      taken = taken.or(node.cpus());
    }
    owners.sort(Comparator.comparingInt(Topology.NumaNode::id));
    return owners;
  }

  private int number(XmlElement object) {
    String index = object.get("os_index");
    if (!index.matches("\\d{1,5}") || Integer.parseInt(index) >= SavedTopology.MOST_CPUS) {
      throw text.fault(
          object.line(),
          "'%s' is not the os_index of a %s; save the file again with lstopo --of xml"
              .formatted(index, object.get("type")));
    }
    return Integer.parseInt(index);
  }
}
