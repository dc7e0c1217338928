package ringside.runner.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import ringside.fault.BadInput;
import ringside.plan.BackendKind;
import ringside.plan.Bytes;
import ringside.plan.DeviceKind;
import ringside.plan.Experiment;
import ringside.plan.Groups;
import ringside.plan.MpiBinding;
import ringside.plan.Op;
import ringside.plan.Op.Trait;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Sizes;
import ringside.plan.Step;
import ringside.plan.Task;
import ringside.plan.Timing;
import ringside.plan.Traffic;
import ringside.plan.TrafficMatrix;
import ringside.plan.Word;
import ringside.plan.Words;

/** Expands the words that vary within one launch into its series. */
final class SeriesPlanner {
  private static final Sizes HOST_SIZES =
      new Sizes(List.of(Sizes.Ladder.doubling(8, 64 * Bytes.MIB)));
  private static final Sizes GPU_SIZES = new Sizes(List.of(Sizes.Ladder.doubling(8, Sizes.MAX)));
  private static final long LARGEST_GPU_SIZE = 8 * Bytes.GIB;

  /**
   * One-way traffic can leave Open MPI's shared-memory rings misaligned, which slows later small
   * calls by up to 1.6 times. So MPI's rooted ops run last in their launch.
   */
  static final Comparator<Task> ROOTED_OPS_LAST =
      Comparator.comparing(task ->
          task instanceof Series series
              && series.settings().get(Words.OP).has(Trait.ROOTED)
              && series.settings().get(Words.BACKEND) == BackendKind.MPI);

  private SeriesPlanner() {}

  /** Finds what is wrong for any machine, by planning the given rank counts on a single host. */
  static void validate(Experiment experiment) {
    LinkPlanner.validate(experiment);
    StepPlanner.validate(experiment);
    if (experiment.values(Words.OP).contains(Op.STEP)) {
      throw new BadInput("ops names single ops; write a step as: step('name') { ... }");
    }
    Spread.rankCounts(experiment).forEach(ranks -> validateGroups(experiment, ranks));
    Sizes sizes = experiment.sizes();
    if (sizes != null
        && experiment.steps().isEmpty()
        && !sizes.reachesMax()
        && experiment.values(Words.OP).stream().noneMatch(op -> op.has(Trait.NO_DATA))
        && experiment.values(Words.DTYPE).stream()
            .allMatch(dtype -> dtype.bytes() > sizes.expand(0).getLast())) {
      throw nothingToMeasure();
    }
  }

  static void validateGroups(Experiment experiment, int ranks) {
    boolean rooted = experiment.values(Words.OP).stream().anyMatch(op -> op.has(Trait.ROOTED));
    for (Groups groups : experiment.values(Words.GROUPS)) {
      // On one host, groups across hosts would have one rank each.
      int largest =
          groups.fitsAnyCount()
              ? ranks
              : groups.members(Collections.nCopies(ranks, "")).getFirst().size();
      if (rooted) {
        experiment.values(Words.ROOT).forEach(root -> requireRoot(root, largest));
      }
    }
  }

  static BadInput nothingToMeasure() {
    return new BadInput("every size is less than one element for each rank; choose larger sizes");
  }

  static List<Series> series(
      Experiment experiment, Settings launch, List<String> hostOfRank, Memory memory) {
    List<Series> series = new ArrayList<>();
    if (experiment.measuresOps()) {
      series.addAll(ofOps(experiment, launch, hostOfRank, memory));
    }
    series.addAll(
        StepPlanner.series(
            experiment, launch, hostOfRank, asked -> resolved(asked, memory.gpus())));
    series.sort(ROOTED_OPS_LAST);
    return series;
  }

