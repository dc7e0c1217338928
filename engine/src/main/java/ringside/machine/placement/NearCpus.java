package ringside.machine.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import ringside.fault.Warning;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.Topology;
import ringside.plan.CpuSet;

/**
 * The CPUs that each rank may choose from: local to it and allowed, and never none.
 *
 * @param byRank by local rank
 * @param own the part of each that the rank takes first: its GPU's, where the scope is wider
 */
record NearCpus(List<CpuSet> byRank, List<CpuSet> own, List<Warning> warnings) {
  static NearCpus ofGpus(Topology host, CpuSet allowed, List<Gpu> gpus, boolean wholePackage) {
    List<CpuSet> byRank = new ArrayList<>();
    List<CpuSet> own = new ArrayList<>();
    Set<Integer> unknown = new TreeSet<>();
    Set<Integer> forbidden = new TreeSet<>();
    for (Gpu gpu : gpus) {
      CpuSet near = (wholePackage ? widened(host, gpu.near()) : gpu.near()).and(allowed);
      if (near.isEmpty()) {
        (gpu.near().isEmpty() ? unknown : forbidden).add(gpu.index());
      }
      byRank.add(near.isEmpty() ? allowed : near);
      own.add(gpu.near().intersects(allowed) ? gpu.near().and(allowed) : byRank.getLast());
    }
    List<Warning> warnings = new ArrayList<>();
    if (!unknown.isEmpty()) {
      warnings.add(
          new Warning(
              "Which CPUs are near %s is not known, so all allowed CPUs (%s) count as near."
                  .formatted(named(unknown), allowed),
              "Check that the machine shows its NUMA layout, with lstopo."));
    }
    if (!forbidden.isEmpty()) {
      warnings.add(
          new Warning(
              "No CPU near %s is allowed, so the allowed CPUs (%s) are kept."
                  .formatted(named(forbidden), allowed),
              "Ask for CPUs beside the GPUs (in Slurm, --gres-flags=enforce-binding)."));
    }
    return new NearCpus(byRank, own, warnings);
  }

  /** Spreads consecutive ranks over the NUMA nodes, in proportion to their allowed cores. */
  static NearCpus ofNumaNodes(Topology host, CpuSet allowed, int ranks, boolean wholePackage) {
    List<CpuSet> nodes = new ArrayList<>();
    CpuSet left = allowed;
    for (Topology.NumaNode node : host.numaNodes()) {
      if (node.cpus().intersects(left)) {
        nodes.add(node.cpus().and(left));
        left = left.minus(node.cpus());
      }
    }
    if (!left.isEmpty()) {
      nodes.add(left);
    }
    long[] cores = new long[nodes.size()];
    for (int node = 0; node < cores.length; node++) {
      cores[node] = host.cores().stream().filter(nodes.get(node)::intersects).count();
    }
    int[] held = new int[nodes.size()];
    for (int rank = 0; rank < ranks; rank++) {
      int emptiest = 0;
      for (int node = 1; node < held.length; node++) {
        if (held[node] * cores[emptiest] < held[emptiest] * cores[node]) {
          emptiest = node;
        }
      }
      held[emptiest]++;
    }
    List<CpuSet> byRank = new ArrayList<>();
    for (int node = 0; node < held.length; node++) {
      CpuSet near = wholePackage ? widened(host, nodes.get(node)).and(allowed) : nodes.get(node);
      byRank.addAll(Collections.nCopies(held[node], near));
    }
    return new NearCpus(byRank, byRank, List.of());
  }

  private static CpuSet widened(Topology host, CpuSet near) {
    return near.or(CpuSet.union(host.packages().stream().filter(near::intersects).toList()));
  }

  private static String named(Set<Integer> gpus) {
    return (gpus.size() == 1 ? "GPU " : "GPUs ")
        + String.join(", ", gpus.stream().map(String::valueOf).toList());
  }
}
