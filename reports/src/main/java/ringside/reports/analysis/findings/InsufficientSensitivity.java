package ringside.reports.analysis.findings;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import ringside.reports.analysis.compare.Sensitivity;

/**
 * The gate could not detect a doubling at most points.
 *
 * @param prefix names the run, where the context does not
 */
record InsufficientSensitivity(String prefix, Sensitivity sensitivity, boolean hasLogs)
    implements Finding.Diagnostic {
  @Override
  public FindingKind kind() {
    return FindingKind.INSUFFICIENT_SENSITIVITY;
  }

  @Override
  public Map<String, String> subject() {
    return Map.of();
  }

  @Override
  public Map<String, Double> figures() {
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("points", (double) sensitivity.pointCount());
    figures.put("insensitive_points", (double) sensitivity.insensitiveCount());
    Optional.ofNullable(sensitivity.requiredLaunches())
        .ifPresent(launches -> figures.put("required_launches", (double) launches));
    return figures;
  }

  @Override
  public String message() {
    return "%sInsufficient sensitivity: a doubling of the time would go undetected at %s of %s points."
        .formatted(prefix, sensitivity.insensitiveCount(), sensitivity.pointCount());
  }

  @Override
  public String fix() {
    Integer launches = sensitivity.requiredLaunches();
    if (launches == null) {
      return "The runs differ too much for more launches to help: reduce other load, add baseline runs, or pass --tolerance 100%.";
    }
    return hasLogs
        ? "Import the logs of %s launches into each run.".formatted(launches)
        : "Set 'launches %s' in the script, for this and all later runs.".formatted(launches);
  }

  @Override
  public boolean isGateResult() {
    return true;
  }
}
