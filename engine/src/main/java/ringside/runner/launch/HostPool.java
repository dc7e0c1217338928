package ringside.runner.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.machine.placement.GpuVariables;
import ringside.machine.survey.Slurm;
import ringside.machine.survey.TuningVariables;
import ringside.plan.Host;
import ringside.plan.HostList;
import ringside.plan.LauncherKind;
import ringside.plan.Settings;
import ringside.plan.Words;

/** The hosts within the runner's reach: a script's, Slurm's, or just its own. Pure. */
final class HostPool {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1");

  private final Map<String, String> environment;
  private final String thisHost;
  private final List<Host> allocation;

  HostPool(Map<String, String> environment, String thisHost) {
    this.environment = environment;
    this.thisHost = thisHost;
    this.allocation = Slurm.allocation(environment);
  }

  List<Host> hosts(Settings asked) {
    Optional<List<Host>> named = asked.find(Words.HOSTS);
    if (allocation.isEmpty()) {
      return named.orElse(List.of(Host.LOCAL));
    }
    return named.map(hosts -> hosts.stream().map(this::allocated).toList()).orElse(allocation);
  }

  List<Warning> warnings(Settings asked) {
    List<Warning> warnings = new ArrayList<>();
    if (asked.find(Words.HOSTS).isEmpty()
        && allocation.isEmpty()
        && HostList.defaultFile(environment).isPresent()) {
      warnings.add(
          new Warning(
              "Open MPI has a default hostfile, as in an MPIJob, but the script names no hosts, so it measures this host alone.",
              "To measure that file's hosts, write: hostfile auto"));
    }
    if (environment.containsKey("SLURM_JOB_NODELIST_HET_GROUP_1")) {
      warnings.add(
          new Warning(
              "This Slurm job is heterogeneous, and only its first component's hosts are used.",
              "Ask for all the hosts in one component."));
    }
    return warnings;
  }

  private Host allocated(Host named) {
    Host held =
        allocation.stream()
            .filter(host -> named.isNamed(host.address()) || (isHere(named) && isHere(host)))
            .findFirst()
            .orElseThrow(() ->
                new BadInput(
                    "host %s is not in this Slurm allocation (%.200s); leave out hosts, or ask Slurm for it"
                        .formatted(named.address(), HostList.text(allocation))));
    return named.slots() == Host.UNSTATED ? held : new Host(held.address(), named.slots());
  }

  LauncherKind launcher(Settings asked) {
    LauncherKind kind = asked.get(Words.LAUNCHER);
    if (kind == LauncherKind.SRUN && allocation.isEmpty()) {
      throw new BadInput(
          "launcher srun needs a Slurm allocation; run this under sbatch or salloc, or use launcher mpirun");
    }
    // Many sites' Slurm lacks PMIx, but mpirun works in every allocation.
    return kind == LauncherKind.AUTO ? LauncherKind.MPIRUN : kind;
  }

  boolean isAllocated() {
    return !allocation.isEmpty();
  }

  boolean isHere(Host host) {
    return LOOPBACK.contains(host.address().toLowerCase(Locale.ROOT))
        || host.isNamed(thisHost)
        || host.address().equals(environment.get("SLURMD_NODENAME"));
  }

  /** {@code hosts} have a slot for each process. */
  HostSlots slots(List<Host> hosts, LauncherKind launcher) {
    List<String> addresses = hosts.stream().map(Host::address).toList();
    boolean inSlurmsOrder =
        allocation.isEmpty()
            || allocation.stream()
                .map(Host::address)
                .filter(Set.copyOf(addresses)::contains)
                .toList()
                .equals(addresses);
    boolean ownHostFirst =
        launcher == LauncherKind.SRUN || hosts.stream().skip(1).noneMatch(this::isHere);
    return new HostSlots(
        hosts,
        inSlurmsOrder && ownHostFirst,
        !allocation.isEmpty(),
        launcher == LauncherKind.MPIRUN && hosts.stream().allMatch(this::isHere));
  }

  /**
   * The runner's variables that ranks need and ssh would drop. Slurm passes on all by itself, and
   * sets the visible GPUs anew for each host.
   */
  Map<String, String> inherited(HostSlots slots) {
    Map<String, String> variables = new TreeMap<>();
    if (!slots.onlyHere() && !slots.allocated()) {
      environment.forEach((name, value) -> {
        if (TuningVariables.include(name) && !GpuVariables.namesByUuid(name, value)) {
          variables.put(name, value);
        }
      });
    }
    return variables;
  }
}
