package ringside.runner.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ringside.plan.HostList;
import ringside.plan.Words;
import ringside.runner.schedule.PlannedLaunch;

/** Builds the line for Open MPI's {@code mpirun}. Pure. */
final class MpirunCommand {
  /** A silent host counts as lost after 25 s, not 8 minutes, and ends its own ranks as soon. */
  private static final Map<String, String> KEEPALIVE =
      Map.of("time", "10", "intvl", "3", "reach", "5");

  private MpirunCommand() {}

  static LauncherCommand of(Path mpirun, HostSlots slots, List<String> usersOwn, Program program) {
    List<String> line = new ArrayList<>(List.of(mpirun.toString(), "--allow-run-as-root"));
    line.addAll(List.of("-n", String.valueOf(slots.processes())));
    line.addAll(mapping(slots, usersOwn.stream().anyMatch(word -> word.matches("--?map-by.*"))));
    if (usersOwn.stream().noneMatch(PlannedLaunch::concernsBinding)) {
      // Left alone, mpirun binds ranks by itself and ignores taskset.
      line.addAll(List.of("--bind-to", "none"));
    }
    line.addAll(usersOwn);
    program.secrets().keySet().forEach(name -> line.addAll(List.of("-x", name)));
    line.addAll(program.words());
    Map<String, String> changes = new LinkedHashMap<>(program.secrets());
    // Beside a default hostfile, --host would only choose among its hosts and their slots.
    HostList.DEFAULT_FILE_VARIABLES.forEach(name -> changes.put(name, Words.UNSET));
    if (slots.allocated()) {
      changes.putAll(SrunCommand.NOT_AS_THE_JOB_ASKED);
    }
    return new LauncherCommand(List.copyOf(line), changes, defaults(slots), slots.onlyHere());
  }

  // By itself mpirun puts its own host first, and in an allocation follows Slurm's counts.
  private static List<String> mapping(HostSlots slots, boolean userMaps) {
    if (userMaps || (slots.inLaunchersOrder() && !slots.allocated())) {
      return List.of("--host", slots.counted());
    }
    if (slots.inLaunchersOrder() && slots.isEven()) {
      String policy = "ppr:" + slots.hosts().getFirst().slots() + ":node:OVERSUBSCRIBE";
      return List.of("--host", slots.counted(), "--map-by", policy);
    }
    return List.of("--host", slots.spelledOut(), "--map-by", "seq:OVERSUBSCRIBE");
  }

  private static Map<String, String> defaults(HostSlots slots) {
    Map<String, String> defaults = new HashMap<>();
    if (slots.allocated()) {
      // More ranks than the job has tasks would make them yield, however many cores they have.
      defaults.put("OMPI_MCA_mpi_yield_when_idle", "0");
    }
    if (slots.hosts().stream()
        .anyMatch(host -> host.address().matches(".*\\.[^.]*[A-Za-z][^.]*"))) {
      // Or ssh would be given the name without its domain.
      defaults.put("OMPI_MCA_orte_keep_fqdn_hostnames", "1");
      defaults.put("PRTE_MCA_prte_keep_fqdn_hostnames", "1");
    }
    if (!slots.onlyHere()) {
      KEEPALIVE.forEach((name, value) -> {
        defaults.put("OMPI_MCA_oob_tcp_keepalive_" + name, value);
        defaults.put("PRTE_MCA_oob_tcp_keepalive_" + name, value);
      });
    }
    return Map.copyOf(defaults);
  }
}
