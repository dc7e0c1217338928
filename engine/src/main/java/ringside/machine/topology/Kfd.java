package ringside.machine.topology;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What AMD's compute driver tells of its GPUs. ROCm SMI reads its links from the same files. */
public final class Kfd {
  private static final long XGMI = 11;

  // One XGMI link of an MI200, for kernels that give no bandwidth.
  private static final long USUAL_MEGABYTES_PER_SECOND = 50_000;

  private final Map<String, Path> nodeByAddress = new HashMap<>();
  private final Map<String, String> addressByNode = new HashMap<>();

  public Kfd(Path sysfs) {
    for (Path node : KernelFiles.list(sysfs.resolve("class/kfd/kfd/topology/nodes"))) {
      Map<String, Long> properties = properties(node);
      if (properties.getOrDefault("simd_count", 0L) > 0) {
        long location = properties.getOrDefault("location_id", 0L);
        String address =
            String.format(
                Locale.ROOT,
                "%04x:%02x:%02x.%d",
                properties.getOrDefault("domain", 0L),
                (location >> 8) & 0xff,
                (location >> 3) & 0x1f,
                location & 7);
        nodeByAddress.put(address, node);
        addressByNode.put(node.getFileName().toString(), address);
      }
    }
  }

  /** None for an address that is no GPU's. */
  public Map<String, Long> propertiesOf(String address) {
    Path node = nodeByAddress.get(address);
    return node == null ? Map.of() : properties(node);
  }

  /** The name that {@code ROCR_VISIBLE_DEVICES} takes, or empty if the GPU has none. */
  String uuid(String address) {
    long id = propertiesOf(address).getOrDefault("unique_id", 0L);
    return id == 0 ? "" : String.format(Locale.ROOT, "GPU-%016x", id);
  }

  /** A GPU's XGMI links, by the other GPU's place in {@code addresses}. */
  Map<Integer, Interconnect> xgmiLinks(String address, List<String> addresses) {
    Map<Integer, Interconnect> links = new HashMap<>();
    Path node = nodeByAddress.get(address);
    if (node == null) {
      return links;
    }
    for (Path folder : KernelFiles.list(node.resolve("io_links"))) {
      Map<String, Long> link = properties(folder);
      int other =
          addresses.indexOf(addressByNode.getOrDefault(String.valueOf(link.get("node_to")), ""));
      if (other >= 0 && link.getOrDefault("type", 0L) == XGMI) {
        long listed = link.getOrDefault("max_bandwidth", 0L);
        links.put(
            other,
            new Interconnect(
                Interconnect.Kind.XGMI, (listed > 0 ? listed : USUAL_MEGABYTES_PER_SECOND) / 1e3));
      }
    }
    return links;
  }

  private static Map<String, Long> properties(Path folder) {
    Map<String, Long> properties = new HashMap<>();
    for (String line : KernelFiles.text(folder.resolve("properties")).lines().toList()) {
      String[] pair = line.split(" ", 2);
      if (pair.length == 2 && pair[1].matches("\\d{1,20}")) {
        properties.put(pair[0], Long.parseUnsignedLong(pair[1]));
      }
    }
    return properties;
  }
}
