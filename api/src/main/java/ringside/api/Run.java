package ringside.api;

import java.nio.file.Path;
import java.util.List;
import ringside.coordinator.RunOutcome;
import ringside.reports.Conclusion;
import ringside.reports.Reports;
import ringside.run.StoredRun;
import tech.tablesaw.api.Table;

/** A run that has ended, whole or in part. Each call for a table makes a new one. */
public final class Run {
  private final RunOutcome outcome;

  Run(RunOutcome outcome) {
    this.outcome = outcome;
  }

  /**
   * What the command line returns: 0 all is well, 1 a gate failed, 2 the baseline matches nothing,
   * 3 the run did not finish, 4 wrong data. The highest that applies wins.
   */
  public int exitCode() {
    return outcome.exitCode();
  }

  /** Holds the samples, the tables and {@code report.html}. */
  public Path folder() {
    return outcome.folder();
  }

  /** As {@code results.csv}: a row for each point and group. */
  public Table results() {
    return Uninterruptible.getResult(conclusion()::results);
  }

  /** As {@code fits.csv}: the alpha and beta of each series, by range of sizes. */
  public Table fits() {
    return Uninterruptible.getResult(conclusion()::fits);
  }

  /** As {@code links.csv}: a row for each pair of ranks, and none in a run without links. */
  public Table links() {
    return Uninterruptible.getResult(conclusion()::links);
  }

  /** As {@code steps.csv}: a row for each part of each step, and none in a run without steps. */
  public Table steps() {
    return Uninterruptible.getResult(conclusion()::steps);
  }

  /** As {@code hosts.csv}: a row for each host, also where there is only one. */
  public Table hosts() {
    return Uninterruptible.getResult(conclusion()::hostTable);
  }

  /** All that the reports state, warnings included. */
  public List<RunFinding> findings() {
    return conclusion().findings().stream().map(RunFinding::new).toList();
  }

  /** The sentences that the reports open with. */
  public List<String> summary() {
    return conclusion().sentences();
  }

  /** Likewise, without a comparison's doubts, which a listener has had as warnings. */
  public List<String> summaryBesideDoubts() {
    return conclusion().sentencesBesideDoubts();
  }

  /** Why an {@code expect} or the baseline failed the run, in sentences. Empty if none did. */
  public List<String> failedGates() {
    return conclusion().failures();
  }

  // A full disk leaves samples without reports.
  private Conclusion conclusion() {
    return outcome
        .conclusion()
        .orElseGet(
            () -> RingsideException.translating(() -> Reports.read(StoredRun.open(folder()))));
  }
}
