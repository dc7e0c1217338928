package ringside.runner.schedule;

import java.time.Duration;
import java.util.List;
import java.util.function.ToIntFunction;
import ringside.fault.Warning;
import ringside.machine.survey.HostSurvey;
import ringside.plan.Settings;

/** The machines that a plan is fitted to. */
public interface Site {
  /**
   * Where the ranks of one launch go.
   *
   * @param timeout the experiment's, for hosts that must be asked
   * @param gpus how many GPUs the launch may use on a host; 0 on host memory
   */
  Layout layout(Settings asked, Duration timeout, ToIntFunction<HostSurvey> gpus);

  /** Why a launch may get other hosts than its user thinks. */
  default List<Warning> warnings(Settings asked) {
    return List.of();
  }
}
