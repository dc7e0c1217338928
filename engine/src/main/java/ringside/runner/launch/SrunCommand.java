package ringside.runner.launch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ringside.plan.Words;

/** Builds the line for Slurm's {@code srun}. Pure. */
final class SrunCommand {
  /**
   * srun, also the one inside mpirun, reads the job's options from these. It would pass on no
   * variable, ask all of the job's GPUs of fewer hosts, or refuse our count of tasks.
   */
  static final Map<String, String> NOT_AS_THE_JOB_ASKED =
      Map.of(
          "SLURM_EXPORT_ENV",
          "ALL",
          "SLURM_GPUS",
          Words.UNSET,
          "SLURM_NTASKS_PER_GPU",
          Words.UNSET);

  private SrunCommand() {}

  static LauncherCommand of(HostSlots slots, List<String> usersOwn, Program program) {
    List<String> line =
        new ArrayList<>(
            List.of(
                "srun",
                "--mpi=pmix",
                "--ntasks=" + slots.processes(),
                // Each rank may use all that the job holds on its host, and pins itself within
                // that.
                "--whole",
                "--cpu-bind=none",
                // The runner may itself be a step of the job, and the job may count fewer tasks.
                "--overlap",
                "--overcommit",
                "--kill-on-bad-exit=1",
                "--input=0",
                "--export=ALL"));
    Map<String, String> changes = new LinkedHashMap<>(program.secrets());
    changes.putAll(NOT_AS_THE_JOB_ASKED);
    if (slots.inLaunchersOrder() && slots.isEven()) {
      line.add("--nodes=" + slots.hosts().size());
      line.add("--ntasks-per-node=" + slots.hosts().getFirst().slots());
      line.addAll(List.of("--distribution=block", "--nodelist=" + slots.named()));
    } else {
      line.addAll(List.of("--distribution=arbitrary", "--nodelist=" + slots.spelledOut()));
      changes.put("SLURM_NTASKS_PER_NODE", Words.UNSET);
    }
    // The last of two like options holds, so the user's come last.
    line.addAll(usersOwn);
    line.addAll(program.words());
    return new LauncherCommand(List.copyOf(line), changes, Map.of(), slots.onlyHere());
  }
}
