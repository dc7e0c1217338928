package ringside.machine.topology;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ringside.plan.CpuSet;

/**
 * One host's CPUs, memory and devices. Offline CPUs appear nowhere in it.
 *
 * @param cores each physical core's SMT siblings, ordered by their first CPU; none where the source
 *     names no CPUs
 * @param gpus a GPU's place in this list is the ordinal by which a rank opens it
 * @param assumptions what the source did not say and was assumed, as sentences
 */
public record Topology(
    List<CpuSet> cores,
    List<CpuSet> packages,
    List<NumaNode> numaNodes,
    List<Gpu> gpus,
    List<Nic> nics,
    List<String> assumptions)
    implements Serializable {

  public Topology {
    cores = List.copyOf(cores);
    packages = List.copyOf(packages);
    numaNodes = List.copyOf(numaNodes);
    gpus = List.copyOf(gpus);
    nics = List.copyOf(nics);
    assumptions = List.copyOf(assumptions);
  }

  /** A NUMA node. One that holds only memory has no CPUs. */
  public record NumaNode(int id, CpuSet cpus) implements Serializable {
    /** The id of the node that holds all these CPUs, or -1. */
    public static int holding(List<NumaNode> nodes, CpuSet cpus) {
      for (NumaNode node : nodes) {
        if (!cpus.isEmpty() && node.cpus.containsAll(cpus)) {
          return node.id;
        }
      }
      return -1;
    }
  }

  /**
   * A network adapter.
   *
   * @param name such as {@code mlx5_0}, or {@code eth0} for one without RDMA
   */
  public record Nic(String name, CpuSet near, boolean rdma) implements Serializable {}

  public CpuSet cpus() {
    return CpuSet.union(cores);
  }

  /**
   * The NIC with the shortest path to a GPU, among those with RDMA if there are any. Where GPUs and
   * NICs share a switch or a bridge, as on a DGX A100, the GPUs take them in turn.
   */
  public Optional<Nic> nearestNic(Gpu gpu) {
    Comparator<Nic> nearer =
        Comparator.comparing((Nic nic) -> !nic.rdma).thenComparing(nic -> gpu.linkTo(nic).kind());
    return nics.stream()
        .min(nearer)
        .map(first -> {
          List<Nic> tied = nics.stream().filter(nic -> nearer.compare(nic, first) == 0).toList();
          return switch (gpu.linkTo(first).kind()) {
            case PIX, PXB, PHB -> tied.get(gpu.index() % tied.size());
            default -> first;
          };
        });
  }

  /** The same host as seen by a process that has these GPUs, in this order. */
  public Topology withGpus(List<Gpu> visible) {
    return new Topology(cores, packages, numaNodes, visible, nics, assumptions);
  }
}
