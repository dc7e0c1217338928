package ringside.coordinator;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.fault.ExitCode;
import ringside.fault.Warning;
import ringside.plan.Bytes;
import ringside.plan.Host;
import ringside.plan.HostFailure;
import ringside.plan.HostIds;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.Conclusion;
import ringside.reports.Reports;
import ringside.reports.analysis.results.Axes;
import ringside.run.Check;
import ringside.run.HostRecord;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.Measurement;
import ringside.run.Point;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.RunInfo.Status;
import ringside.run.RunWriter;
import ringside.run.Sickness;
import ringside.run.StoredRun;
import ringside.runner.launch.Launch;
import ringside.runner.launch.Launcher;
import ringside.runner.launch.Mishap;
import ringside.runner.launch.NcclNames;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;
import ringside.wire.Message;

/** Runs a schedule's launches in turn, stores what they measure, and ends with the reports. */
final class RunSession implements Launch.Listener {
  private static final String NOT_TIMED = "not timed, as the ranks take turns on one GPU";

  private final Roster roster;
  private final Launcher launcher;
  private final RunWriter writer;
  private final RunObserver observer;
  private final List<String> failures = new ArrayList<>();
  private final Set<List<Object>> failed = new HashSet<>();
  private final Set<String> lookedUp = new HashSet<>();
  private final Pacer pacer;
  private Schedule recorded;
  private boolean wrongInLaunch;
  private boolean endsAtWrongData;
  private int exitCode = ExitCode.OK;
  private boolean measuredAny;
  private boolean storageFailed;
  private boolean takingTurns;
  private boolean stopped;
  private boolean interrupted;
  private int lastLaunch;

  /** Deals with a launch that went wrong. */
  interface Rescue {
    Rescue NONE = (_, _) -> false;

    /** Returns whether the hosts to blame are now left out. */
    boolean from(PlannedLaunch launch, Mishap mishap);
  }

  /** Ends the whole run, as no later launch could do better. */
  private static final class Halt extends RuntimeException {
    private static final long serialVersionUID = 1;

    Halt(String whereAndWhy) {
      super(whereAndWhy);
    }
  }

  RunSession(Roster roster, Launcher launcher, RunWriter writer, RunObserver observer) {
    this.roster = roster;
    this.launcher = launcher;
    this.writer = writer;
    this.observer = observer;
    recorded = roster.schedule();
    pacer = new Pacer(slice -> store("in the burn-in", () -> writer.append(slice)), observer::note);
    observer.opened(writer.folder(), recorded);
  }

  /**
   * Stores the hosts and what was fitted again without some, and tells of those that are left out.
   */
  void recordHosts() {
    guarded(() -> {
      List<PlannedExperiment> refitted = new ArrayList<>(roster.schedule().experiments());
      refitted.removeAll(recorded.experiments());
      recorded = roster.schedule();
      store("while listing its hosts", () -> writer.record(roster.hosts(), refitted));
      for (HostRecord host : roster.hosts()) {
        Sickness sickness = host.sickness();
        if (sickness != null && sickness.symptom() == Sickness.Symptom.WRONG_DATA) {
          exitCode = ExitCode.WRONG_DATA;
        }
      }
      roster.takeDepartures().forEach(observer::printed);
      roster.takeMisfits().forEach(this::fail);
    });
  }

  /** Counts in what a resumed run already holds. */
  void continueFrom(StoredRun run) {
    run.info().launches().forEach(launch -> lastLaunch = Math.max(lastLaunch, launch.number()));
    run.forEachMeasurement(stored -> {
      lastLaunch = Math.max(lastLaunch, stored.launch());
      count(stored);
    });
    run.forEachLinkRound(this::count);
  }

  boolean isStopped() {
    return stopped;
  }

  StoredRun stored() {
    return StoredRun.open(writer.folder());
  }

  /**
   * Runs planned jobs, each for its share of any duration. Returns false if a rescue cut them
   * short.
   */
  boolean measure(List<Job> jobs, Rescue rescue) {
    return append(jobs, rescue, true);
  }

  /** The one loop that runs backwards: what the run holds so far decides further launches. */
  void follow(FollowUp followUp, Rescue rescue) {
    boolean wantsMore = true;
    while (wantsMore && !stopped) {
      List<Job> more = followUp.next(stored());
      append(more, rescue, false);
      wantsMore = !more.isEmpty();
    }
  }

