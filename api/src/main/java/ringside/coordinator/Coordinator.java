package ringside.coordinator;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import ringside.dsl.LoadedScript;
import ringside.plan.Plan;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.run.RunFiles;
import ringside.run.RunLock;
import ringside.run.RunWriter;
import ringside.run.StoredRun;
import ringside.runner.launch.Launch;
import ringside.runner.launch.Launcher;
import ringside.runner.schedule.Resumption;
import ringside.runner.schedule.Schedule;
import ringside.runner.schedule.Scheduler;
import ringside.wire.Job;

/** Owns a run from its script to its exit code. An interrupt stops it, and keeps its points. */
public final class Coordinator {
  private final RunRequest request;
  private final LoadedScript script;
  private final Plan plan;
  private final Launcher launcher;
  private final Roster roster;

  /** Reads the script and fits it to the machine. What can be refused is, before any folder. */
  public Coordinator(RunRequest request) {
    CompletableFuture<Void> json =
        CompletableFuture.runAsync(RunFiles::prepare, Thread.ofPlatform().daemon()::start);
    try {
      this.request = request;
      script = request.script().get();
      plan = request.applyTo(script.plan());
      launcher = Launcher.of(plan);
      Optional<StoredRun> stored = Optional.ofNullable(request.resume()).map(StoredRun::open);
      roster = new Roster(plan, launcher, stored.map(run -> run.info().hosts()).orElse(List.of()));
      stored.ifPresent(run -> roster.adopt(Resumption.inWordsOf(run, roster.schedule())));
      launcher.admit(roster.schedule());
    } finally {
      json.join();
    }
  }

  public RunOutcome run(RunObserver observer, @Nullable MetricsFile metrics) {
    noteFallback(observer);
    Path stored = request.resume();
    RunOutcome outcome = stored == null ? start(observer) : resume(stored, observer);
    Epilogue.run(script, outcome, observer, metrics);
    return outcome;
  }

  private RunOutcome start(RunObserver observer) {
    Path folder = request.claimRunDirectory(plan.name());
    try (var _ = RunLock.onNewRun(folder)) {
      RunWriter writer =
          new RunWriter(folder, plan.name(), plan.sources(), roster.schedule().experiments());
      Optional<Baseline> baseline = baseline(folder);
      return measure(
          session(writer, observer), roster.schedule().jobs(), List.of(), baseline, observer);
    }
  }

  private RunOutcome resume(Path folder, RunObserver observer) {
    try (var _ = RunLock.onStoredRun(folder)) {
      StoredRun run = StoredRun.open(folder).remains();
      Resumption resumption = new Resumption(run, roster.plan(), roster.schedule());
      List<Job> remaining = resumption.remaining();
      Plan largest = Resumption.largestOf(remaining, roster.plan());
      if (!largest.experiments().isEmpty()) {
        Scheduler.schedule(largest, launcher);
      }
      Optional<Baseline> baseline = baseline(folder);
      if (!remaining.isEmpty()) {
        ComparisonFile.remove(folder);
      }
      RunSession session = session(new RunWriter(run, roster.schedule().experiments()), observer);
      session.continueFrom(run);
      return measure(session, remaining, resumption.planned(), baseline, observer);
    }
  }

  private Optional<Baseline> baseline(Path folder) {
    return Optional.ofNullable(request.baseline())
        .map(path -> Baseline.of(path, StoredRun.open(folder)));
  }

  private RunSession session(RunWriter writer, RunObserver observer) {
    if (request.strict()) {
      writer.beStrict();
    }
    writer.label(request.label());
    return new RunSession(roster, launcher, writer, observer);
  }

  /** {@code asFirstPlanned} are a resumed run's launches, with the sizes that it began with. */
  private RunOutcome measure(
      RunSession session,
      List<Job> jobs,
      List<Job> asFirstPlanned,
      Optional<Baseline> baseline,
      RunObserver observer) {
    session.recordHosts();
    script.warnings().forEach(session::warn);
    if (roster.skipsHosts()) {
      new Skipping(plan, launcher, roster, session, observer).run(jobs);
    } else {
      session.measure(jobs, RunSession.Rescue.NONE);
      session.follow(new LinkRecheck(roster::schedule), RunSession.Rescue.NONE);
    }
    Schedule last = roster.schedule();
    baseline
        .map(it ->
            new BaselineRecheck(
                it, request.toleranceOrDefault(), last, asFirstPlanned, observer::note))
        .ifPresent(recheck -> session.follow(recheck, RunSession.Rescue.NONE));
    return session.conclude();
  }

  /** What a run would do, as text. */
  public String dryRun(RunObserver observer) {
    noteFallback(observer);
    script.warnings().forEach(observer::warn);
    roster.schedule().warnings().forEach(observer::warn);
    roster.takeDepartures().forEach(observer::printed);
    roster.takeMisfits().forEach(observer::printed);
    return DryRun.text(roster.schedule(), launcher);
  }

  /** Runs the launches and stores nothing, to see that they work. The first fault is thrown. */
  public void rehearse(Launch.Listener listener) {
    Schedule schedule = roster.schedule();
    schedule.warnings().forEach(listener::warn);
    schedule.launches().forEach(launch -> launcher.launch(launch, launch.job(), listener).run());
  }

  private void noteFallback(RunObserver observer) {
    if (roster.schedule().fellBackToHost()) {
      observer.note("No GPU is visible, so this run measures host memory.");
    }
  }
}
