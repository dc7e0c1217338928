package ringside.reports.analysis.trace;

import java.util.List;
import java.util.function.Predicate;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.Intervals;
import ringside.reports.importers.trace.Intervals.IntervalsBuilder;
import ringside.reports.importers.trace.RankTrace;
import ringside.reports.importers.trace.RankTrace.ProfilerStep;
import ringside.reports.importers.trace.TracedCall;

/**
 * What one rank did in one step. Calls can run at once, so times are unions and not sums.
 *
 * @param calls those with a time
 */
record RankInStep(RankTrace trace, ProfilerStep step, List<OwnCall> calls) {

  /** The rank waits first, so the transfer is the end of its part. */
  record OwnCall(TracedCall part, MatchedCall match) {
    CallShape shape() {
      return match.shape();
    }

    double transferStart() {
      return part.end() - match.transferMicros();
    }
  }

  private Intervals busy() {
    IntervalsBuilder busy = Intervals.builder();
    calls.forEach(call -> busy.add(call.part.start(), call.part.end()));
    return busy.build();
  }

  /** In calls, waiting or transferring. */
  double busyMicros() {
    return busy().micros();
  }

  /** In calls, with no compute beside them; NaN where the trace holds no compute. */
  double exposedMicros() {
    Intervals busy = busy();
    return trace
        .work()
        .map(work -> busy.micros() - busy.intersect(work).micros())
        .orElse(Double.NaN);
  }

  double transferMicros(Predicate<OwnCall> chosen) {
    IntervalsBuilder transfers = Intervals.builder();
    calls.stream()
        .filter(chosen)
        .forEach(call -> transfers.add(call.transferStart(), call.part.end()));
    return transfers.build().micros();
  }
}
