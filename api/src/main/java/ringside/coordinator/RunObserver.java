package ringside.coordinator;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import ringside.runner.launch.Launch;
import ringside.runner.schedule.Schedule;
import ringside.wire.Job;

/** Hears of a whole run. What it hears of a launch is already stored. */
public interface RunObserver extends Launch.Listener {
  /** The folder holds a run, and nothing is refused any more. */
  void opened(Path folder, Schedule schedule);

  /** These launches are to come. */
  void queued(List<Job> jobs);

  void launchEnded(int launch);

  /** A remark on the run's progress. */
  void note(String line);

  /** The reports are written. */
  void concluded(RunOutcome outcome);

  /** The outcome as a script's onFinish gets it. */
  Object forScript(RunOutcome outcome);

  /** Why the run should stop, if it should. */
  Optional<String> objection();
}
