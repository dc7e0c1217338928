package ringside.runner.launch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ringside.fault.CannotRun;
import ringside.machine.survey.LauncherVariables;
import ringside.plan.BackendKind;
import ringside.plan.DeviceKind;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.runner.schedule.PlannedLaunch;

/** What a machine without Open MPI can still run: one rank on a GPU, started by itself. Pure. */
final class LoneRank {
  private LoneRank() {}

  /** Tells the rank what mpirun would. */
  static LauncherCommand command(Program program) {
    Map<String, String> variables = new HashMap<>(program.secrets());
    variables.putAll(LauncherVariables.OF_A_LONE_RANK);
    return new LauncherCommand(program.words(), variables, Map.of(), true);
  }

  /**
   * Refuses a plan of more ranks, and one of which nothing could be measured. In any other, the
   * series that need MPI become unsupported rows.
   */
  static void admit(List<PlannedLaunch> launches, CannotRun noMpi) {
    if (launches.stream()
        .allMatch(one -> one.job().settings().get(Words.DEVICE) == DeviceKind.HOST)) {
      throw noMpi;
    }
    for (PlannedLaunch launch : launches) {
      if (launch.job().ranks() > 1) {
        throw new CannotRun(
            "experiment '%s' has %s ranks, which need MPI: %s Or run on one GPU, with ranks 1."
                .formatted(launch.job().experiment(), launch.job().ranks(), noMpi.getMessage()),
            noMpi);
      }
    }
    if (launches.stream()
        .flatMap(launch -> launch.job().tasks().stream())
        .allMatch(series -> needsMpi(series.settings()))) {
      throw new CannotRun(
          "every series uses backend mpi, which needs MPI: %s Or use backend nccl, or the copies."
              .formatted(noMpi.getMessage()),
          noMpi);
    }
  }

  private static boolean needsMpi(Settings series) {
    return !series.get(Words.OP).has(Op.Trait.COPIES)
        && series.get(Words.BACKEND) == BackendKind.MPI;
  }
}
