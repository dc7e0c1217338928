package ringside.cli.commands;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.machine.placement.Affinity;
import ringside.machine.placement.Assignment;
import ringside.machine.placement.GpuVariables;
import ringside.machine.placement.Placement;
import ringside.machine.placement.Placer;
import ringside.machine.placement.RankGpus;
import ringside.machine.placement.Zentorch;
import ringside.machine.survey.LauncherVariables;
import ringside.machine.survey.LauncherVariables.LocalRank;
import ringside.machine.topology.Topology;
import ringside.plan.CpuSet;
import ringside.plan.GpuChoice;
import ringside.plan.Names;
import ringside.plan.Words;
import ringside.run.Secrets;

/** What {@code exec} changes before the command starts, and its account of that. */
final class ExecPlan {
  private final Map<String, String> overrides;
  private final Map<String, String> environment;
  private final Map<String, String> changes = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private Optional<Assignment> pinned = Optional.empty();

  ExecPlan(Map<String, String> inherited, Map<String, String> overrides) {
    this.overrides = overrides;
    environment = new HashMap<>(inherited);
    environment.putAll(overrides);
  }

  /** Leaves the command only the best GPUs, and returns the host as the command will see it. */
  Topology chooseGpus(Topology host, int count) {
    List<Integer> best = RankGpus.choose(host.gpus(), new GpuChoice.Best(), count);
    Optional<String> given = GpuVariables.NAMES.stream().filter(overrides::containsKey).findFirst();
    if (given.isPresent()) {
      notes.add("GPUs are left as " + given.get() + " gives them");
      return host;
    }
    changes.putAll(new GpuVariables(environment).selecting(host.gpus(), best));
    return host.withGpus(best.stream().map(host.gpus()::get).toList());
  }

  /** A command's own count may be of processes that need no GPU, so it is no error if too high. */
  Topology chooseGpusIfEnough(Topology host, int count) {
    if (count <= host.gpus().size()) {
      return chooseGpus(host, count);
    }
    notes.add(
        "GPUs are left alone: the command counts %s, and %s are visible"
            .formatted(count, host.gpus().size()));
    return host;
  }

  /** {@code ranksIfUntold} stands in where the launcher does not give the host's count. */
  void pin(Topology host, CpuSet allowed, Affinity affinity, Optional<Integer> ranksIfUntold) {
    Optional<LocalRank> launched = new LauncherVariables(environment).innermost();
    if (launched.isEmpty()) {
      warn(
          new Warning(
              "No launcher has set a local rank, so nothing is pinned.",
              "Put exec after torchrun --no-python, mpirun or srun."));
      return;
    }
    int rank = launched.get().rank();
    int ranks =
        launched
            .get()
            .size()
            .or(() -> ranksIfUntold)
            .or(() -> Optional.of(host.gpus().size()).filter(gpus -> gpus > 0))
            .orElseThrow(() ->
                new BadInput("the number of ranks on this host is unknown; set LOCAL_WORLD_SIZE"));
    if (rank >= ranks) {
      throw new BadInput(
          "local rank %s is not among %s local ranks; set LOCAL_WORLD_SIZE".formatted(rank, ranks));
    }
    List<Integer> gpus = RankGpus.choose(host.gpus(), new GpuChoice.ByLocalRank(), ranks);
    Placement placement = Placer.place(host, allowed, ranks, gpus, affinity);
    placement.warnings().forEach(this::warn);
    if (!host.cores().isEmpty()) {
      Assignment own = placement.assignments().get(rank);
      pinned = Optional.of(own);
      notes.add(
          "local rank %s of %s: CPUs %s%s (%s)"
              .formatted(
                  rank,
                  ranks,
                  own.cpus(),
                  own.numa() == Assignment.NONE ? "" : ", memory on NUMA node " + own.numa(),
                  Names.of(placement.mode())));
    }
  }

  /** {@code allowed} holds where the command is not pinned. */
  void addZentorch(CpuSet allowed) {
    changes.putAll(Zentorch.cpuVariables(pinned.map(Assignment::cpus).orElse(allowed)));
    Zentorch profile = Zentorch.here(environment);
    changes.putAll(profile.commonVariables());
    profile.warning(overrides).ifPresent(this::warn);
  }

  Optional<Assignment> pinned() {
    return pinned;
  }

  Map<String, String> changes() {
    Map<String, String> all = new LinkedHashMap<>(changes);
    all.putAll(overrides);
    return all;
  }

  List<String> log() {
    List<String> lines = new ArrayList<>(notes);
    changes()
        .forEach((name, value) ->
            lines.add(
                value.equals(Words.UNSET)
                    ? "unset " + name
                    : name + "=" + Secrets.shown(name, value)));
    return lines.isEmpty() ? List.of("nothing to set") : lines;
  }

  private void warn(Warning warning) {
    notes.add("warning: " + warning.text());
  }
}
