package ringside.runner.launch;

import java.nio.file.Path;
import java.util.List;
import ringside.plan.Host;
import ringside.plan.Plan;
import ringside.plan.Settings;
import ringside.runner.schedule.PlannedLaunch;
import ringside.runner.schedule.Schedule;
import ringside.runner.schedule.Site;
import ringside.wire.Job;
import ringside.wire.JoinRequest;

/** Where a plan's ranks come from. */
public interface Launcher extends Site {
  static Launcher of(Plan plan) {
    String socket = System.getProperty(JoinRequest.SOCKET);
    return socket == null
        ? new Cluster(plan, System.getenv(), RankJvm.current())
        : new RunningRanks(Path.of(socket), OuterLaunch.in(System.getenv()).orElseThrow());
  }

  /** The hosts that a launch chooses from; none where its ranks are already running. */
  default List<Host> hosts(Settings asked) {
    return List.of();
  }

  /** Refuses now what could not be launched later. */
  default void admit(Schedule schedule) {
    schedule.launches().forEach(this::command);
  }

  /** What starts the ranks. */
  List<String> command(PlannedLaunch planned);

  /** {@code job} is the planned one, or another with its settings. */
  Launch launch(PlannedLaunch planned, Job job, Launch.Listener listener);
}
