package ringside.runner.schedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.machine.placement.Zentorch;
import ringside.plan.AffinityMode;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.plan.Experiment;
import ringside.plan.GpuChoice;
import ringside.plan.MpiBinding;
import ringside.plan.Plan;
import ringside.plan.Profile;
import ringside.plan.Settings;
import ringside.plan.Task;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.wire.Job;

/** Fits a plan to a machine: resolves every {@code auto} and {@code max}, and orders launches. */
public final class Scheduler {
  private final Site site;
  private final Set<Warning> warnings = new LinkedHashSet<>();
  private boolean fellBackToHost;

  private Scheduler(Site site) {
    this.site = site;
  }

  /** Refuses words that contradict each other, whatever the machine. */
  public static void validate(Plan plan) {
    plan.experiments()
        .forEach(experiment ->
            naming(
                experiment,
                () -> {
                  Spread.validate(experiment);
                  SeriesPlanner.validate(experiment);
                }));
  }

  /** Refuses a plan that the site cannot hold. */
  public static Schedule schedule(Plan plan, Site site) {
    Schedule schedule = schedulePart(plan, site);
    schedule.requireExpectationsMatch();
    return schedule;
  }

  /** Likewise for some of a script's experiments, whose expectations may speak of the others. */
  public static Schedule schedulePart(Plan plan, Site site) {
    validate(plan);
    Scheduler scheduler = new Scheduler(site);
    List<PlannedExperiment> experiments = new ArrayList<>();
    List<PlannedLaunch> launches = new ArrayList<>();
    for (Experiment experiment : plan.experiments()) {
      List<PlannedLaunch> distinct = new ArrayList<>();
      naming(experiment, () -> distinct.addAll(scheduler.distinctLaunches(experiment)));
      List<Task> tasks = distinct.stream().flatMap(one -> one.job().tasks().stream()).toList();
      experiments.add(PlannedExperiment.of(experiment, tasks));
      // Repeats alternate across the swept values, so that drift is not taken for an effect.
      for (int round = 0; round < experiment.shared().get(Words.LAUNCHES); round++) {
        distinct.forEach(
            launch -> launches.add(launch.withJob(launch.job().numbered(launches.size() + 1))));
      }
    }
    return new Schedule(
        experiments, launches, List.copyOf(scheduler.warnings), scheduler.fellBackToHost);
  }

  private static void naming(Experiment experiment, Runnable step) {
    try {
      step.run();
    } catch (BadInput fault) {
      throw new BadInput("experiment '" + experiment.name() + "': " + fault.getMessage());
    }
  }

  private List<PlannedLaunch> distinctLaunches(Experiment experiment) {
    Map<Settings, PlannedLaunch> launches = new LinkedHashMap<>();
    for (Settings asked : experiment.sweep(Word.Scope.LAUNCH, Settings.NONE)) {
      PlannedLaunch launch = launch(experiment, asked);
      if (!launch.job().tasks().isEmpty()) {
        launches.putIfAbsent(launch.job().settings(), launch);
      }
    }
    if (launches.isEmpty()) {
      throw SeriesPlanner.nothingToMeasure();
    }
    return List.copyOf(launches.values());
  }

  private PlannedLaunch launch(Experiment experiment, Settings asked) {
    Duration timeout = experiment.shared().get(Words.TIMEOUT);
    Layout layout = site.layout(asked, timeout, host -> GpuShares.usable(asked, host));
    warnings.addAll(site.warnings(asked));
    List<GpuShare> gpus = GpuShares.of(asked, layout);
    fellBackToHost |= gpus.isEmpty() && asked.get(Words.DEVICE) == DeviceKind.AUTO;
    LaunchPlacement seating =
        LaunchPlacement.of(layout, gpus, asked.with(Words.AFFINITY, affinity(asked, layout)));
    warnings.addAll(seating.warnings());
    Settings settings =
        layout
            .resolve(withCudaBinding(asked, gpus))
            .with(
                Words.DEVICE, gpus.isEmpty() ? DeviceKind.HOST : gpus.getFirst().platform().kind())
            .with(Words.MPI_BINDING, binding(asked))
            .with(Words.GPUS, gpus.isEmpty() ? new GpuChoice.ByLocalRank() : asked.get(Words.GPUS))
            .with(Words.AFFINITY, seating.mode());
    Memory memory = new Memory(HostMemory.tightest(layout, !gpus.isEmpty()), gpus);
    List<Task> tasks =
        LinkPlanner.tasks(
            experiment,
            seating.wirings(),
            part -> SeriesPlanner.series(part, settings, layout.hostOfRank(), memory));
    Job job =
        new Job(
            0,
            experiment.name(),
            settings,
            tasks,
            timeout,
            0,
            experiment.shared().find(Words.DURATION).isPresent());
    LaunchWarnings.of(job, asked, gpus).forEach(warnings::add);
    gpus.forEach(share -> warnings.addAll(share.warnings(job)));
    return new PlannedLaunch(
        job,
        layout,
        seating.assignments(),
        seating.pciAddresses(),
        seating.isCrowded(),
        memory.requireRoomFor(job),
        profileVariables(settings, layout));
  }

  // All ranks get the same variables, so jemalloc is preloaded only where all hosts have it alike.
  private Map<String, String> profileVariables(Settings settings, Layout layout) {
    if (settings.get(Words.PROFILE) == Profile.NONE) {
      return Map.of();
    }
    List<Zentorch> found =
        layout.nodes().stream().map(node -> node.survey().zentorch()).distinct().toList();
    Zentorch common = found.size() == 1 ? found.getFirst() : new Zentorch(null);
    common.warning(settings.variables()).ifPresent(warnings::add);
    return common.commonVariables();
  }

  // A user who asks mpirun to bind does not want that undone.
  private static AffinityMode affinity(Settings asked, Layout layout) {
    boolean launcherBinds =
        layout.alreadyBound() || PlannedLaunch.bindsRanks(asked.get(Words.LAUNCHER_ARGS));
    AffinityMode mode = asked.get(Words.AFFINITY);
    return mode == AffinityMode.AUTO && launcherBinds ? AffinityMode.NONE : mode;
  }

  private static Settings withCudaBinding(Settings asked, List<GpuShare> gpus) {
    if (gpus.isEmpty() || gpus.getFirst().platform().kind() != DeviceKind.CUDA) {
      return asked.without(Words.CUDA_BINDING);
    }
    Optional<GpuShare> lacking =
        gpus.stream().filter(one -> !one.platform().hasJcuda()).findFirst();
    CudaBinding binding = asked.get(Words.CUDA_BINDING);
    if (binding == CudaBinding.JCUDA && lacking.isPresent()) {
      throw new CannotRun(
          "JCuda has no native library for the processor of %s. Use cudaBinding direct, or auto."
              .formatted(lacking.get().host()));
    }
    boolean direct = binding == CudaBinding.DIRECT || lacking.isPresent();
    return asked.with(Words.CUDA_BINDING, direct ? CudaBinding.DIRECT : CudaBinding.JCUDA);
  }

  private static MpiBinding binding(Settings asked) {
    MpiBinding binding = asked.get(Words.MPI_BINDING);
    return binding == MpiBinding.AUTO ? MpiBinding.DIRECT : binding;
  }
}
