package ringside.reports.analysis.findings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Outcome;

/** What a comparison shows, the gravest first. */
public final class ComparisonFindings {
  private static final double NOTABLE_STATE_RATIO = 1.2;

  private ComparisonFindings() {}

  public static List<Finding> of(Comparison comparison) {
    List<Finding> found = new ArrayList<>(moved(comparison, Outcome.SLOWER));
    found.addAll(findGateFailures(comparison, ""));
    if (comparison.matchesNothing() && comparison.notCompared().isEmpty()) {
      found.add(new Finding.NothingMatched(comparison));
    } else if (comparison.gated().findAny().isPresent()) {
      found.add(
          new Finding.Compared(
              comparison,
              median(comparison.gated().map(row -> row.ratio().value())).orElseThrow(),
              comparison
                  .gated()
                  .map(Comparison.Row::detectable)
                  .filter(Objects::nonNull)
                  .sorted()
                  .toList()));
    }
    comparison.drifts().forEach(drift -> found.add(new Finding.Drifted(drift)));
    comparison.warnings().forEach(warning -> found.add(new Finding.BaselineWarned(warning)));
    double state = median(comparison.points().stream().map(Comparison.Row::stateRatio)).orElse(1);
    if (state > NOTABLE_STATE_RATIO || state < 1 / NOTABLE_STATE_RATIO) {
      found.add(new Finding.HostsMoved(state));
    }
    if (!comparison.changes().isEmpty()) {
      found.add(new Finding.MachineChanged(comparison.changes()));
    }
    if (!comparison.onlyInBaseline().isEmpty()) {
      found.add(new Finding.OnlyInBaseline(comparison.onlyInBaseline()));
    }
    if (!comparison.onlyInRun().isEmpty()) {
      found.add(new Finding.OnlyInRun(comparison.onlyInRun()));
    }
    found.addAll(moved(comparison, Outcome.FASTER));
    return found;
  }

  /** Why it fails the gate, other than by a slowdown. Each message starts with {@code prefix}. */
  public static List<Finding.Diagnostic> findGateFailures(Comparison comparison, String prefix) {
    List<Finding.Diagnostic> failures = new ArrayList<>();
    comparison
        .notCompared()
        .forEach(reason -> failures.add(new NotCompared(prefix + reason.message(), reason.fix())));
    boolean hasLogs = Boolean.TRUE.equals(comparison.hasLogs());
    comparison
        .findInsufficientSensitivity()
        .ifPresent(one -> failures.add(new InsufficientSensitivity(prefix, one, hasLogs)));
    return failures;
  }

  private static List<Finding> moved(Comparison comparison, Outcome outcome) {
    return comparison.stretches().stream()
        .filter(stretch -> stretch.outcome() == outcome)
        .sorted(Comparator.comparingDouble(one -> -Math.abs(Math.log(one.ratio().value()))))
        .<Finding>map(Finding.Moved::new)
        .toList();
  }

  private static OptionalDouble median(Stream<Double> values) {
    double[] all = values.mapToDouble(Double::doubleValue).toArray();
    return all.length == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(StatUtils.percentile(all, 50));
  }
}
