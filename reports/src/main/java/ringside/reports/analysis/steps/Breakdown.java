package ringside.reports.analysis.steps;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import ringside.plan.DeviceKind;
import ringside.plan.Series;
import ringside.plan.Step;
import ringside.plan.Words;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.SeriesKey;
import ringside.reports.analysis.results.Sweep;
import ringside.run.Median;
import ringside.run.PartTime;
import ringside.run.Point;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/**
 * Where a step's time goes.
 *
 * @param times one for each part: the medians of its launches
 */
public record Breakdown(Curve curve, Step step, List<PartTime> times) {
  /** An overlap that hides less of what it could has none to speak of. */
  private static final double LEAST_HIDDEN = 0.25;

  /** Where less than this share of an overlap could be hidden, noise would decide. */
  private static final double LEAST_AT_STAKE = 0.2;

  /**
   * A part with its totals over all its calls.
   *
   * @param number from 1, as written
   * @param exposedNanos by how much the step would be shorter without it
   */
  public record PartCost(
      Breakdown of,
      int number,
      Step.Part part,
      long calls,
      double aloneNanos,
      double exposedNanos) {}

  /** An overlap of communication and computation, with the time of each alone. */
  public record Overlap(List<Integer> numbers, double nanos, double computeNanos, double opsNanos) {
    /** Of what lanes that cost each other nothing would hide. */
    public double hiddenShare() {
      return Math.clamp((computeNanos + opsNanos - nanos) / Math.min(computeNanos, opsNanos), 0, 1);
    }
  }

  /** Of each step that has times and right data. */
  public static List<Breakdown> allOf(StoredRun run, List<Sweep> sweeps) {
    Map<Point, Step> steps = new HashMap<>();
    for (RunInfo.PlannedExperiment experiment : run.info().plan()) {
      for (Series series : experiment.series()) {
        Optional.ofNullable(series.step())
            .ifPresent(step -> steps.put(new Point(experiment.name(), series.settings(), 0), step));
      }
    }
    if (steps.isEmpty()) {
      return List.of();
    }
    Map<SeriesKey, List<List<PartTime>>> launches = new HashMap<>();
    run.forEachMeasurement(point -> {
      Step step = steps.get(point.point());
      if (step != null && point.parts().size() == step.parts().size()) {
        launches.computeIfAbsent(SeriesKey.of(point), _ -> new ArrayList<>()).add(point.parts());
      }
    });
    List<Breakdown> all = new ArrayList<>();
    for (Curve curve : Curve.allOf(sweeps)) {
      Step step = steps.get(new Point(curve.key().experiment(), curve.key().settings(), 0));
      List<List<PartTime>> measured = launches.get(curve.key());
      if (step != null && measured != null && !curve.sound().isEmpty()) {
        all.add(new Breakdown(curve, step, medians(measured)));
      }
    }
    return all;
  }

  private static List<PartTime> medians(List<List<PartTime>> launches) {
    return IntStream.range(0, launches.getFirst().size())
        .mapToObj(part -> launches.stream().map(launch -> launch.get(part)).toList())
        .map(all ->
            new PartTime(
                median(all, PartTime::aloneNanos),
                median(all, PartTime::stageNanos),
                median(all, PartTime::withoutNanos)))
        .toList();
  }

  private static double median(List<PartTime> launches, ToDoubleFunction<PartTime> figure) {
    return Median.of(launches.stream().mapToDouble(figure).toArray()).value();
  }

  public Result whole() {
    return curve.sound().getFirst();
  }

  public List<PartCost> parts() {
    long[] calls = new long[times.size()];
    long[] stages = new long[times.size()];
    for (Step.Stage stage : step.stages()) {
      stage.calls().forEach(part -> calls[part]++);
      stage.parts().forEach(part -> stages[part]++);
    }
    return IntStream.range(0, times.size())
        .mapToObj(at ->
            new PartCost(
                this,
                at + 1,
                step.parts().get(at),
                calls[at],
                calls[at] * times.get(at).aloneNanos(),
                stages[at] * exposedInStage(at)))
        .toList();
  }

  /** Noise can make an overlap quicker with a hidden part than without it. */
  public double exposedInStage(int part) {
    return Math.max(0, times.get(part).stageNanos() - times.get(part).withoutNanos());
  }

  public double nanos(Step.Stage stage) {
    return times.get(stage.parts().getFirst()).stageNanos();
  }

  /** Of its stages one by one, each of which the ranks start together. */
  public double stagesNanos() {
    return step.stages().stream().mapToDouble(this::nanos).sum();
  }

  /** What the step would take without any communication. On host memory, lanes share one thread. */
  public double computeNanos() {
    boolean oneThread = curve.key().settings().get(Words.DEVICE) == DeviceKind.HOST;
    return step.stages().stream()
        .map(stage -> lanes(stage, Step.Part::computes))
        .mapToDouble(lanes -> oneThread ? lanes.getSum() : lanes.getMax())
        .sum();
  }

  /** The overlaps in which communication made next to no progress beside the computation. */
  public List<Overlap> stalled() {
    List<Overlap> found = new ArrayList<>();
    for (Step.Stage stage : step.distinctStages()) {
      List<List<Integer>> computing =
          stage.lanes().stream().filter(lane -> lane.stream().anyMatch(this::computes)).toList();
      if (stage.overlaps()
          && computing.size() == 1
          && computing.getFirst().stream().allMatch(this::computes)) {
        double compute = lanes(stage, Step.Part::computes).getSum();
        // Several lanes of ops may share a link, so they count as they ran without the computation.
        double ops =
            computing.getFirst().stream().distinct().count() == 1
                ? times.get(computing.getFirst().getFirst()).withoutNanos()
                : lanes(stage, part -> !part.computes()).getSum();
        found.add(
            new Overlap(
                stage.parts().stream().map(at -> at + 1).sorted().toList(),
                nanos(stage),
                compute,
                ops));
      }
    }
    return found.stream()
        .filter(one ->
            Math.min(one.computeNanos, one.opsNanos)
                >= LEAST_AT_STAKE * (one.computeNanos + one.opsNanos))
        .filter(one -> one.hiddenShare() < LEAST_HIDDEN)
        .toList();
  }

  private boolean computes(int part) {
    return step.parts().get(part).computes();
  }

  private DoubleSummaryStatistics lanes(Step.Stage stage, Predicate<Step.Part> counts) {
    return stage.lanes().stream()
        .mapToDouble(lane ->
            lane.stream()
                .filter(at -> counts.test(step.parts().get(at)))
                .mapToDouble(at -> times.get(at).aloneNanos())
                .sum())
        .summaryStatistics();
  }

  /** The op that adds the most to the step. */
  public Optional<PartCost> costliestOp() {
    return parts().stream()
        .filter(one -> !one.part().computes())
        .max(Comparator.comparingDouble(PartCost::exposedNanos));
  }
}
