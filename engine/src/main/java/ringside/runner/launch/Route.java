package ringside.runner.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import ringside.plan.Host;
import ringside.plan.LauncherKind;
import ringside.plan.Settings;
import ringside.plan.Words;

/** How one launch reaches its hosts: the launcher, and the script's arguments for it. */
record Route(HostPool pool, LauncherKind launcher, Settings settings, Supplier<OpenMpi> mpi) {
  /** Options, each with a value, that place or bind ranks. */
  private static final Pattern PLACES =
      Pattern.compile(
          "--?(map-by|rank-by|bind-to|cpu-set|cpu-list|rankfile|cpu-bind|distribution|m|cpus-per-task|c|gpus-per-task|gpu-bind|tres-per-task|tres-bind)(=.*)?");

  /** What srun inherits from a job that asked for GPUs by task. */
  private static final List<String> NARROW_GPUS =
      List.of("SLURM_GPUS_PER_TASK", "SLURM_GPU_BIND", "SLURM_TRES_PER_TASK", "SLURM_TRES_BIND");

  /** {@code hosts} have a slot for each rank. */
  LauncherCommand forRanks(List<Host> hosts, Program program) {
    return command(hosts, settings.get(Words.LAUNCHER_ARGS), program);
  }

  /** The script's arguments may be what lets a host be reached, but this process is no rank. */
  LauncherCommand forOneOnEach(List<Host> hosts, Program program) {
    List<String> kept = new ArrayList<>();
    for (var words = settings.get(Words.LAUNCHER_ARGS).iterator(); words.hasNext(); ) {
      String word = words.next();
      if (!PLACES.matcher(word).matches()) {
        kept.add(word);
      } else if (!word.contains("=") && words.hasNext()) {
        words.next();
      }
    }
    LauncherCommand one =
        command(hosts.stream().map(host -> new Host(host.address(), 1)).toList(), kept, program);
    Map<String, String> changes = new HashMap<>(one.changes());
    NARROW_GPUS.forEach(name -> changes.put(name, Words.UNSET));
    return new LauncherCommand(one.arguments(), changes, one.defaults(), one.onlyHere());
  }

  Map<String, String> inherited(List<Host> hosts) {
    return pool.inherited(pool.slots(hosts, launcher));
  }

  private LauncherCommand command(List<Host> hosts, List<String> usersOwn, Program program) {
    HostSlots slots = pool.slots(hosts, launcher);
    return launcher == LauncherKind.SRUN
        ? SrunCommand.of(slots, usersOwn, program)
        : MpirunCommand.of(mpi.get().mpirun(), slots, usersOwn, program);
  }
}
