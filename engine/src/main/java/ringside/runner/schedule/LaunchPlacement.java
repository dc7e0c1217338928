package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.machine.placement.Affinity;
import ringside.machine.placement.Assignment;
import ringside.machine.placement.Placement;
import ringside.machine.placement.Placer;
import ringside.machine.survey.HostSurvey;
import ringside.plan.AffinityMode;
import ringside.plan.Settings;
import ringside.plan.Wiring;
import ringside.plan.Words;

/** The placements of a launch's hosts, in the order of the layout's nodes. */
record LaunchPlacement(Layout layout, List<GpuShare> gpus, List<Placement> byNode) {
  /** A launch has one mode, so where {@code auto} falls back on one host it does so on all. */
  static LaunchPlacement of(Layout layout, List<GpuShare> gpus, Settings asked) {
    LaunchPlacement own = place(layout, gpus, asked);
    if (own.byNode.stream().allMatch(one -> one.mode() == own.mode())) {
      return own;
    }
    LaunchPlacement alike = place(layout, gpus, asked.with(Words.AFFINITY, AffinityMode.SOCKET));
    return new LaunchPlacement(
        layout,
        gpus,
        IntStream.range(0, own.byNode.size())
            .mapToObj(node ->
                new Placement(
                    alike.mode(),
                    alike.byNode.get(node).assignments(),
                    own.byNode.get(node).warnings()))
            .toList());
  }

  private static LaunchPlacement place(Layout layout, List<GpuShare> gpus, Settings asked) {
    List<Placement> byNode = new ArrayList<>();
    for (int node = 0; node < layout.nodes().size(); node++) {
      HostSurvey host = layout.survey(node);
      Optional<GpuShare> share = gpus.isEmpty() ? Optional.empty() : Optional.of(gpus.get(node));
      try {
        byNode.add(
            Placer.place(
                share.map(GpuShare::topology).orElse(host.topology()),
                host.allowed(),
                layout.ranksOn(node),
                share.map(GpuShare::gpuOfRank).orElse(List.of()),
                Affinity.of(asked)));
      } catch (BadInput fault) {
        throw layout.nodes().size() == 1
            ? fault
            : new BadInput("on " + host.name() + ", " + fault.getMessage());
      }
    }
    return new LaunchPlacement(layout, gpus, byNode);
  }

  AffinityMode mode() {
    return byNode.getFirst().mode();
  }

  /** By world rank. */
  List<Assignment> assignments() {
    return layout.byWorldRank(byNode.stream().map(Placement::assignments).toList());
  }

  /** By world rank. */
  List<Wiring> wirings() {
    return gpus.isEmpty()
        ? Collections.nCopies(layout.ranks(), Wiring.NONE)
        : layout.byWorldRank(
            IntStream.range(0, gpus.size())
                .mapToObj(
                    node -> Wirings.of(gpus.get(node).topology(), byNode.get(node).assignments()))
                .toList());
  }

  /** By world rank. */
  List<String> pciAddresses() {
    return gpus.isEmpty()
        ? List.of()
        : layout.byWorldRank(
            gpus.stream()
                .map(share ->
                    share.gpuOfRank().stream()
                        .map(gpu -> share.platform().gpus().get(gpu).pci())
                        .toList())
                .toList());
  }

  boolean isCrowded() {
    return byNode.stream()
        .map(Placement::assignments)
        .distinct()
        .anyMatch(LaunchPlacement::isCrowded);
  }

  private static boolean isCrowded(List<Assignment> assignments) {
    return assignments.stream()
        .map(Assignment::cpus)
        .distinct()
        .anyMatch(cpus ->
            assignments.stream().filter(one -> cpus.containsAll(one.cpus())).count() > cpus.size());
  }

  List<Warning> warnings() {
    List<Warning> warnings = new ArrayList<>();
    List<Integer> shortOfCores = new ArrayList<>();
    for (int node = 0; node < byNode.size(); node++) {
      if (layout.ranksOn(node) > layout.survey(node).cores()) {
        shortOfCores.add(node);
      } else {
        warnings.addAll(byNode.get(node).warnings());
      }
    }
    if (!shortOfCores.isEmpty()) {
      warnings.addFirst(sharedCores(shortOfCores.getFirst(), shortOfCores.size()));
    }
    return warnings;
  }

  private Warning sharedCores(int node, int hostsAlike) {
    HostSurvey host = layout.survey(node);
    return new Warning(
        "%s ranks share %s on %s%s. With more ranks than cores, times mean little."
            .formatted(
                layout.ranksOn(node),
                host.cores() == 1 ? "1 core" : host.cores() + " cores",
                host.name(),
                hostsAlike == 1 ? "" : ", and " + hostsAlike + " hosts in all are short of cores"),
        "Use at most one rank for each core.");
  }
}
