package ringside.reports.analysis.findings;

/** How much a finding should worry its reader. */
public enum Severity {
  FAULT,
  CAUTION,
  RESULT
}
