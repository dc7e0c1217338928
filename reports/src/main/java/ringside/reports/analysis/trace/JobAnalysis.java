package ringside.reports.analysis.trace;

import static java.util.Comparator.comparingDouble;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.JobTrace;
import ringside.run.StoredRun;

/**
 * All that a job's traces show.
 *
 * @param typical empty where no step holds a call with a time
 * @param verdict empty without a run to hold the job against
 */
public record JobAnalysis(
    JobTrace job,
    List<CallSummary> collectives,
    List<RankLateness> ranks,
    JobTimes times,
    Blindness blindness,
    Optional<TypicalStep> typical,
    Map<CallShape, CallReference> references,
    Optional<JobVerdict> verdict) {

  /**
   * A typical step of a mean rank, in microseconds.
   *
   * @param steps how many were judged
   * @param busy in calls, waiting or transferring
   * @param exposed in calls with no compute beside them; NaN where the traces hold no compute
   */
  public record JobTimes(int steps, double step, double busy, double transfer, double exposed) {}

  /**
   * Counts of the ranks' calls that tell less than they might.
   *
   * @param untimed enqueued, with no kernel in the trace
   * @param ambiguous made more often by some ranks than by others
   * @param groupless with no members named
   * @param partial with a time, but not from all their ranks
   */
  public record Blindness(long untimed, long ambiguous, long groupless, long partial) {}

  public static JobAnalysis of(JobTrace job, Optional<StoredRun> against) {
    List<MatchedCall> calls = MatchedCall.allOf(job);
    JobSteps steps = JobSteps.of(job, calls);
    List<RankLateness> ranks = RankLateness.allOf(job, calls, steps);
    Map<CallShape, CallReference> references =
        against.map(run -> CallReference.allOf(run, job, calls)).orElse(Map.of());
    List<RankLateness> late = latestFirst(ranks, RankLateness::isLate);
    return new JobAnalysis(
        job,
        CallSummary.allOf(calls),
        ranks,
        new JobTimes(
            steps.steps().size(),
            steps.typical(rank -> rank.step().micros()),
            steps.typical(RankInStep::busyMicros),
            steps.typical(rank -> rank.transferMicros(_ -> true)),
            steps.typical(RankInStep::exposedMicros)),
        new Blindness(
            calls.stream()
                .flatMap(call -> call.parts().stream())
                .filter(it -> !it.isTimed())
                .count(),
            calls.stream().filter(MatchedCall::isAmbiguous).count(),
            calls.stream().filter(call -> call.last().group().members().isEmpty()).count(),
            calls.stream().filter(call -> call.last().isTimed() && !call.isWhole()).count()),
        steps.steps().isEmpty() ? Optional.empty() : Optional.of(new TypicalStep(steps)),
        references,
        against.map(_ ->
            late.isEmpty()
                ? new CurveJudge(steps, references).verdict()
                : new JobVerdict.WaitsForRanks(late)));
  }

  public List<RankLateness> latestFirst(Predicate<RankLateness> chosen) {
    return latestFirst(ranks, chosen);
  }

  private static List<RankLateness> latestFirst(
      List<RankLateness> ranks, Predicate<RankLateness> chosen) {
    return ranks.stream().filter(chosen).sorted(comparingDouble(it -> -it.lagMicros())).toList();
  }
}
