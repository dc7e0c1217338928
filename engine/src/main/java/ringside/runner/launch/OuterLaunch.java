package ringside.runner.launch;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.machine.placement.Execve;
import ringside.machine.survey.LauncherVariables;
import ringside.machine.survey.ThisHost;
import ringside.plan.LauncherKind;
import ringside.wire.JoinRequest;

/** A launcher that the user put before {@code java -jar}, whose processes become the ranks. */
public final class OuterLaunch {
  private static final String JOINED_MAIN = "ringside.rank.JoinedMain";
  static final String START_WITHOUT =
      "start java without the launcher, and Ringside starts the ranks itself";

  private OuterLaunch() {}

  /** Which one started this process. */
  static Optional<LauncherKind> in(Map<String, String> environment) {
    LauncherVariables variables = new LauncherVariables(environment);
    Optional<LauncherKind> launcher = findMpiLauncher(variables);
    Optional<String> sizeVariable = variables.findForeignSizeVariable(launcher.isPresent());
    if (sizeVariable.isPresent()) {
      String name = sizeVariable.get();
      throw new BadInput(
          "%s=%s: this process is a worker of a launcher such as torchrun, and each worker would run a job of its own. Use Open MPI's mpirun or srun --mpi=pmix, or %s. If only this process runs Ringside, unset %s."
              .formatted(name, environment.get(name), START_WITHOUT, name));
    }
    return launcher;
  }

  /** For a command that starts many launches, and so cannot use ranks that already run. */
  public static void requireNoLauncher(String command) {
    if (in(System.getenv()).isPresent()) {
      throw new BadInput(
          "under a launcher, each process would run its own "
              + command
              + "; "
              + START_WITHOUT
              + ".");
    }
  }

  private static Optional<LauncherKind> findMpiLauncher(LauncherVariables told) {
    if (told.underMpirun()) {
      return Optional.of(LauncherKind.MPIRUN);
    }
    if (told.underSrun(ThisHost::givesThisProcessATerminal)) {
      if (!told.hasPmix()) {
        throw new BadInput(
            "without PMIx, each of srun's tasks would run alone. Pass srun --mpi=pmix, or "
                + START_WITHOUT
                + ".");
      }
      return Optional.of(LauncherKind.SRUN);
    }
    if (told.underPmi()) {
      throw new BadInput(
          "this launcher is not Open MPI's, so each process would run alone. Use Open MPI's mpirun, or "
              + START_WITHOUT
              + ".");
    }
    return Optional.empty();
  }

  /** Under a launcher this process becomes a rank, and rank 0 runs the jar with these arguments. */
  public static void joinIfAny(List<String> arguments) {
    if (System.getProperty(JoinRequest.SOCKET) != null || in(System.getenv()).isEmpty()) {
      return;
    }
    OpenMpi mpi = OpenMpi.find(System.getenv());
    List<String> command = RankJvm.current().command(List.of(), List.of());
    command.addAll(List.of(JOINED_MAIN, mpi.libmpi().toString(), mpi.version()));
    command.addAll(asTyped(arguments, System.getProperty("user.dir")));
    command.replaceAll(
        word -> new String(word.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
    int errno = Execve.become(command, RankProgram.KEEP_SIGNALS, 0);
    throw new CannotRun(
        "cannot start %s (%s). Check that Java."
            .formatted(command.getFirst(), Execve.describe(errno)));
  }

  /**
   * mpirun 4 takes what follows the first argument with "cp" in it for Java's class path, and
   * extends it.
   */
  static List<String> asTyped(List<String> arguments, String folder) {
    return arguments.stream()
        .map(word -> word.replaceFirst("^" + Pattern.quote(folder) + ":([^:]*/mpi\\.jar:)?", ""))
        .toList();
  }
}
