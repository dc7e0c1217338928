package ringside.reports.analysis.findings;

import java.util.Map;

/** The gate did not compare what the script requests. */
record NotCompared(String message, String fix) implements Finding.Diagnostic {
  @Override
  public FindingKind kind() {
    return FindingKind.NOT_COMPARED;
  }

  @Override
  public Map<String, String> subject() {
    return Map.of();
  }

  @Override
  public Map<String, Double> figures() {
    return Map.of();
  }

  @Override
  public boolean isGateResult() {
    return true;
  }
}
