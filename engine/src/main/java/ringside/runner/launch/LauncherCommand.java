package ringside.runner.launch;

import java.util.List;
import java.util.Map;

/**
 * One start of {@code mpirun} or {@code srun}.
 *
 * @param changes to the launcher's own environment; {@link ringside.plan.Words#UNSET} removes one
 * @param defaults for variables that the user has not set
 * @param onlyHere whether all that it starts is on the runner's host
 */
record LauncherCommand(
    List<String> arguments,
    Map<String, String> changes,
    Map<String, String> defaults,
    boolean onlyHere) {}