  private boolean append(List<Job> jobs, Rescue rescue, boolean paced) {
    List<Job> numbered = new ArrayList<>();
    jobs.forEach(job -> numbered.add(job.numbered(++lastLaunch)));
    Deque<Job> left = new ArrayDeque<>(numbered);
    guarded(() -> {
      roster.schedule().warnings().forEach(this::warn);
      observer.queued(numbered);
      while (!left.isEmpty()
          && !stopped
          && launch(left.getFirst(), rescue, paced ? left : List.of())) {
        left.removeFirst();
      }
    });
    return left.isEmpty();
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (CancellationException interrupt) {
      interrupted = true;
      stop("The run was " + interrupt.getMessage());
    } catch (Halt halt) {
      stop("The run stopped " + halt.getMessage());
    } catch (CannotRun refit) {
      stop("The run stopped while going on without a host: " + refit.getMessage());
    }
  }

  // One that fails stops its own repeats, which would likely fail alike, and launches on a host
  // that it lost. Returns false after a rescue.
  private boolean launch(Job job, Rescue rescue, Collection<Job> sharingDuration) {
    PlannedLaunch planned = planOf(job).withJob(job);
    Optional<String> down =
        planned.layout().hosts().stream().map(Host::address).filter(roster::isDown).findAny();
    if (failed.contains(identity(job)) || down.isPresent()) {
      if (failures.isEmpty() && !sharingDuration.isEmpty()) {
        fail(
            "Launch %s needs %s. Give its experiment onHostFailure skip."
                .formatted(job.launch(), down.orElseThrow()));
      }
      return true;
    }
    heedObserver("before launch " + job.launch());
    pace(planned, sharingDuration);
    Launch launch = launcher.launch(planned, job, this);
    CannotRun fault = null;
    try {
      launch.run();
    } catch (CannotRun stop) {
      fault = stop;
    } finally {
      pacer.end();
    }
    observer.launchEnded(job.launch());
    Optional<Mishap> mishap = launch.mishap();
    if (mishap.isPresent() && rescue.from(planned, mishap.get())) {
      return false;
    }
    if (fault != null) {
      failed.add(identity(job));
      fail(
          (lastLaunch == 1 ? "The run stopped: " : "Launch " + job.launch() + " stopped: ")
              + fault.getMessage());
      mishap.ifPresent(
          it -> it.culprits().forEach(host -> roster.markSick(Map.of(host, it.sickness()))));
      recordHosts();
    }
    return true;
  }

  private void pace(PlannedLaunch launch, Collection<Job> left) {
    String name = launch.job().experiment();
    Settings shared =
        roster.schedule().experiments().stream()
            .filter(one -> one.name().equals(name))
            .findAny()
            .orElseThrow()
            .settings();
    long launches = left.stream().filter(job -> job.experiment().equals(name)).count();
    shared
        .find(Words.DURATION)
        .filter(_ -> launches > 0)
        .ifPresent(duration -> pacer.begin(launch, duration, launches));
    wrongInLaunch = false;
    endsAtWrongData =
        shared.find(Words.ON_HOST_FAILURE).orElse(HostFailure.STOP) != HostFailure.STOP;
  }

