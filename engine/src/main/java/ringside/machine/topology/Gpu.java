package ringside.machine.topology;

import java.io.Serializable;
import java.util.Map;
import ringside.plan.CpuSet;

/**
 * A GPU and its paths to the host's other devices.
 *
 * @param index its number in {@code nvidia-smi} or {@code rocm-smi}, whichever GPUs are visible
 * @param pciAddress such as {@code 0000:3b:00.0}; empty where the source does not give it
 * @param uuid such as {@code GPU-04732404-…}; empty where the source does not give it
 * @param near the CPUs local to it; empty where the source does not give them
 * @param numa its NUMA node, or -1 where it has no single one
 * @param links by the other GPU's {@code index}
 * @param nicLinks by the NIC's name
 */
public record Gpu(
    int index,
    Vendor vendor,
    String pciAddress,
    String uuid,
    CpuSet near,
    int numa,
    Map<Integer, Interconnect> links,
    Map<String, Interconnect> nicLinks)
    implements Serializable {

  /** Who made it, which decides the variables that select it. */
  public enum Vendor {
    NVIDIA,
    AMD
  }

  public Gpu {
    links = Map.copyOf(links);
    nicLinks = Map.copyOf(nicLinks);
  }

  public Interconnect linkTo(Topology.Nic nic) {
    return nicLinks.getOrDefault(nic.name(), Interconnect.pcie(Interconnect.Kind.SYS));
  }

  /** The path to another GPU. One that the source leaves out counts as the worst. */
  public Interconnect linkTo(Gpu other) {
    return links.getOrDefault(other.index, Interconnect.pcie(Interconnect.Kind.SYS));
  }
}
