package ringside.runner.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import ringside.machine.placement.Zentorch;
import ringside.machine.survey.RankArchive;
import ringside.plan.BackendKind;
import ringside.plan.MpiBinding;
import ringside.plan.Profile;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.Words;
import ringside.runner.schedule.Layout;
import ringside.runner.schedule.PlannedLaunch;
import ringside.wire.Job;
import ringside.wire.RankArguments;

/** The command and variables of a launch's ranks, whichever launcher starts them. */
final class RankProgram {
  /** By name, so that the runner loads none of a rank's classes. */
  private static final String RANK_MAIN = "ringside.rank.RankMain";

  /** UCX and PSM take over SIGSEGV, which the JVM needs for null checks. */
  static final Map<String, String> KEEP_SIGNALS =
      Map.of("UCX_ERROR_SIGNALS", "", "IPATH_NO_BACKTRACE", "1", "HFI_NO_BACKTRACE", "1");

  private RankProgram() {}

  /** {@code inherited} are the runner's variables that would not reach the ranks by themselves. */
  static Program of(PlannedLaunch launch, OpenMpi mpi, RankJvm jvm, Map<String, String> inherited) {
    Map<String, String> variables = new LinkedHashMap<>(inherited);
    variables.putAll(new TreeMap<>(KEEP_SIGNALS));
    if (launch.crowded()) {
      variables.put("OMPI_MCA_mpi_yield_when_idle", "1");
    }
    variables.putAll(variables(launch));
    List<String> options = new ArrayList<>(archiveOptions(launch));
    List<Path> moreClasses = new ArrayList<>();
    if (launch.job().settings().get(Words.MPI_BINDING) == MpiBinding.OFFICIAL) {
      moreClasses.add(mpi.requireMpiJar());
      options.add("-Djava.library.path=" + mpi.libmpi().getParent());
    }
    List<String> command = jvm.command(moreClasses, options);
    command.add(RANK_MAIN);
    command.addAll(arguments(launch, mpi.libmpi().toString(), mpi.version()).toCommandLine());
    return new Program(variables, command);
  }

  static Program withoutMpi(PlannedLaunch launch, RankJvm jvm) {
    List<String> command = jvm.command(List.of(), archiveOptions(launch));
    command.add(RANK_MAIN);
    command.addAll(arguments(launch, RankArguments.NO_MPI, RankArguments.NO_MPI).toCommandLine());
    Map<String, String> variables = new LinkedHashMap<>(new TreeMap<>(KEEP_SIGNALS));
    variables.putAll(variables(launch));
    return new Program(variables, command);
  }

  private static List<String> archiveOptions(PlannedLaunch launch) {
    return RankArchive.options(
        launch.layout().nodes().stream().map(Layout.Node::survey).toList(), launch.job().ranks());
  }

  /** Those that the script sets, and those that its steps need. */
  static Map<String, String> variables(PlannedLaunch launch) {
    Map<String, String> variables = new LinkedHashMap<>(launch.profileVariables());
    if (hasConcurrentNcclCalls(launch.job())) {
      variables.put(
          Step.LAUNCH_ORDER_VARIABLE,
          System.getenv().getOrDefault(Step.LAUNCH_ORDER_VARIABLE, "1"));
    }
    variables.putAll(launch.job().settings().variables());
    return variables;
  }

  private static boolean hasConcurrentNcclCalls(Job job) {
    return job.tasks().stream()
        .anyMatch(task ->
            task instanceof Series series
                && series.settings().get(Words.BACKEND) == BackendKind.NCCL
                && series.hasConcurrentCollectives());
  }

  static RankArguments arguments(PlannedLaunch launch, String libmpi, String mpiVersion) {
    Settings settings = launch.job().settings();
    return new RankArguments(
        libmpi,
        mpiVersion,
        settings.get(Words.MPI_BINDING),
        settings.get(Words.AFFINITY),
        settings.get(Words.DEVICE),
        settings.get(Words.CUDA_BINDING),
        cpuVariables(settings),
        launch.assignments());
  }

  // A script's env wins over its profile.
  private static List<String> cpuVariables(Settings settings) {
    return Zentorch.CPU_VARIABLES.stream()
        .filter(_ -> settings.get(Words.PROFILE) == Profile.ZENTORCH)
        .filter(name -> !settings.variables().containsKey(name))
        .toList();
  }
}
