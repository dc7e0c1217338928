package ringside.runner.schedule;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import ringside.machine.placement.Assignment;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.Interconnect;
import ringside.machine.topology.Topology;
import ringside.plan.Wiring;

/** Keeps as much of a host's topology as the classes of links need. */
final class Wirings {
  private Wirings() {}

  /** One for each of the host's ranks. */
  static List<Wiring> of(Topology host, List<Assignment> ranks) {
    boolean hasRails = host.gpus().stream().map(gpu -> nic(host, gpu)).distinct().count() > 1;
    return ranks.stream()
        .map(rank ->
            rank.gpu() == Assignment.NONE
                ? Wiring.NONE
                : of(host, host.gpus().get(rank.gpu()), hasRails))
        .toList();
  }

  private static Wiring of(Topology host, Gpu gpu, boolean hasRails) {
    Map<String, String> paths = new TreeMap<>();
    host.gpus().stream()
        .filter(other -> other.index() != gpu.index())
        .forEach(other -> paths.put("" + other.index(), name(gpu.linkTo(other))));
    return new Wiring("" + gpu.index(), hasRails ? nic(host, gpu) : "", paths);
  }

  private static String nic(Topology host, Gpu gpu) {
    return host.nearestNic(gpu).map(Topology.Nic::name).orElse("");
  }

  // Wider bonds share a name, or a GPU that has lost lanes would get a class of its own.
  private static String name(Interconnect link) {
    return switch (link.kind()) {
      case NVLINK -> link.equals(Interconnect.nvLinks(1)) ? "single NVLink" : "NVLink";
      case XGMI -> "xGMI of " + Math.round(link.gigabytesPerSecond()) + " GB/s";
      default -> "PCIe " + link.kind();
    };
  }
}
