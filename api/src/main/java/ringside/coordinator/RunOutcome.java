package ringside.coordinator;

import java.nio.file.Path;
import java.util.Optional;
import ringside.reports.Conclusion;
import ringside.reports.Reports;
import ringside.run.StoredRun;

/**
 * How a run ended.
 *
 * @param conclusion empty if the reports could not be written
 */
public record RunOutcome(Path folder, int exitCode, Optional<Conclusion> conclusion) {
  /** That of a stored run, which is only read. */
  public static RunOutcome of(Path folder) {
    Conclusion conclusion = Reports.read(StoredRun.open(folder));
    return new RunOutcome(folder, conclusion.exitCode(), Optional.of(conclusion));
  }
}
