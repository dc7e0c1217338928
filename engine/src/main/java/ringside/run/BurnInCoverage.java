package ringside.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import ringside.plan.Words;

/** The time that the stored slices of a burn-in cover, and its requested {@code duration}. */
public record BurnInCoverage(String experiment, Duration covered, Duration requested) {
  /** Earlier releases counted the start-up and the first pass, which no slice covers. */
  private static final double MIN_COVERED_FRACTION = 0.9;

  /** Returns the experiments whose burn-in is shorter than requested, or never began. */
  public static List<BurnInCoverage> findIncomplete(StoredRun run) {
    List<Slice> slices = new ArrayList<>();
    run.forEachSlice(slices::add);
    List<BurnInCoverage> incomplete = new ArrayList<>();
    for (RunInfo.PlannedExperiment experiment : run.info().plan()) {
      String name = experiment.name();
      Duration covered =
          sumCoveredTime(slices.stream().filter(slice -> slice.experiment().equals(name)).toList());
      experiment
          .settings()
          .find(Words.DURATION)
          .filter(requested -> covered.toMillis() < MIN_COVERED_FRACTION * requested.toMillis())
          .ifPresent(requested -> incomplete.add(new BurnInCoverage(name, covered, requested)));
    }
    return incomplete;
  }

  /** Counts each interval once, as the series of a launch share their intervals. */
  public static Duration sumCoveredTime(List<Slice> slices) {
    return Duration.ofMillis(
        slices.stream()
            .map(slice -> Map.entry(slice.fromMillis(), slice.toMillis()))
            .distinct()
            .mapToLong(interval -> interval.getValue() - interval.getKey())
            .sum());
  }
}
