package ringside.reports.render.words;

import java.util.List;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.FindingKind;

/**
 * A finding in the words that the console and the pages share.
 *
 * @param sentence stands on its own
 * @param details what the sentence sums up, where it cannot hold it all
 */
public record Statement(Finding finding, String sentence, List<String> details) {
  public static List<Statement> allOf(List<Finding> findings) {
    return findings.stream().map(Statement::of).toList();
  }

  static Statement of(Finding finding) {
    return new Statement(finding, RunWords.sentence(finding), detailsOf(finding));
  }

  private static List<String> detailsOf(Finding finding) {
    return switch (finding) {
      case Finding.OfLinks links -> LinkWords.details(links);
      case Finding.OfBurnIn burnIn -> BurnInWords.details(burnIn);
      case Finding.OfGate gate -> GateWords.details(gate);
      default -> RunWords.details(finding);
    };
  }

  /** Whether it was told while the run went on, or while a history was read. */
  public boolean isWarning() {
    return finding.kind() == FindingKind.WARNING;
  }
}