  /** Marks the run as ended, and writes its reports. An interrupt waits until they are written. */
  RunOutcome conclude() {
    interrupted |= Thread.interrupted();
    try {
      writer.finish(status(), failures.isEmpty() ? null : String.join(" ", failures));
      Conclusion conclusion = Reports.conclude(stored());
      RunOutcome outcome =
          new RunOutcome(
              writer.folder(), Math.max(exitCode, conclusion.exitCode()), Optional.of(conclusion));
      observer.concluded(outcome);
      if (conclusion.failsOnlyUnderStrict()) {
        observer.printed(ExitCode.LEFT_OPEN);
      }
      return outcome;
    } catch (CannotRun unwritable) {
      if (!storageFailed) {
        observer.printed(String.valueOf(unwritable.getMessage()));
      }
      return new RunOutcome(
          writer.folder(), Math.max(exitCode, ExitCode.CANNOT_RUN), Optional.empty());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static List<Object> identity(Job job) {
    return List.of(job.experiment(), job.settings());
  }

  private PlannedLaunch planOf(Job job) {
    Schedule schedule = roster.schedule();
    return schedule
        .launches()
        .get(schedule.jobs().stream().map(RunSession::identity).toList().indexOf(identity(job)));
  }

  private void stop(String reason) {
    stopped = true;
    fail(reason);
  }

  private void fail(String reason) {
    failures.add(reason);
    observer.printed(reason);
    exitCode = Math.max(exitCode, ExitCode.CANNOT_RUN);
  }

  private Status status() {
    if (!failures.isEmpty()) {
      return measuredAny ? Status.PARTIAL : Status.FAILED;
    }
    return exitCode == ExitCode.WRONG_DATA ? Status.FAILED : Status.COMPLETE;
  }

  @Override
  public void started(LaunchInfo launch) {
    store("while starting", () -> writer.record(launch));
    observer.started(launch);
    takingTurns = takeTurnsOnAGpu(launch);
    NcclNames.warnings(launch, newlySwept(launch)).forEach(this::warn);
  }

  /** The variables that its experiment sweeps, each only once in a run. */
  private List<String> newlySwept(LaunchInfo launch) {
    List<Settings> all =
        recorded.jobs().stream()
            .filter(job -> job.experiment().equals(launch.experiment()))
            .map(Job::settings)
            .toList();
    return Axes.varying(all).stream().map(Axes::name).filter(lookedUp::add).toList();
  }

  // NCCL's kernels wait for each other, so on one GPU they time the driver's switch of processes.
  private static boolean takeTurnsOnAGpu(LaunchInfo launch) {
    List<String> gpus =
        launch.ranks().stream()
            .flatMap(rank ->
                Stream.ofNullable(rank.device()).map(gpu -> rank.host() + gpu.pci() + gpu.uuid()))
            .toList();
    return HostIds.differByRank(launch.settings().variables().getOrDefault(HostIds.VARIABLE, ""))
        && Set.copyOf(gpus).size() < gpus.size();
  }

  @Override
  public void warn(Warning warning) {
    store(
        "at a warning",
        () -> {
          if (writer.warn(warning)) {
            observer.warn(warning);
          }
        });
  }

  @Override
  public void measured(List<Measurement> groups) {
    Point point = groups.getFirst().point();
    List<Measurement> stored = new ArrayList<>();
    store(
        "at " + point.text(),
        () ->
            groups.forEach(group ->
                stored.add(writer.append(takingTurns ? group.withoutTimes(NOT_TIMED) : group))));
    observer.measured(stored);
    stored.forEach(this::count);
    heedObserver("after " + point.text());
  }

  @Override
  public boolean wantsAnotherPass() {
    return pacer.wantsAnotherPass(!(wrongInLaunch && endsAtWrongData));
  }

  // Only the first wrong data of a burn-in is stored whole, so that it stays bounded.
  @Override
  public void repeated(List<Measurement> groups, List<Message.Vitals> vitals) {
    pacer.repeated(groups, vitals);
    for (Measurement group : wrongInLaunch ? List.<Measurement>of() : groups) {
      if (group.check() == Check.WRONG) {
        store(
            "in the burn-in",
            () ->
                count(
                    writer.append(
                        group.withoutTimes(
                            "in the burn-in, at "
                                + Instant.now().truncatedTo(ChronoUnit.SECONDS)))));
      }
    }
    heedObserver("in the burn-in");
  }

  private void store(String where, Runnable write) {
    try {
      write.run();
    } catch (CannotRun unwritable) {
      storageFailed = true;
      throw new Halt(where + ": " + unwritable.getMessage());
    }
  }

  private void heedObserver(String where) {
    observer
        .objection()
        .ifPresent(why -> {
          throw new Halt(where + ": " + why);
        });
  }

  private void count(Measurement group) {
    measuredAny = true;
    if (group.check() == Check.WRONG) {
      wrongInLaunch = true;
      exitCode = Math.max(exitCode, ExitCode.WRONG_DATA);
      observer.printed(
          "%s: %s. Trust no result from this machine until the cause is found."
              .formatted(group.point().text(), String.join("; ", group.notes())));
    }
  }

  @Override
  public void linked(LinkRound round) {
    store("while measuring links", () -> writer.append(round));
    for (LinkRound.Fault fault : round.faults()) {
      if (fault.check() == Check.WRONG) {
        observer.printed(
            "%s between ranks %s and %s: %s."
                .formatted(Bytes.text(fault.sizeBytes()), fault.from(), fault.to(), fault.note()));
      }
    }
    observer.linked(round);
    count(round);
    heedObserver("while measuring links");
  }

  private void count(LinkRound round) {
    measuredAny = true;
    if (round.faults().stream().anyMatch(fault -> fault.check() == Check.WRONG)) {
      exitCode = ExitCode.WRONG_DATA;
    }
  }

  @Override
  public void printed(String line) {
    observer.printed(line);
  }
}
