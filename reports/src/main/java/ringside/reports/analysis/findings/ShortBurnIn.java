package ringside.reports.analysis.findings;

import java.util.Map;
import java.util.TreeMap;
import ringside.plan.Durations;
import ringside.run.BurnInCoverage;

/** A burn-in that did not run for its {@code duration}. */
record ShortBurnIn(BurnInCoverage coverage) implements Finding.Diagnostic {
  @Override
  public FindingKind kind() {
    return FindingKind.UNFINISHED;
  }

  @Override
  public Map<String, String> subject() {
    return Map.of("experiment", coverage.experiment());
  }

  @Override
  public Map<String, Double> figures() {
    return new TreeMap<>(
        Map.of(
            "seconds", coverage.covered().toMillis() / 1000.0,
            "requested_seconds", coverage.requested().toMillis() / 1000.0));
  }

  @Override
  public String message() {
    return "The burn-in '%s' ran for %s s of the %s requested."
        .formatted(
            coverage.experiment(),
            coverage.covered().toSeconds(),
            Durations.text(coverage.requested()));
  }

  @Override
  public String fix() {
    return "Run it again, or repeat it with --resume.";
  }
}
