package ringside.runner.launch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.machine.survey.HostSurvey;
import ringside.plan.LauncherKind;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.runner.launch.Ranks.RankEvent;
import ringside.runner.schedule.HostComparison;
import ringside.runner.schedule.Layout;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;
import ringside.wire.JoinRequest;
import ringside.wire.RankArguments;
import ringside.wire.Serial;
import ringside.wire.SocketLines;

/** Ranks that the user's launcher started. Rank 0 is the runner's parent, and waits on a socket. */
final class RunningRanks implements Launcher, Ranks {
  private final SocketLines rankZero;
  private final RunningWorld world;
  private boolean busy;

  RunningRanks(Path socket, LauncherKind launcher) {
    rankZero = SocketLines.connect(socket);
    String roll = rankZero.read().orElseThrow(RunningRanks::gone);
    world = new RunningWorld(launcher, Serial.fromLine(roll, JoinRequest.Roll.class).byRank());
  }

  @Override
  public Layout layout(Settings asked, Duration timeout, ToIntFunction<HostSurvey> gpus) {
    return world.layout(asked);
  }

  @Override
  public void admit(Schedule schedule) {
    // A host comparison has the settings of the script's launch, so the same ranks can run it.
    if (schedule.jobs().stream().filter(job -> !HostComparison.isAdded(job.experiment())).count()
        > 1) {
      throw new BadInput(
          "this plan needs %s launches, but the launcher gives it one; %s"
              .formatted(schedule.launches().size(), OuterLaunch.START_WITHOUT));
    }
  }

  @Override
  public List<String> command(PlannedLaunch planned) {
    return command();
  }

  @Override
  public List<String> command() {
    return List.of(Names.of(world.launcher()));
  }

  @Override
  public Launch launch(PlannedLaunch planned, Job job, Launch.Listener listener) {
    RankArguments arguments =
        RankProgram.arguments(planned, RankArguments.NO_MPI, RankArguments.NO_MPI);
    send(Serial.line(new JoinRequest(arguments.toCommandLine(), RankProgram.variables(planned))));
    return new Launch(job, planned, this, Optional.empty(), listener);
  }

  @Override
  public synchronized void start(Consumer<RankEvent> events) {
    if (busy) {
      throw gone();
    }
    busy = true;
    Thread.ofPlatform().daemon().start(() -> relay(events));
  }

  private void relay(Consumer<RankEvent> events) {
    Optional<String> line = rankZero.read();
    for (; line.isPresent() && !line.get().equals(JoinRequest.DONE); line = rankZero.read()) {
      events.accept(new RankEvent.Output(line.get()));
    }
    synchronized (this) {
      busy = line.isEmpty();
    }
    events.accept(line.isPresent() ? new RankEvent.Ended(0) : new RankEvent.Lost());
  }

  @Override
  public void send(String line) {
    rankZero.write(line);
  }

  // Ranks that are still in a job end when the runner does.
  @Override
  public synchronized void stop() {
    if (busy) {
      rankZero.close();
    }
  }

  private static CannotRun gone() {
    return new CannotRun("the launcher's ranks are gone. See its lines above.");
  }
}
