package ringside.runner.schedule;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import ringside.fault.Warning;
import ringside.plan.Settings;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.wire.Job;

/**
 * A plan fitted to a machine, with nothing left to resolve.
 *
 * @param launches in the order that they start
 * @param fellBackToHost whether {@code device auto} found no GPU
 */
public record Schedule(
    List<PlannedExperiment> experiments,
    List<PlannedLaunch> launches,
    List<Warning> warnings,
    boolean fellBackToHost) {

  public static final Schedule EMPTY = new Schedule(List.of(), List.of(), List.of(), false);

  /** Refuses an expectation that speaks of no point. */
  public void requireExpectationsMatch() {
    Expectations.requireMatches(experiments);
  }

  /** With the one experiment of {@code part}, in place of any of that name. */
  public Schedule with(Schedule part) {
    Map<String, PlannedExperiment> byName = new LinkedHashMap<>();
    Stream.concat(experiments.stream(), part.experiments.stream())
        .forEach(one -> byName.put(one.name(), one));
    List<PlannedLaunch> others = withoutLaunchesOf(part.experiments.getFirst().name()).launches;
    return new Schedule(
        List.copyOf(byName.values()),
        Stream.concat(others.stream(), part.launches.stream()).toList(),
        Stream.concat(warnings.stream(), part.warnings.stream()).distinct().toList(),
        fellBackToHost || part.fellBackToHost);
  }

  public Schedule withoutLaunchesOf(String experiment) {
    return new Schedule(
        experiments,
        launches.stream().filter(one -> !one.job().experiment().equals(experiment)).toList(),
        warnings,
        fellBackToHost);
  }

  Schedule withSettings(UnaryOperator<Settings> change) {
    return new Schedule(
        experiments.stream().map(one -> one.withSettings(change)).toList(),
        launches.stream().map(one -> one.withJob(one.job().withSettings(change))).toList(),
        warnings,
        fellBackToHost);
  }

  public List<Job> jobs() {
    return launches.stream().map(PlannedLaunch::job).toList();
  }
}
