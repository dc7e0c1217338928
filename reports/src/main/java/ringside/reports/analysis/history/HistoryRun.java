package ringside.reports.analysis.history;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import ringside.reports.analysis.compare.MachineChanges;
import ringside.run.RunInfo.Status;

/**
 * One run of a history.
 *
 * @param number counts from 1, by the time of starting
 * @param folder relative to the history's
 * @param previous the number of the last earlier run of the same experiments, or 0
 * @param regressed whether its own comparison with a baseline found it slower
 * @param slower whether that did, or holding it against the runs before it does now
 * @param rebaselined the reason, where its times were taken as the new normal
 * @param changes in the machine since the previous run
 */
public record HistoryRun(
    int number,
    Path folder,
    Optional<String> label,
    Instant started,
    int previous,
    Status status,
    long wrongPoints,
    boolean regressed,
    boolean slower,
    Optional<String> rebaselined,
    List<MachineChanges.Difference> changes) {

  HistoryRun foundSlower() {
    return new HistoryRun(
        number,
        folder,
        label,
        started,
        previous,
        status,
        wrongPoints,
        regressed,
        true,
        rebaselined,
        changes);
  }

  /** Whether it failed its comparison, and the run before it did not. */
  public boolean beginsRegression(List<HistoryRun> history) {
    return regressed && (previous == 0 || !history.get(previous - 1).regressed);
  }
}