  private static List<Series> ofOps(
      Experiment experiment, Settings launch, List<String> hostOfRank, Memory memory) {
    List<Settings> distinct =
        experiment.sweep(Word.Scope.SERIES, launch).stream()
            .map(asked -> resolved(asked, memory.gpus()))
            .map(SeriesPlanner::withoutIdleWords)
            .distinct()
            .toList();
    List<Series> series = new ArrayList<>();
    for (Settings settings : distinct) {
      List<List<Integer>> groups = groups(settings, hostOfRank);
      long fits = max(settings, memory.largestSize(settings.get(Words.MEMORY_FACTOR), distinct));
      long max =
          fits
              / Math.max(
                  1, Math.ceilDiv(Traffic.bufferBytes(fits, settings, groups), Math.max(1, fits)));
      List<TrafficMatrix> matrix =
          TrafficMatrix.askedBy(settings, experiment.matrices()).stream().toList();
      List<Long> rounded =
          matrix.isEmpty()
              ? Series.rounded(sizes(experiment, settings, max), settings, groups)
              : List.of(matrix.getFirst().sizeBytes(groups));
      if (!rounded.isEmpty()) {
        series.add(new Series(settings, rounded, groups, null, matrix));
      }
    }
    return series;
  }

  private static List<Long> sizes(Experiment experiment, Settings settings, long max) {
    Sizes asked = experiment.sizes();
    if (asked != null) {
      return asked.expand(max);
    }
    return settings.get(Words.DEVICE) == DeviceKind.HOST
        ? HOST_SIZES.expand(max)
        : GPU_SIZES.expand(Math.min(max, LARGEST_GPU_SIZE));
  }

  private static Settings resolved(Settings asked, List<GpuShare> gpus) {
    Timing usual = gpus.isEmpty() ? Timing.ISOLATED : Timing.PIPELINED;
    Settings settings = asked.with(Words.TIMING, asked.find(Words.TIMING).orElse(usual));
    if (gpus.isEmpty() && !asked.get(Words.GRAPHS)) {
      settings = settings.without(Words.GRAPHS);
    }
    if (asked.get(Words.OP).has(Trait.COPIES)) {
      return settings.without(Words.BACKEND).without(Words.IN_PLACE).without(Words.NON_BLOCKING);
    }
    BackendKind backend = asked.get(Words.BACKEND);
    return settings.with(
        Words.BACKEND,
        gpus.stream()
            .map(share -> share.backend(asked))
            .reduce((one, other) -> one == other ? one : BackendKind.MPI)
            .orElse(backend == BackendKind.AUTO ? BackendKind.MPI : backend));
  }

  // Otherwise a sweep over reductions would time the same broadcast once for each.
  private static Settings withoutIdleWords(Settings all) {
    Op op = all.get(Words.OP);
    Settings settings = withoutIdleTiming(all);
    for (Word<?> option : Step.OPTIONS) {
      settings = op.takes(option) ? settings : settings.without(option);
    }
    return op.has(Trait.NO_DATA) ? settings.without(Words.IN_PLACE) : settings;
  }

  static Settings withoutIdleTiming(Settings all) {
    Settings settings = all.get(Words.TIMING) == Timing.PIPELINED ? all : all.without(Words.BATCH);
    return all.get(Words.BACKEND) == BackendKind.NCCL
        ? settings
        : settings.without(Words.REGISTRATION);
  }

  static List<List<Integer>> groups(Settings settings, List<String> hostOfRank) {
    List<List<Integer>> groups = settings.get(Words.GROUPS).members(hostOfRank);
    groups.forEach(group -> requireRoot(settings.get(Words.ROOT), group.size()));
    return settings.get(Words.OP).has(Trait.ROUND_TRIP)
        ? groups.stream()
            .map(group -> List.copyOf(group.subList(0, Math.min(2, group.size()))))
            .toList()
        : groups;
  }

  private static void requireRoot(int root, int groupSize) {
    if (root >= groupSize) {
      throw new BadInput(
          "root %s is not among a group's ranks, which count from 0 to %s"
              .formatted(root, groupSize - 1));
    }
  }

  /** Whole MiB, so that it hardly moves with free memory, and no more than MPI can count. */
  private static long max(Settings settings, long largestInMemory) {
    long fits = largestInMemory;
    boolean mpi = settings.get(Words.BACKEND) == BackendKind.MPI;
    if (mpi && settings.get(Words.MPI_BINDING) == MpiBinding.OFFICIAL) {
      fits = Math.min(fits, Integer.MAX_VALUE);
    } else if (mpi && settings.get(Words.OP).has(Trait.REDUCES)) {
      fits = Math.min(fits, (long) Integer.MAX_VALUE * settings.get(Words.DTYPE).bytes());
    }
    return fits < Bytes.MIB ? fits : fits - fits % Bytes.MIB;
  }
}
