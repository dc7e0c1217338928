package ringside.machine.survey;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;

/** What mpirun, srun and torchrun tell the processes that they start. */
public record LauncherVariables(Map<String, String> environment) {
  private static final String RANK = "OMPI_COMM_WORLD_RANK";
  private static final String SIZE = "OMPI_COMM_WORLD_SIZE";
  private static final String LOCAL_RANK = "OMPI_COMM_WORLD_LOCAL_RANK";
  private static final String LOCAL_SIZE = "OMPI_COMM_WORLD_LOCAL_SIZE";
  private static final String STEP_SIZE = "SLURM_STEP_NUM_TASKS";

  /** torchrun, DeepSpeed and Kubeflow; Horovod; mpirun_rsh; Flux; jsrun; Cray PALS. */
  private static final Map<String, String> SIZE_BY_RANK_VARIABLE =
      Map.of(
          "RANK", "WORLD_SIZE",
          "HOROVOD_RANK", "HOROVOD_SIZE",
          "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE",
          "FLUX_TASK_RANK", "FLUX_JOB_SIZE",
          "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE",
          "PALS_RANKID", "PALS_LOCAL_SIZE");

  /** What mpirun would tell the only rank. */
  public static final Map<String, String> OF_A_LONE_RANK =
      Map.of(RANK, "0", SIZE, "1", LOCAL_RANK, "0", LOCAL_SIZE, "1");

  /**
   * A process's place among those on its host.
   *
   * @param size empty where the launcher does not tell
   */
  public record LocalRank(int rank, Optional<Integer> size) {}

  public boolean underMpirun() {
    return environment.containsKey(RANK);
  }

  /**
   * One task of Slurm's, or its terminal, is only a place to run. A step that is started from that
   * terminal inherits its variable, but has no terminal of its own.
   */
  public boolean underSrun(BooleanSupplier hasTerminal) {
    return isMany(STEP_SIZE)
        && !(environment.containsKey("SLURM_PTY_PORT") && hasTerminal.getAsBoolean());
  }

  public boolean hasPmix() {
    return environment.containsKey("PMIX_RANK");
  }

  /** As under MPICH's launcher. */
  public boolean underPmi() {
    return isMany("PMI_SIZE");
  }

  /**
   * The size variable of a launcher that started this process as one of several, and whose
   * processes cannot become MPI ranks. An MPI job's own wrapper may export PyTorch's variables.
   */
  public Optional<String> findForeignSizeVariable(boolean isMpiRank) {
    if (isMpiRank) {
      return Optional.of("LOCAL_WORLD_SIZE")
          .filter(name -> environment.containsKey("TORCHELASTIC_RUN_ID") && isMany(name));
    }
    return SIZE_BY_RANK_VARIABLE.entrySet().stream()
        .filter(entry -> environment.containsKey(entry.getKey()))
        .map(Map.Entry::getValue)
        .filter(name -> environment.getOrDefault(name, "").strip().matches("[2-9]|[1-9]\\d+"))
        .sorted()
        .findFirst();
  }

  public int worldRank() {
    return required(isSlurmTask() ? "SLURM_PROCID" : RANK);
  }

  public int worldSize() {
    return required(isSlurmTask() ? STEP_SIZE : SIZE);
  }

  /** Among the MPI ranks on this host. */
  public int localRank() {
    return required(isSlurmTask() ? "SLURM_LOCALID" : LOCAL_RANK);
  }

  public int localSize() {
    return isSlurmTask()
        ? slurmLocalSize().orElseThrow(() -> unset("SLURM_STEP_TASKS_PER_NODE"))
        : required(LOCAL_SIZE);
  }

  /** The innermost launcher decides: torchrun runs under mpirun, and both under Slurm. */
  public Optional<LocalRank> innermost() {
    return local("LOCAL_RANK", "LOCAL_WORLD_SIZE")
        .or(() -> local(LOCAL_RANK, LOCAL_SIZE))
        .or(() -> number("SLURM_LOCALID").map(rank -> new LocalRank(rank, slurmLocalSize())));
  }

  // DeepSpeed says LOCAL_SIZE.
  private Optional<LocalRank> local(String rank, String size) {
    return number(rank).map(at -> new LocalRank(at, number(size).or(() -> number("LOCAL_SIZE"))));
  }

  // Under mpirun in an allocation, Slurm's variables describe mpirun's daemons.
  private boolean isSlurmTask() {
    return !underMpirun() && environment.containsKey("SLURM_STEP_ID");
  }

  private Optional<Integer> slurmLocalSize() {
    List<Integer> byNode =
        Slurm.counts(
            environment.getOrDefault(
                "SLURM_STEP_TASKS_PER_NODE", environment.getOrDefault("SLURM_TASKS_PER_NODE", "")));
    int node = number("SLURM_NODEID").orElse(0);
    return node < byNode.size() ? Optional.of(byNode.get(node)) : number("SLURM_NTASKS_PER_NODE");
  }

  private boolean isMany(String name) {
    return !environment.getOrDefault(name, "1").equals("1");
  }

  private int required(String name) {
    return number(name).orElseThrow(() -> unset(name));
  }

  private static CannotRun unset(String name) {
    return new CannotRun(name + " is not set. Start ranks through Open MPI's mpirun, or srun.");
  }

  private Optional<Integer> number(String name) {
    String value = environment.getOrDefault(name, "").strip();
    // PyTorch scripts use -1 for "not distributed".
    if (value.isEmpty() || value.equals("-1")) {
      return Optional.empty();
    }
    if (!value.matches("\\d{1,5}")) {
      throw new BadInput(name + " is '" + value + "'; set it to a whole number, or unset it");
    }
    return Optional.of(Integer.valueOf(value));
  }
}
