package ringside.rank;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ringside.plan.Series;
import ringside.plan.Step;
import ringside.plan.Step.PlacedPart;
import ringside.plan.Words;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.Unsupported;
import ringside.rank.measure.GroupCommunicators;
import ringside.rank.measure.Sampler;
import ringside.rank.measure.Samples;
import ringside.rank.measure.TimingLoop;
import ringside.rank.verify.Verifier;
import ringside.run.Measurement;
import ringside.run.Median;
import ringside.run.PartTime;

/** Takes a rank through a step: bind, fill, time the whole, check it, and time its parts. */
final class StepRunner {
  /** A rehearsal goes through every call of what it rehearses, so it is bounded by time. */
  private static final long FIRST_REHEARSAL_NANOS = 200_000_000;

  private static final long LATER_REHEARSAL_NANOS = 10_000_000;

  /** Gives each part other data, so that one that lands in another's place is seen. */
  private static final long SEEDS_OF_PART = 1 << 20;

  private final PointRunner points;
  private final GroupCommunicators all;
  private final Series series;
  private final Step step;
  private final List<PlacedPart> placed;
  private final BoundStep bound;
  private final Map<List<List<PlacedPart>>, Double> medians = new HashMap<>();

  private StepRunner(
      PointRunner points, GroupCommunicators all, Series series, Step step, BoundStep bound) {
    this.points = points;
    this.all = all;
    this.series = series;
    this.step = step;
    this.bound = bound;
    placed = step.placed();
  }

  /** {@code all} holds every rank of the launch. */
  static PointOutcome run(
      PointRunner points, GroupCommunicators all, Series series, Step step, boolean withParts) {
    try (BoundStep bound = new BoundStep(points.resources(), series, points.buffers())) {
      return new StepRunner(points, all, series, step, bound).run(withParts);
    } catch (Unsupported refusal) {
      return PointOutcome.unsupported(String.valueOf(refusal.getMessage()));
    }
  }

  private PointOutcome run(boolean withParts) {
    bound.bind(placed);
    bound
        .ops()
        .forEach((part, op) -> points.verifier().fill(op.operation(), op.members(), seed(part)));
    Prepared whole =
        bound.prepare(step.stages().stream().map(stage -> lanes(stage, _ -> true)).toList());
    Samples samples = sample(whole, FIRST_REHEARSAL_NANOS);
    points.resources().gpu().ifPresent(RankGpu::warnOfThrottling);
    boolean verifies = series.settings().get(Words.VERIFY);
    Optional<String> wrong = verifies ? check(whole) : Optional.empty();
    List<PartTime> parts = withParts ? timeParts() : List.of();
    return PointOutcome.timed(
        samples, all.members(), all.group().rank(), wrong, notes(verifies), parts);
  }

  /** The whole step runs once more, so that lanes that spoil each other's data are caught. */
  private Optional<String> check(Prepared whole) {
    Verifier verifier = points.verifier();
    bound.ops().forEach((part, op) -> verifier.arm(op.operation(), op.members(), seed(part)));
    whole.runOnce(0);
    return bound.ops().entrySet().stream()
        .flatMap(one -> {
          BoundStep.BoundOp op = one.getValue();
          return verifier
              .inspect(op.operation(), op.prepared().result(), op.members(), seed(one.getKey()))
              .map(found ->
                  "in part %s, %s, %s"
                      .formatted(
                          placed.indexOf(one.getKey()) + 1, one.getKey().part().text(), found))
              .stream();
        })
        .findFirst();
  }

  // Differences of whole steps would drown a small part in their noise, so only its stage is timed.
  private List<PartTime> timeParts() {
    Map<Integer, PartTime> times = new TreeMap<>();
    for (Step.Stage stage : step.distinctStages()) {
      for (int part : stage.parts()) {
        List<List<PlacedPart>> alone =
            lanes(stage, other -> other == part).stream()
                .map(lane -> lane.stream().limit(1).toList())
                .toList();
        times.put(
            part,
            new PartTime(
                median(alone),
                median(lanes(stage, _ -> true)),
                stage.overlaps() ? median(lanes(stage, other -> other != part)) : 0));
      }
    }
    return List.copyOf(times.values());
  }

  private List<List<PlacedPart>> lanes(Step.Stage stage, Predicate<Integer> keeps) {
    return stage.lanes().stream()
        .map(lane -> lane.stream().filter(keeps).map(placed::get).toList())
        .toList();
  }

  private double median(List<List<PlacedPart>> stage) {
    return medians.computeIfAbsent(
        stage,
        _ ->
            Median.of(sample(bound.prepare(List.of(stage)), LATER_REHEARSAL_NANOS).slowestNanos())
                .value());
  }

  private Samples sample(Prepared prepared, long rehearsalNanos) {
    TimingLoop.rehearse(prepared, rehearsalNanos);
    return new Sampler(all, prepared, series.settings(), points.showProgress()).run();
  }

  /** Whole on the first rank, which may sit out of the parts that they are about. */
  private List<String> notes(boolean verifies) {
    Set<String> own = new LinkedHashSet<>();
    bound.ops().values().forEach(op -> own.addAll(op.prepared().notes()));
    if (bound.serializesCollectives()) {
      own.add("collectives of different lanes ran one at a time, as NCCL before 2.26 requires");
    }
    if (verifies && points.verifier().fellBackToHost()) {
      own.add(Measurement.CHECKED_ON_HOST);
    }
    return all.group().gather(own.toArray(String[]::new), String[].class).stream()
        .flatMap(Stream::of)
        .distinct()
        .toList();
  }

  private long seed(PlacedPart part) {
    return series.settings().get(Words.SEED) + SEEDS_OF_PART * placed.indexOf(part);
  }
}
