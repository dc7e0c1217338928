package ringside.plan;

import static ringside.plan.ValueKinds.arguments;
import static ringside.plan.ValueKinds.choice;
import static ringside.plan.ValueKinds.count;
import static ringside.plan.ValueKinds.flag;
import static ringside.plan.ValueKinds.number;
import static ringside.plan.ValueKinds.share;
import static ringside.plan.ValueKinds.span;
import static ringside.plan.ValueKinds.text;
import static ringside.plan.Word.Scope.EXPERIMENT;
import static ringside.plan.Word.Scope.LAUNCH;
import static ringside.plan.Word.Scope.SERIES;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every word but {@code sizes} and {@code env}, in the order that a sweep nests them. */
public final class Words {
  private static final List<Word<?>> ALL = new ArrayList<>();

  public static final Word<String> DESCRIPTION =
      word("description", "description", EXPERIMENT, "", text());
  public static final Word<Integer> LAUNCHES =
      word("launches", "launches", EXPERIMENT, "1", count("launches", 1, 1_000));
  public static final Word<Duration> TIMEOUT =
      word("timeout", "timeout", EXPERIMENT, "5 min", span());
  public static final Word<BandwidthUnit> UNIT =
      word("unit", "unit", EXPERIMENT, "GBps", BandwidthUnit.words());
  public static final Word<HostFailure> ON_HOST_FAILURE =
      word(
          "onHostFailure",
          "on_host_failure",
          EXPERIMENT,
          null,
          choice("answer to a sick host", HostFailure.values()));
  public static final Word<Double> LINK_RATE =
      word("linkRate", "link_rate", EXPERIMENT, null, BandwidthUnit.rates("linkRate"));
  public static final Word<Duration> DURATION =
      word("duration", "duration", EXPERIMENT, null, span());

  public static final Word<Integer> RANKS =
      work("ranks", "ranks", LAUNCH, null, count("ranks", 1, 65_536));
  public static final Word<Integer> NODES =
      work("nodes", "nodes", LAUNCH, null, count("nodes", 1, 65_536));
  public static final Word<Integer> RANKS_PER_HOST =
      word("ranksPerHost", "ranks_per_host", LAUNCH, null, count("ranksPerHost", 1, 65_536));

  /** The column {@code hosts} holds those that a group ran on. */
  public static final Word<List<Host>> HOSTS =
      word("hosts", "host_list", LAUNCH, null, HostList.words());

  public static final Word<DeviceKind> DEVICE =
      work("device", "device", LAUNCH, "auto", choice("device", DeviceKind.values()));
  public static final Word<MpiBinding> MPI_BINDING =
      word("mpiBinding", "mpi_binding", LAUNCH, "auto", choice("binding", MpiBinding.values()));
  public static final Word<CudaBinding> CUDA_BINDING =
      word("cudaBinding", "cuda_binding", LAUNCH, "auto", choice("binding", CudaBinding.values()));
  public static final Word<AffinityMode> AFFINITY =
      word("affinity", "affinity", LAUNCH, "auto", choice("affinity mode", AffinityMode.values()));
  public static final Word<AffinityScope> AFFINITY_SCOPE =
      word(
          "affinity scope",
          "affinity_scope",
          LAUNCH,
          "near",
          choice("scope", AffinityScope.values()));
  public static final Word<Boolean> AFFINITY_SMT =
      word("affinity smt", "affinity_smt", LAUNCH, "true", flag("smt"));
  public static final Word<GpuChoice> GPUS = word("gpus", "gpus", LAUNCH, "", GpuChoice.words());
  public static final Word<Profile> PROFILE =
      word("profile", "profile", LAUNCH, "none", choice("profile", Profile.values()));
  public static final Word<LauncherKind> LAUNCHER =
      word("launcher", "launcher", LAUNCH, "auto", choice("launcher", LauncherKind.values()));
  public static final Word<List<String>> LAUNCHER_ARGS =
      word("launcherArgs", "launcher_args", LAUNCH, "", arguments());

