package ringside.reports.analysis.trace;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import ringside.reports.analysis.trace.RankInStep.OwnCall;
import ringside.reports.importers.trace.CallShape;

/**
 * Holds a step's transfers against measured curves. Calls that run at once share their links, so
 * the time that any of them runs is held against the sum of their times on the curve.
 */
final class CurveJudge {
  /** A job's calls compete with its compute, where a benchmark's have the machine to themselves. */
  private static final double SLOWER = 1.5;

  /** Of the transfer time. A smaller loss is not what holds the step up. */
  private static final double LEAST_LOSS = 0.2;

  /** Of the transfer time. */
  private static final double LEAST_HELD = 0.5;

  /** A call is small below Hockney's n½, where it gets half the bandwidth of a large one. */
  private static final double SMALL = 2;

  private final JobSteps steps;
  private final Map<CallShape, CallReference> references;
  private final Set<OwnCall> small = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<RankInStep, Double> bucketed = new IdentityHashMap<>();
  private final Map<List<Object>, Double> bucketTimes = new HashMap<>();

  CurveJudge(JobSteps steps, Map<CallShape, CallReference> references) {
    this.steps = steps;
    this.references = references;
    for (List<RankInStep> ranks : steps.steps()) {
      for (RankInStep rank : ranks) {
        rank.calls().stream()
            .filter(call -> isHeld(call) && call.shape().bytes() > 0)
            .collect(groupingBy(call -> List.of(call.shape().withBytes(0), call.part().group())))
            .values()
            .forEach(alike -> bucketed.merge(rank, bucketSmall(alike), Double::sum));
      }
    }
  }

  JobVerdict verdict() {
    double all = transfer(_ -> true);
    double held = transfer(this::isHeld);
    Predicate<OwnCall> large = call -> isHeld(call) && !small.contains(call);
    double slowLoss = transfer(large) > SLOWER * curve(large) ? transfer(large) - curve(large) : 0;
    double bucketedMicros = steps.typical(rank -> bucketed.getOrDefault(rank, 0.0));
    double latencyLoss = transfer(small::contains) - bucketedMicros;
    if (Math.max(slowLoss, latencyLoss) > LEAST_LOSS * all) {
      return slowLoss >= latencyLoss
          ? new JobVerdict.SlowerThanCurve(transfer(large), curve(large))
          : new JobVerdict.LatencyBound(
              sum(small::contains, _ -> 1),
              sum(small::contains, call -> (double) call.shape().bytes()),
              transfer(small::contains),
              curve(small::contains),
              bucketedMicros);
    }
    if (!(held > LEAST_HELD * all)) {
      return new JobVerdict.LacksCurves(all > 0 ? held / all : 0);
    }
    double expected = curve(this::isHeld);
    return SLOWER * held < expected
        ? new JobVerdict.FasterThanCurve(held, expected)
        : new JobVerdict.KeepsToCurve(held, expected);
  }

  /** Marks the small ones of calls that could be merged, and gives their time if they were. */
  private double bucketSmall(List<OwnCall> alike) {
    double microsPerByte = inBuckets(alike) / bytes(alike);
    List<OwnCall> chosen =
        alike.stream()
            .filter(call -> reference(call).micros() > SMALL * microsPerByte * call.shape().bytes())
            .toList();
    double apart = chosen.stream().mapToDouble(call -> reference(call).micros()).sum();
    if (chosen.size() < 2 || !(apart > SMALL * inBuckets(chosen))) {
      return 0;
    }
    small.addAll(chosen);
    return inBuckets(chosen);
  }

  private double inBuckets(List<OwnCall> calls) {
    OwnCall first = calls.getFirst();
    return bucketTimes.computeIfAbsent(
        List.of(first.shape(), bytes(calls)), _ -> reference(first).bucketedMicros(bytes(calls)));
  }

  private static long bytes(List<OwnCall> calls) {
    return calls.stream().mapToLong(call -> call.shape().bytes()).sum();
  }

  private boolean isHeld(OwnCall call) {
    return !call.match().isAmbiguous() && references.containsKey(call.shape());
  }

  private CallReference reference(OwnCall call) {
    return Objects.requireNonNull(references.get(call.shape()));
  }

  private double transfer(Predicate<OwnCall> chosen) {
    return steps.typical(rank -> rank.transferMicros(chosen));
  }

  private double curve(Predicate<OwnCall> chosen) {
    return sum(chosen, call -> reference(call).micros());
  }

  private double sum(Predicate<OwnCall> chosen, ToDoubleFunction<OwnCall> figure) {
    return steps.typical(rank -> rank.calls().stream().filter(chosen).mapToDouble(figure).sum());
  }
}
