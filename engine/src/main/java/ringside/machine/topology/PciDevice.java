package ringside.machine.topology;

import java.util.List;
import java.util.regex.Pattern;
import ringside.plan.CpuSet;

/**
 * A device's place in the PCI tree.
 *
 * @param bridges from its host bridge down to its own port
 */
record PciDevice(String address, List<String> bridges, CpuSet near) {
  static final Pattern ADDRESS =
      Pattern.compile("\\p{XDigit}{4,}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d");

  // A switch shows as two bridges: its upstream port, and a downstream port for each device.
  Interconnect pathTo(PciDevice other, List<Topology.NumaNode> nodes) {
    int shared = 0;
    while (shared < Math.min(bridges.size(), other.bridges.size())
        && bridges.get(shared).equals(other.bridges.get(shared))) {
      shared++;
    }
    if (shared == 0) {
      boolean oneNode =
          near.equals(other.near) || Topology.NumaNode.holding(nodes, near.or(other.near)) >= 0;
      return Interconnect.pcie(oneNode ? Interconnect.Kind.NODE : Interconnect.Kind.SYS);
    }
    if (shared == 1) {
      return Interconnect.pcie(Interconnect.Kind.PHB);
    }
    int below = Math.max(bridges.size(), other.bridges.size()) - shared;
    return Interconnect.pcie(below <= 1 ? Interconnect.Kind.PIX : Interconnect.Kind.PXB);
  }
}
