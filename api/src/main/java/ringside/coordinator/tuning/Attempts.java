package ringside.coordinator.tuning;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Bytes;
import ringside.plan.Series;
import ringside.plan.Task;
import ringside.plan.TuningColumns;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.text.Figures;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;
import ringside.run.Median;
import ringside.run.RunWriter;
import ringside.run.Sickness;
import ringside.run.StoredRun;
import ringside.runner.launch.Launch;
import ringside.runner.launch.Launcher;
import ringside.runner.launch.Mishap;
import ringside.runner.schedule.PlannedLaunch;
import ringside.wire.Job;

/**
 * Measures a tuning's rounds, and stores them as a run. What the run already holds is not measured
 * again, so a resumed tuning takes the same turns as before until it comes to new ground.
 */
final class Attempts implements Launch.Listener {
  /** A hung candidate should not cost a script's whole timeout. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

  private static final int CALLS_OF_PATIENCE = 200;

  private final Launcher launcher;
  private final RunWriter writer;
  private final Tuner.Reporter reporter;
  private final Map<List<Object>, AttemptResult> stored = new HashMap<>();
  private final List<LaunchInfo> earlier;
  private int lastLaunch;
  private double slowestNanos;

  /**
   * What came of an attempt.
   *
   * @param nanos the median of its slowest group
   * @param fault why it has no time to trust, as a clause
   */
  record AttemptResult(double nanos, List<String> notes, Optional<String> fault) {
    private static AttemptResult of(Measurement group) {
      boolean sound = group.hasTime() && group.check() != Check.WRONG;
      return new AttemptResult(
          sound ? Median.of(group.nanos()).value() : Double.NaN,
          group.notes(),
          sound
              ? Optional.empty()
              : Optional.of(group.notes().isEmpty() ? "no time" : group.notes().getFirst()));
    }

    private AttemptResult worse(AttemptResult other) {
      return fault.isPresent() || nanos >= other.nanos ? this : other;
    }
  }

  Attempts(Launcher launcher, RunWriter writer, Tuner.Reporter reporter) {
    this.launcher = launcher;
    this.writer = writer;
    this.reporter = reporter;
    StoredRun run = run().remains();
    earlier = run.info().launches();
    earlier.forEach(launch -> lastLaunch = Math.max(lastLaunch, launch.number()));
    run.forEachMeasurement(this::take);
  }

  StoredRun run() {
    return StoredRun.open(writer.folder());
  }

  /**
   * After an attempt that may fail has failed, those of its name and subject have no outcome.
   *
   * @throws CannotRun if any other fails
   */
  Map<Attempt, AttemptResult> measure(String round, List<Attempt> attempts) {
    for (List<Attempt> left = missing(round, attempts);
        !left.isEmpty();
        left = missing(round, attempts)) {
      Attempt first = left.getFirst();
      launch(round, left.stream().filter(attempt -> sharesLaunch(first, attempt)).toList());
    }
    Map<Attempt, AttemptResult> outcomes = new LinkedHashMap<>();
    for (Attempt attempt : attempts) {
      seen(round, attempt).ifPresent(seen -> outcomes.put(attempt, seen));
    }
    outcomes.forEach((attempt, seen) -> {
      if (!attempt.mayFail() && seen.fault.isPresent()) {
        throw new CannotRun(
            "%s of %s (%s) cannot be measured: %s. See that the script runs by itself, and tune into a new folder."
                .formatted(
                    attempt.subject().target().text(),
                    Bytes.text(attempt.size()),
                    attempt.name(),
                    seen.fault.get()));
      }
    });
    return outcomes;
  }

  private List<Attempt> missing(String round, List<Attempt> attempts) {
    Set<List<Object>> failed =
        attempts.stream()
            .filter(attempt -> seen(round, attempt).flatMap(AttemptResult::fault).isPresent())
            .map(attempt -> List.<Object>of(attempt.subject(), attempt.name()))
            .collect(toSet());
    return attempts.stream()
        .filter(attempt -> seen(round, attempt).isEmpty())
        .filter(attempt -> !failed.contains(List.<Object>of(attempt.subject(), attempt.name())))
        .toList();
  }

  private static boolean sharesLaunch(Attempt one, Attempt other) {
    return one.variables().equals(other.variables())
        && one.subject().launch().job().launch() == other.subject().launch().job().launch();
  }

