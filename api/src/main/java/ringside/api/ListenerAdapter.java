package ringside.api;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import ringside.coordinator.RunObserver;
import ringside.coordinator.RunOutcome;
import ringside.coordinator.SeriesTitles;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Settings;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.Measurement;
import ringside.run.RankInfo;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;

/** Tells a user's listener what the coordinator observes, and keeps its faults out of the run. */
final class ListenerAdapter implements RunObserver {
  private final RunListener listener;
  private final Set<String> introduced = new HashSet<>();
  private final Map<String, Settings> experiments = new HashMap<>();
  private @Nullable SeriesTitles titles;
  private @Nullable Throwable thrown;
  private int launches;
  private int done;
  private int total;

  private ListenerAdapter(RunListener listener) {
    this.listener = listener;
  }

  /** Does the work, and then throws what the listener threw first. */
  static <T> T around(RunListener listener, Function<RunObserver, T> work) {
    if (Thread.currentThread().isInterrupted()) {
      throw new RingsideException(new CannotRun("The thread is interrupted, so nothing starts."));
    }
    ListenerAdapter adapter = new ListenerAdapter(listener);
    T result = RingsideException.translating(() -> work.apply(adapter));
    return switch (adapter.thrown) {
      case RuntimeException fault -> throw fault;
      case Error fault -> throw fault;
      case null, default -> result;
    };
  }

  private void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | Error fault) {
      thrown = Objects.requireNonNullElse(thrown, fault);
    }
  }

  @Override
  public Optional<String> objection() {
    return Optional.ofNullable(thrown)
        .map(fault -> Objects.requireNonNullElse(fault.getMessage(), fault.toString()));
  }

  @Override
  public void opened(Path folder, Schedule schedule) {
    titles = new SeriesTitles(schedule);
    schedule.experiments().forEach(one -> experiments.put(one.name(), one.settings()));
    tell(() -> listener.started(folder));
  }

  @Override
  public void queued(List<Job> jobs) {
    for (Job job : jobs) {
      launches = Math.max(launches, job.launch());
      total += job.points().size();
    }
    tell(() -> listener.progress(done, total));
  }

  /** Logs each rank's place, once however many launches have it. */
  @Override
  public void started(LaunchInfo launch) {
    for (RankInfo rank : launch.ranks()) {
      String line =
          "rank %s, local rank %s, world size %s, local world size %s, on %s"
              .formatted(
                  rank.rank(),
                  rank.localRank(),
                  launch.ranks().size(),
                  rank.localSize(),
                  rank.host());
      if (introduced.add(line)) {
        note(line);
      }
    }
  }

  @Override
  public void measured(List<Measurement> groups) {
    Measurement first = groups.getFirst();
    Settings shared = experiments.getOrDefault(first.experiment(), Settings.NONE);
    advance(
        title(first.experiment(), first.settings())
            + (launches == 1 ? "" : " (launch " + first.launch() + " of " + launches + ")"),
        groups.stream().map(group -> new PointResult(group, shared)).toList());
  }

  @Override
  public void linked(LinkRound round) {
    advance(title(round.experiment(), round.settings()), List.of());
  }

  private String title(String experiment, Settings settings) {
    return Objects.requireNonNull(titles).of(experiment, settings);
  }

  private void advance(String series, List<PointResult> groups) {
    done++;
    tell(() -> listener.measured(series, groups));
    tell(() -> listener.progress(done, total));
  }

  @Override
  public void launchEnded(int launch) {
    tell(() -> listener.launchEnded(launch));
  }

  @Override
  public void note(String line) {
    tell(() -> listener.message(Level.INFO, line));
  }

  @Override
  public void warn(Warning warning) {
    tell(() -> listener.message(Level.WARNING, warning.text()));
  }

  @Override
  public void printed(String line) {
    tell(() -> listener.message(Level.ERROR, line));
  }

  @Override
  public Run forScript(RunOutcome outcome) {
    return new Run(outcome);
  }

  @Override
  public void concluded(RunOutcome outcome) {
    for (String doubt : outcome.conclusion().orElseThrow().doubts()) {
      tell(() -> listener.message(Level.WARNING, doubt));
    }
    tell(() -> listener.finished(new Run(outcome)));
  }
}
