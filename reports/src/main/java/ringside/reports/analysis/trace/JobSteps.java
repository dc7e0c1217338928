package ringside.reports.analysis.trace;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import ringside.reports.analysis.trace.RankInStep.OwnCall;
import ringside.reports.importers.trace.JobTrace;
import ringside.reports.importers.trace.RankTrace;
import ringside.reports.importers.trace.RankTrace.ProfilerStep;
import ringside.reports.importers.trace.TracedCall;

/**
 * The steps that all files hold, and in which some rank communicates.
 *
 * @param steps each with its ranks, in the job's order
 */
record JobSteps(List<List<RankInStep>> steps) {

  static JobSteps of(JobTrace job, List<MatchedCall> calls) {
    Map<List<Number>, List<OwnCall>> byRankAndStep = new HashMap<>();
    for (MatchedCall call : calls) {
      for (TracedCall part : call.parts()) {
        if (part.isTimed()) {
          byRankAndStep
              .computeIfAbsent(List.of(part.rank(), part.step()), _ -> new ArrayList<>())
              .add(new OwnCall(part, call));
        }
      }
    }
    Map<Long, List<RankInStep>> steps = new TreeMap<>();
    for (RankTrace rank : job.ranks()) {
      Map<Long, ProfilerStep> own = new HashMap<>();
      rank.steps().forEach(step -> own.putIfAbsent(step.number(), step));
      own.keySet().retainAll(job.steps());
      own.forEach((number, step) ->
          steps
              .computeIfAbsent(number, _ -> new ArrayList<>())
              .add(
                  new RankInStep(
                      rank,
                      step,
                      byRankAndStep.getOrDefault(List.of(rank.rank(), number), List.of()))));
    }
    return new JobSteps(
        steps.values().stream()
            .filter(ranks -> ranks.stream().anyMatch(rank -> !rank.calls().isEmpty()))
            .toList());
  }

  /** The median over the steps of the mean over the ranks; NaN without a step. */
  double typical(ToDoubleFunction<RankInStep> figure) {
    return CallSummary.median(steps.stream().mapToDouble(ranks -> mean(ranks, figure)));
  }

  static double mean(List<RankInStep> ranks, ToDoubleFunction<RankInStep> figure) {
    return ranks.stream().mapToDouble(figure).filter(Double::isFinite).average().orElse(Double.NaN);
  }

  static double length(List<RankInStep> ranks) {
    return mean(ranks, rank -> rank.step().micros());
  }

  /** The step of median length. */
  List<RankInStep> middle() {
    return steps.stream()
        .sorted(comparingDouble(JobSteps::length))
        .toList()
        .get((steps.size() - 1) / 2);
  }
}