  private void launch(String round, List<Attempt> attempts) {
    PlannedLaunch planned = attempts.getFirst().subject().launch();
    Map<String, String> variables = attempts.getFirst().variables();
    List<Task> tasks = attempts.stream().<Task>map(attempt -> series(round, attempt)).toList();
    Job job =
        new Job(
            ++lastLaunch,
            planned.job().experiment(),
            planned.job().settings().withVariables(variables),
            tasks,
            patience(planned.job().timeout(), attempts),
            planned.job().bufferBytes());
    reporter.note(
        "Launch %s: %s, %s".formatted(job.launch(), round, Figures.count(tasks.size(), "point")));
    Launch launch = launcher.launch(planned.withJob(job), job, this);
    try {
      launch.run();
    } catch (CannotRun fault) {
      int at =
          (int) attempts.stream().takeWhile(attempt -> seen(round, attempt).isPresent()).count();
      Mishap mishap = launch.mishap().orElseThrow(() -> fault);
      boolean ownLot =
          at < attempts.size()
              && attempts.get(at).mayFail()
              && mishap.point().isPresent()
              && (mishap.culprits().isEmpty()
                  || mishap.sickness().symptom() == Sickness.Symptom.HUNG);
      if (!ownLot) {
        throw new CannotRun(
            "The tuning stopped: %s Then go on with --resume.".formatted(fault.getMessage()),
            fault);
      }
      measured(List.of(failure(job, series(round, attempts.get(at)), mishap.sickness())));
    }
  }

  private Duration patience(Duration timeout, List<Attempt> attempts) {
    Duration enough = LEAST_PATIENCE.plusNanos((long) (CALLS_OF_PATIENCE * slowestNanos));
    boolean isRace = attempts.stream().anyMatch(Attempt::mayFail) && slowestNanos > 0;
    return isRace && enough.compareTo(timeout) < 0 ? enough : timeout;
  }

  private static Series series(String round, Attempt attempt) {
    Series own = attempt.subject().series();
    return own.with(
        own.settings()
            .withVariables(attempt.variables())
            .with(attempt.settings())
            .with(TuningColumns.ROUND, round)
            .with(TuningColumns.CANDIDATE, attempt.name()),
        List.of(attempt.size()));
  }

  private static Measurement failure(Job job, Series series, Sickness sickness) {
    return new Measurement(
        job.launch(),
        job.experiment(),
        series.settings(),
        series.sizes().getFirst(),
        0,
        series.groups().getFirst(),
        Check.UNSUPPORTED,
        List.of(sickness.reason()),
        1,
        new double[0],
        new int[0],
        List.of());
  }

  private Optional<AttemptResult> seen(String round, Attempt attempt) {
    Target target = attempt.subject().target();
    return Optional.ofNullable(
        stored.get(List.of(round, attempt.name(), target.op(), target.ranks(), attempt.size())));
  }

  private void take(Measurement group) {
    Map<String, String> columns = group.settings().columns();
    AttemptResult seen = AttemptResult.of(group);
    stored.merge(
        List.of(
            columns.getOrDefault(TuningColumns.ROUND, ""),
            columns.getOrDefault(TuningColumns.CANDIDATE, ""),
            group.settings().get(Words.OP),
            group.members().size(),
            group.sizeBytes()),
        seen,
        AttemptResult::worse);
    slowestNanos = seen.nanos > slowestNanos ? seen.nanos : slowestNanos;
    lastLaunch = Math.max(lastLaunch, group.launch());
  }

  @Override
  public void started(LaunchInfo launch) {
    earlier.stream()
        .filter(one -> one.experiment().equals(launch.experiment()))
        .filter(one -> one.ranks().size() == launch.ranks().size())
        .findFirst()
        .ifPresent(first -> compare(first, launch));
    writer.record(launch);
  }

  private void compare(LaunchInfo first, LaunchInfo resumed) {
    for (LaunchInfo.Library was : first.libraries()) {
      for (LaunchInfo.Library is : resumed.libraries()) {
        if (was.name().equals(is.name()) && !was.version().equals(is.version())) {
          throw new BadInput(
              "cannot resume: the tuning began with %s %s, and the ranks now load %s. Go back to that, or tune into a new folder."
                  .formatted(was.name(), was.version(), is.version()));
        }
      }
    }
    if (!hosts(first).equals(hosts(resumed))) {
      warn(
          new Warning(
              "The tuning was resumed on other hosts, so its times come from both.",
              "If they are not alike, tune into a new folder."));
    }
  }

  private static Set<String> hosts(LaunchInfo launch) {
    return launch.hosts().stream().map(LaunchInfo.HostInfo::name).collect(toSet());
  }

  @Override
  public void measured(List<Measurement> groups) {
    groups.forEach(group -> take(writer.append(group)));
  }

  @Override
  public void warn(Warning warning) {
    if (writer.warn(warning)) {
      reporter.warn(warning);
    }
  }

  @Override
  public void printed(String line) {
    reporter.note(line);
  }
}
