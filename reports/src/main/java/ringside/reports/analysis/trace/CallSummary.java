package ringside.reports.analysis.trace;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.TracedCall;

/**
 * All the calls of one shape. A figure that the traces do not tell is NaN.
 *
 * @param calls the most that one rank made
 * @param transferMicros the median
 * @param waitMicros the mean, since a late rank may show in few of them
 */
public record CallSummary(CallShape shape, long calls, double transferMicros, double waitMicros) {

  /** By op and size. */
  static List<CallSummary> allOf(List<MatchedCall> calls) {
    return calls.stream().collect(groupingBy(MatchedCall::shape)).values().stream()
        .map(CallSummary::of)
        .sorted(
            Comparator.comparing(
                CallSummary::shape,
                Comparator.comparing(CallShape::name)
                    .thenComparing(CallShape::dtypeName)
                    .thenComparingInt(CallShape::groupSize)
                    .thenComparingLong(CallShape::bytes)))
        .toList();
  }

  private static CallSummary of(List<MatchedCall> alike) {
    List<MatchedCall> matched = alike.stream().filter(MatchedCall::hasPeers).toList();
    return new CallSummary(
        alike.getFirst().shape(),
        Collections.max(
            alike.stream()
                .flatMap(call -> call.parts().stream())
                .collect(groupingBy(TracedCall::rank, counting()))
                .values()),
        median(
            (matched.isEmpty() ? alike : matched)
                .stream().mapToDouble(MatchedCall::transferMicros)),
        matched.stream().mapToDouble(MatchedCall::waitMicros).average().orElse(Double.NaN));
  }

  /** Of those that are numbers. */
  static double median(DoubleStream values) {
    return StatUtils.percentile(values.filter(Double::isFinite).toArray(), 50);
  }

  /** NaN also for uneven traffic, whose size is only that of the busiest rank. */
  public double busbwGBps() {
    return shape.isKnown() && !shape.isUneven() && shape.bytes() > 0 && transferMicros > 0
        ? shape.bytes()
            / transferMicros
            / 1000
            * shape.op().orElseThrow().busFactor(shape.groupSize())
        : Double.NaN;
  }
}
