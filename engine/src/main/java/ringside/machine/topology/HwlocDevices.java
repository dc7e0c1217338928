package ringside.machine.topology;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.plan.CpuSet;

/** The GPUs and NICs among hwloc's I/O objects. */
final class HwlocDevices {
  private static final Pattern GPU_NAME = Pattern.compile("(nvml|rsmi)(\\d{1,4})");
  private static final Pattern PCI_TYPE = Pattern.compile("(\\w{4}) \\[(\\w{4}):(\\w{4})");
  private static final Pattern NIC_PCI_TYPE = Pattern.compile("(02..|0c06) .*");
  private static final String SLINGSHOT = "[17db:";

  private record HwlocDevice(XmlElement object, PciDevice device, Gpu.Vendor vendor) {}

  private final SavedText text;
  private final PciTree tree = new PciTree();
  private final Map<Integer, HwlocDevice> numbered = new TreeMap<>();
  private final List<HwlocDevice> unnumbered = new ArrayList<>();

  HwlocDevices(SavedText text) {
    this.text = text;
  }

  /** Adds an I/O object that hangs from these CPUs, and all below it. */
  void add(XmlElement object, CpuSet near) {
    add(object, new PciDevice("", List.of(), near), "");
  }

  private void add(XmlElement object, PciDevice parent, String parentType) {
    PciDevice device = parent;
    switch (object.get("type")) {
      case "Bridge" -> {
        List<String> bridges = new ArrayList<>(parent.bridges());
        bridges.add(object.get("bridge_pci") + object.get("pci_busid"));
        device = new PciDevice("", bridges, parent.near());
      }
      case "PCIDev" -> {
        device = new PciDevice(object.get("pci_busid"), parent.bridges(), parent.near());
        Matcher ids = PCI_TYPE.matcher(object.get("pci_type"));
        if (ids.lookingAt()) {
          PciDevice own = device;
          PciIds.gpuVendor(ids.group(1), ids.group(2), ids.group(3))
              .ifPresent(vendor -> unnumbered.add(new HwlocDevice(object, own, vendor)));
        }
      }
      default -> addOsDevice(object, device, parentType);
    }
    text.requireFewDevices(
        object.line(), Math.max(tree.nicCount(), Math.max(numbered.size(), unnumbered.size())));
    for (XmlElement child : object.children("object")) {
      add(child, device, object.get("pci_type"));
    }
  }

  private void addOsDevice(XmlElement object, PciDevice device, String pciType) {
    Matcher gpu = GPU_NAME.matcher(object.get("name"));
    if (gpu.matches()) {
      numbered.put(
          Integer.valueOf(gpu.group(2)),
          new HwlocDevice(object, device, vendor(gpu.group(1).equals("nvml"))));
    } else if (NIC_PCI_TYPE.matcher(pciType).matches() && object.get("type").equals("OSDev")) {
      boolean rdma = info(object, "NodeGUID").isPresent() || pciType.contains(SLINGSHOT);
      tree.addNic(object.get("name"), device, rdma);
    }
  }

  PciTree tree(HwlocLinks links, List<String> assumptions) {
    if (numbered.isEmpty() && !unnumbered.isEmpty()) {
      if (unnumbered.stream().anyMatch(gpu -> gpu.vendor == Gpu.Vendor.NVIDIA)
          && unnumbered.removeIf(HwlocDevices::isAmdDisplay)) {
        assumptions.add("AMD's display adapter beside the NVIDIA GPUs was left out.");
      }
      unnumbered.sort(Comparator.comparing(gpu -> gpu.device.address()));
      unnumbered.forEach(gpu -> numbered.put(numbered.size(), gpu));
      assumptions.add(PciTree.PCI_ORDER);
    }
    if (numbered.size() > 1 && links.isEmpty()) {
      assumptions.add(PciTree.ONLY_PCIE);
    }
    numbered.forEach((index, gpu) -> {
      Map<Integer, Interconnect> direct = new HashMap<>();
      numbered.forEach((otherIndex, other) ->
          links
              .between(gpu.object.get("gp_index"), other.object.get("gp_index"))
              .ifPresent(link -> direct.put(otherIndex, link)));
      String uuid =
          info(gpu.object, "NVIDIAUUID")
              .or(() -> info(gpu.object, "AMDUUID").map(id -> "GPU-" + id))
              .orElse("");
      tree.addGpu(index, gpu.device, gpu.vendor, uuid, direct);
    });
    return tree;
  }

  private static boolean isAmdDisplay(HwlocDevice gpu) {
    return gpu.vendor == Gpu.Vendor.AMD && gpu.object.get("pci_type").startsWith("0300");
  }

  private static Gpu.Vendor vendor(boolean nvidia) {
    return nvidia ? Gpu.Vendor.NVIDIA : Gpu.Vendor.AMD;
  }

  private static Optional<String> info(XmlElement object, String name) {
    return object.children("info").stream()
        .filter(info -> info.get("name").equals(name))
        .map(info -> info.get("value"))
        .findFirst();
  }
}
