package ringside.reports;

import java.util.List;
import java.util.Optional;
import ringside.fault.ExitCode;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.FindingKind;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.render.export.HostsCsv;
import ringside.reports.render.export.LinksCsv;
import ringside.reports.render.export.MetricsText;
import ringside.reports.render.export.SeriesCsv;
import ringside.reports.render.export.StepsCsv;
import ringside.reports.render.export.Tables;
import ringside.reports.render.words.Digest;
import ringside.reports.render.words.Statement;
import ringside.run.RunFiles;
import ringside.run.RunInfo;
import tech.tablesaw.api.Table;

/** What a run shows: its findings with their words, how its gates came out, and its tables. */
public final class Conclusion {
  private final Analysis analysis;
  private final List<Statement> findings;

  Conclusion(Analysis analysis) {
    this.analysis = analysis;
    findings = Statement.allOf(analysis.findings());
  }

  /** All of them, the run's warnings included. */
  public List<Statement> findings() {
    return findings;
  }

  public List<HostVerdict> hosts() {
    return analysis.hosts();
  }

  /** What the command line returns for the run, by what its folder holds. */
  public int exitCode() {
    return failsOnlyUnderStrict() ? ExitCode.GATE_FAILED : judgedExitCode();
  }

  public boolean failsOnlyUnderStrict() {
    return analysis.run().info().strict() && judgedExitCode() == ExitCode.OK && leavesOpen();
  }

  private int judgedExitCode() {
    return findings.stream()
        .mapToInt(one -> exitCode(one.finding()))
        .reduce(comparison().map(Comparison::exitCode).orElse(ExitCode.OK), Math::max);
  }

  private int exitCode(Finding finding) {
    return switch (finding) {
      case Finding.BadHost(HostVerdict host) when host.health() == HostVerdict.Health.WRONG_DATA ->
          ExitCode.WRONG_DATA;
      // A log that is cut off is imported as far as it goes, and one that failed reports wrong
      // data.
      case Finding.Unfinished it when analysis.isImported() ->
          it.run().status() == RunInfo.Status.FAILED ? ExitCode.WRONG_DATA : ExitCode.OK;
      default ->
          switch (finding.kind()) {
            case WRONG_DATA, WRONG_LINKS -> ExitCode.WRONG_DATA;
            case UNFINISHED -> ExitCode.CANNOT_RUN;
            case EXPECTATION_MISSED -> ExitCode.GATE_FAILED;
            default -> ExitCode.OK;
          };
    };
  }

  /** The text of metrics.prom, for a run that ended with this code. */
  public RunFiles.Content metrics(int exitCode) {
    return MetricsText.of(analysis, findings, exitCode);
  }

  public Optional<Comparison> comparison() {
    return analysis.comparison();
  }

  /**
   * Whether a comparison, a link's check against its class, or that of a host, ended without a
   * verdict.
   */
  private boolean leavesOpen() {
    return comparison().filter(Comparison::leavesOpen).isPresent()
        || findings.stream()
            .anyMatch(one ->
                one.finding().kind() == FindingKind.SUSPECT_LINKS
                    || (one.finding() instanceof Finding.HostsJudged hosts
                        && !hosts.open().isEmpty()));
  }

  /** The leading findings, for a console. */
  public List<String> sentences() {
    return Digest.of(findings).sentences();
  }

  /** Likewise, without the {@link #doubts}. */
  public List<String> sentencesBesideDoubts() {
    Digest all = Digest.of(findings);
    List<Statement> first =
        all.first().stream().filter(one -> !isOfGate(one, Severity.CAUTION)).toList();
    return new Digest(first, all.rest()).sentences();
  }

  /** Why a gate failed. */
  public List<String> failures() {
    return ofGates(Severity.FAULT);
  }

  /** What a comparison could not tell. */
  public List<String> doubts() {
    return ofGates(Severity.CAUTION);
  }

  private List<String> ofGates(Severity severity) {
    return Digest.of(findings.stream().filter(one -> isOfGate(one, severity)).toList()).sentences();
  }

  private static boolean isOfGate(Statement statement, Severity severity) {
    Finding finding = statement.finding();
    return finding.severity() == severity
        && (finding instanceof Finding.OfGate
            || (finding instanceof Finding.Diagnostic it && it.isGateResult()));
  }

  /** A new table with the content of results.csv. */
  public Table results() {
    return Tables.of("results", out -> SeriesCsv.results(analysis, out));
  }

  /** Likewise of fits.csv. */
  public Table fits() {
    return Tables.of("fits", out -> SeriesCsv.fits(analysis, out));
  }

  /** Likewise of links.csv; it has no rows for a run without links. */
  public Table links() {
    return Tables.of("links", out -> LinksCsv.write(analysis, out));
  }

  /** Likewise of steps.csv; it has no rows for a run without steps. */
  public Table steps() {
    return Tables.of("steps", out -> StepsCsv.write(analysis, out));
  }

  /** Likewise of hosts.csv, which is written only for several hosts. */
  public Table hostTable() {
    return Tables.of("hosts", out -> HostsCsv.write(analysis.hosts(), out));
  }
}
