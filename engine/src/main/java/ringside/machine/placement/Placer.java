package ringside.machine.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.machine.topology.Gpu;
import ringside.machine.topology.Topology;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;
import ringside.plan.Names;

/** Decides which CPUs each rank of one host gets. Pure, so a DGX can be planned on a laptop. */
public final class Placer {
  private Placer() {}

  /**
   * Places a host's ranks.
   *
   * @param gpus each local rank's place in {@code host.gpus()}; empty for ranks without GPUs
   * @throws BadInput if a named unique mode cannot be met
   */
  public static Placement place(
      Topology host, CpuSet allowed, int ranks, List<Integer> gpus, Affinity affinity) {
    if (host.cores().isEmpty()) {
      return withoutCpus(host, gpus);
    }
    CpuSet usable = allowed.and(host.cpus());
    if (usable.isEmpty()) {
      throw new BadInput(
          "none of the allowed CPUs (%s) is online; choose among %s"
              .formatted(allowed, host.cpus()));
    }
    List<Gpu> rankGpus = gpus.stream().map(host.gpus()::get).toList();
    NearCpus near =
        gpus.isEmpty()
            ? NearCpus.ofNumaNodes(host, usable, ranks, affinity.wholePackage())
            : NearCpus.ofGpus(host, usable, rankGpus, affinity.wholePackage());
    List<CpuSet> cores = coresWithin(host, usable);
    UniqueCores unique = new UniqueCores(cores, near.byRank(), near.own());
    List<Warning> warnings = new ArrayList<>();
    AffinityMode mode = modeThatCanBeMet(affinity.mode(), unique, warnings);
    if (mode != AffinityMode.NONE) {
      warnings.addAll(near.warnings());
    }
    List<CpuSet> cpus =
        switch (mode) {
          case NONE -> Collections.nCopies(ranks, usable);
          case SOCKET -> near.byRank();
          case SINGLE -> near.own().stream().map(own -> CpuSet.of(own.first())).toList();
          case SINGLE_UNIQUE -> unique.singles();
          case SOCKET_UNIQUE_INTERLEAVED -> unique.shares(true);
          case AUTO, SOCKET_UNIQUE_CONTINUOUS -> unique.shares(false);
        };
    List<Assignment> assignments = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      CpuSet own =
          affinity.smt() || mode == AffinityMode.NONE
              ? cpus.get(rank)
              : withoutSiblings(cpus.get(rank), cores);
      assignments.add(
          new Assignment(
              gpus.isEmpty() ? Assignment.NONE : gpus.get(rank),
              own,
              gpus.isEmpty() || mode == AffinityMode.NONE
                  ? Topology.NumaNode.holding(host.numaNodes(), own)
                  : localNode(host, own, rankGpus.get(rank))));
    }
    return new Placement(mode, List.copyOf(assignments), List.copyOf(warnings));
  }

  // All unique modes need one core for each rank, so the next weaker one that can be met is socket.
  private static AffinityMode modeThatCanBeMet(
      AffinityMode asked, UniqueCores unique, List<Warning> warnings) {
    if (unique.shortage().isEmpty()) {
      return asked == AffinityMode.AUTO ? AffinityMode.SOCKET_UNIQUE_CONTINUOUS : asked;
    }
    String shortage = unique.shortage().get();
    return switch (asked) {
      case NONE, SOCKET, SINGLE -> asked;
      case AUTO -> {
        warnings.add(
            new Warning(
                "Affinity auto fell back to socket, so ranks share cores: " + shortage + ".",
                "Use fewer ranks on the host, or allow more CPUs."));
        yield AffinityMode.SOCKET;
      }
      case SINGLE_UNIQUE, SOCKET_UNIQUE_INTERLEAVED, SOCKET_UNIQUE_CONTINUOUS ->
          throw new BadInput(
              "affinity %s needs a core for each rank, but %s; use fewer ranks, allow more CPUs, or choose auto"
                  .formatted(Names.of(asked), shortage));
    };
  }

  private static List<CpuSet> coresWithin(Topology host, CpuSet cpus) {
    return host.cores().stream().filter(cpus::intersects).map(cpus::and).toList();
  }

  private static CpuSet withoutSiblings(CpuSet cpus, List<CpuSet> cores) {
    return CpuSet.of(
        cores.stream().filter(cpus::intersects).mapToInt(core -> core.and(cpus).first()).toArray());
  }

  // CPUs that span several nodes take the GPU's node, if that is one of them.
  private static int localNode(Topology host, CpuSet cpus, Gpu gpu) {
    if (gpu.near().isEmpty() && gpu.numa() >= 0) {
      return gpu.numa();
    }
    int node = Topology.NumaNode.holding(host.numaNodes(), cpus);
    return node >= 0 ? node : Topology.NumaNode.holding(host.numaNodes(), cpus.and(gpu.near()));
  }

  private static Placement withoutCpus(Topology host, List<Integer> gpus) {
    return new Placement(
        AffinityMode.NONE,
        gpus.stream()
            .map(gpu -> new Assignment(gpu, CpuSet.EMPTY, host.gpus().get(gpu).numa()))
            .toList(),
        List.of(
            new Warning(
                "The topology names no CPUs, so only GPUs are placed.",
                "For CPUs too, save the machine with lstopo machine.xml.")));
  }
}
