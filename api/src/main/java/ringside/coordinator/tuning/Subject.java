package ringside.coordinator.tuning;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import ringside.plan.DType;
import ringside.plan.Experiment;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Target;
import ringside.runner.schedule.PlannedLaunch;

/**
 * A target, with the series and the launch that stand for it.
 *
 * @param experiment as the script gave it
 */
record Subject(Target target, Experiment experiment, PlannedLaunch launch, Series series) {
  static Subject of(Experiment experiment, PlannedLaunch launch, Series series) {
    List<Integer> group = series.groups().getFirst();
    long nodes = group.stream().map(launch.layout().hostOfRank()::get).distinct().count();
    Target target = new Target(series.settings().get(Words.OP), group.size(), (int) nodes);
    return new Subject(target, experiment, launch, series);
  }

  /** Another op on the same ranks, at those of {@code sizes} that it can have. */
  Subject with(Op op, List<Long> sizes) {
    Settings settings =
        series
            .settings()
            .with(Words.OP, op)
            .with(Words.DTYPE, DType.FLOAT32)
            .without(Words.REDUCTION);
    return of(
        experiment,
        launch,
        series.with(settings, Series.rounded(sizes, settings, series.groups())));
  }

  List<Long> sizes() {
    return series.sizes();
  }

  boolean scriptGives(Word<?> word) {
    return experiment.axes().containsKey(word.column());
  }

  /** A variable's value for its ranks, from the script or else from this process. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(
            launch.job().settings().variables().getOrDefault(name, System.getenv(name)))
        .filter(value -> !value.isEmpty() && !value.equals(Words.UNSET));
  }

  // One tuning has one subject for each target, and the rest is large.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Subject that && target.equals(that.target);
  }

  @Override
  public int hashCode() {
    return target.hashCode();
  }
}
