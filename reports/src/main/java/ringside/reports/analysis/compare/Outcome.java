package ringside.reports.analysis.compare;

import com.fasterxml.jackson.annotation.JsonValue;
import ringside.plan.Names;

/** How a run, or one of its points, stands against the baseline. The gravest comes last. */
public enum Outcome {
  /** Within the tolerance, and with little enough noise that a clear slowdown would have shown. */
  SAME,
  FASTER,
  CANNOT_TELL,
  SLOWER;

  @JsonValue
  public String word() {
    return Names.of(this);
  }
}