  public static final Word<BackendKind> BACKEND =
      work("backend", "backend", SERIES, "auto", choice("backend", BackendKind.values()));
  public static final Word<Groups> GROUPS = work("groups", "groups", SERIES, "all", Groups.words());
  public static final Word<Op> OP = work("ops", "op", SERIES, "all_reduce", Op.words());
  public static final Word<DType> DTYPE = work("dtypes", "dtype", SERIES, "float32", DType.words());
  public static final Word<Reduction> REDUCTION =
      work("reductions", "reduction", SERIES, "sum", choice("reduction", Reduction.values()));
  public static final Word<Integer> ROOT =
      work("root", "root", SERIES, "0", count("root", 0, 65_535));
  public static final Word<Boolean> IN_PLACE =
      work("inPlace", "in_place", SERIES, "false", flag("inPlace"));
  public static final Word<Timing> TIMING =
      work("timing", "timing", SERIES, null, choice("timing mode", Timing.values()));
  public static final Word<Boolean> NON_BLOCKING =
      work("nonBlocking", "non_blocking", SERIES, "false", flag("nonBlocking"));
  public static final Word<Boolean> GRAPHS =
      word("graphs", "graphs", SERIES, "false", flag("graphs"));
  public static final Word<Registration> REGISTRATION =
      word(
          "registration",
          "registration",
          SERIES,
          "none",
          choice("registration", Registration.values()));
  public static final Word<Integer> BATCH =
      word("batch", "batch", SERIES, null, count("batch", 1, 10_000));
  public static final Word<Integer> WARMUPS =
      word("warmups", "warmups", SERIES, null, count("warmups", 0, 1_000_000));
  public static final Word<Integer> TRIALS =
      word("trials", "trials", SERIES, null, count("trials", 1, 1_000_000));
  public static final Word<Double> PRECISION =
      word("precision", "precision", SERIES, "0.02", share("precision"));
  public static final Word<Duration> BUDGET = word("budget", "budget", SERIES, "1 s", span());
  public static final Word<Double> MEMORY_FACTOR =
      word("memoryFactor", "memory_factor", SERIES, "0.4", share("memoryFactor"));
  public static final Word<Boolean> VERIFY =
      word("verify", "verify", SERIES, "true", flag("verify"));
  public static final Word<Long> SEED = word("seed", "seed", SERIES, "0", number("seed"));

  public static final Word<String> TRAFFIC =
      work("traffic", "traffic", SERIES, Traffic.EVEN, Traffic.words());

  /** A step's name. In scripts the word takes a block. */
  public static final Word<String> STEP = work("step", "step", SERIES, null, text());

  /** Set by the scheduler: see {@link Step#digest}. */
  public static final Word<String> STEP_DIGEST =
      work("step digest", "step_digest", SERIES, null, text());

  /** The columns of variables are this prefix and the variable's name. They hold for a launch. */
  public static final String ENV_PREFIX = "env.";

  /** Likewise for the name that a script gave a variable's value, which reports show for it. */
  public static final String LABEL_PREFIX = "label.";

  /** The value of a variable that a script removes from the ranks' environment. */
  public static final String UNSET = "(unset)";

  private Words() {}

  public static List<Word<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** The column that may hold the label of a variable's column. */
  public static String labelColumn(String column) {
    return LABEL_PREFIX + column.replaceFirst("^env\\.", "");
  }

  public static Optional<Word<?>> byColumn(String column) {
    return ALL.stream().filter(word -> word.column().equals(column)).findAny();
  }

  private static <T> Word<T> word(
      String name,
      String column,
      Word.Scope scope,
      @Nullable String fallback,
      Word.Values<T> values) {
    return listed(new Word<>(name, column, scope, fallback, values, false));
  }

  /** A word that {@link Word#definesWork defines the work}. */
  private static <T> Word<T> work(
      String name,
      String column,
      Word.Scope scope,
      @Nullable String fallback,
      Word.Values<T> values) {
    return listed(new Word<>(name, column, scope, fallback, values, true));
  }

  private static <T> Word<T> listed(Word<T> word) {
    ALL.add(word);
    return word;
  }
}
