package ringside.runner.launch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.machine.survey.GpuViews;
import ringside.machine.survey.HostSurvey;
import ringside.machine.survey.ThisHost;
import ringside.plan.Host;
import ringside.plan.LauncherKind;
import ringside.plan.MpiBinding;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.runner.schedule.Layout;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.runner.schedule.Spread;
import ringside.wire.Job;

/** The hosts on which the runner starts ranks itself, through {@code mpirun} or {@code srun}. */
final class Cluster implements Launcher {
  private final List<Settings> launches;
  private final Map<String, String> environment;
  private final RankJvm jvm;
  private final GpuViews.Wanted views;
  private final HostPool pool;
  private final Map<LauncherKind, Map<String, HostSurvey>> surveys = new HashMap<>();
  private final Set<String> unfit = new HashSet<>();
  private @Nullable OpenMpi found;
  private @Nullable CannotRun noMpi;
  private @Nullable McaVariables mca;

  Cluster(Plan plan, Map<String, String> environment, RankJvm jvm) {
    this.launches =
        plan.experiments().stream()
            .flatMap(experiment -> experiment.sweep(Word.Scope.LAUNCH, Settings.NONE).stream())
            .toList();
    this.environment = environment;
    this.jvm = jvm;
    this.views = GpuViews.Wanted.by(plan);
    this.pool = new HostPool(environment, ThisHost.name());
  }

  @Override
  public Layout layout(Settings asked, Duration timeout, ToIntFunction<HostSurvey> gpus) {
    LauncherKind launcher = pool.launcher(asked);
    List<Host> hosts = candidates(asked);
    Map<String, HostSurvey> known = surveys.computeIfAbsent(launcher, _ -> new HashMap<>());
    if (!hosts.stream().map(Host::address).allMatch(known::containsKey)) {
      survey(hosts, new Route(pool, launcher, asked, this::mpi), timeout, known);
    }
    List<Layout.Node> nodes =
        hosts.stream()
            .map(host -> new Layout.Node(host, Objects.requireNonNull(known.get(host.address()))))
            .toList();
    return new Spread(asked).over(nodes, launcher, gpus);
  }

  @Override
  public List<Host> hosts(Settings asked) {
    return pool.hosts(asked);
  }

  @Override
  public List<Warning> warnings(Settings asked) {
    List<Warning> warnings = new ArrayList<>(pool.warnings(asked));
    if (asked.variables().keySet().stream().anyMatch(name -> name.startsWith(McaVariables.PREFIX))
        && lackOfMpi().isEmpty()) {
      mca = Objects.requireNonNullElseGet(mca, () -> McaVariables.of(mpi()));
      warnings.addAll(mca.warnings(asked.variables()));
    }
    return warnings;
  }

  private List<Host> candidates(Settings asked) {
    return new Spread(asked).candidates(pool.hosts(asked));
  }

  // One launch asks all hosts that the plan will need, and none is spent on the runner's own.
  private void survey(
      List<Host> needed, Route route, Duration timeout, Map<String, HostSurvey> known) {
    Map<String, Host> remote = new LinkedHashMap<>();
    List<Host> wanted = new ArrayList<>(needed);
    for (Settings other : launches) {
      try {
        wanted.addAll(pool.launcher(other) == route.launcher() ? candidates(other) : List.of());
      } catch (BadInput later) {
        // It is refused in its own turn, under its experiment's name.
      }
    }
    wanted.removeIf(host -> unfit.contains(host.address()) && !needed.contains(host));
    for (Host host : wanted) {
      if (route.launcher() == LauncherKind.MPIRUN && pool.isHere(host)) {
        known.computeIfAbsent(host.address(), _ -> HostSurvey.ofThisHost(views));
      } else if (!known.containsKey(host.address())) {
        remote.putIfAbsent(host.address(), new Host(host.address(), 1));
      }
    }
    if (!remote.isEmpty()) {
      List<Host> hosts = List.copyOf(remote.values());
      try {
        List<HostSurvey> answers =
            new SurveyLaunch(route, hosts, timeout).run(jvm, libraries(), views);
        IntStream.range(0, hosts.size())
            .forEach(index -> known.put(hosts.get(index).address(), answers.get(index)));
      } catch (UnfitHosts fault) {
        unfit.addAll(fault.byAddress().keySet());
        throw fault;
      }
    }
  }

  private List<Path> libraries() {
    boolean official =
        launches.stream().anyMatch(one -> one.get(Words.MPI_BINDING) == MpiBinding.OFFICIAL);
    return official ? List.of(mpi().libmpi(), mpi().requireMpiJar()) : List.of(mpi().libmpi());
  }

  @Override
  public void admit(Schedule schedule) {
    lackOfMpi().ifPresent(lack -> LoneRank.admit(schedule.launches(), lack));
    Launcher.super.admit(schedule);
  }

  @Override
  public List<String> command(PlannedLaunch planned) {
    return line(planned).arguments();
  }

  @Override
  public Launch launch(PlannedLaunch planned, Job job, Launch.Listener listener) {
    Reachability reach = new Reachability(route(planned), job.timeout());
    return new Launch(
        job, planned, new LauncherProcess(line(planned)), Optional.of(reach), listener);
  }

  private LauncherCommand line(PlannedLaunch planned) {
    Route route = route(planned);
    List<Host> hosts = planned.layout().hosts();
    if (planned.job().ranks() == 1 && pool.isHere(hosts.getFirst()) && lackOfMpi().isPresent()) {
      return LoneRank.command(RankProgram.withoutMpi(planned, jvm));
    }
    return route.forRanks(hosts, RankProgram.of(planned, mpi(), jvm, route.inherited(hosts)));
  }

  private Route route(PlannedLaunch planned) {
    return new Route(pool, planned.layout().launcher(), planned.job().settings(), this::mpi);
  }

  private OpenMpi mpi() {
    Optional<CannotRun> lack = lackOfMpi();
    if (lack.isPresent()) {
      throw lack.get();
    }
    return Objects.requireNonNull(found);
  }

  // Not before it is needed: a bad script should be told so even where MPI is missing.
  private synchronized Optional<CannotRun> lackOfMpi() {
    if (found == null && noMpi == null) {
      try {
        found = OpenMpi.find(environment);
      } catch (CannotRun lack) {
        noMpi = lack;
      }
    }
    return Optional.ofNullable(noMpi);
  }
}
