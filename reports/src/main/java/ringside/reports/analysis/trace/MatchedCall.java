package ringside.reports.analysis.trace;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.JobTrace;
import ringside.reports.importers.trace.ProcessGroup;
import ringside.reports.importers.trace.TracedCall;

/**
 * One collective, as each rank saw it. A duration includes waiting for peers, so the shortest
 * estimates the transfer, and its rank came last. That needs no common clock.
 *
 * @param parts shortest first, and those without a time last
 * @param isAmbiguous whether its peers made another number of such calls, so that order tells
 *     nothing
 */
record MatchedCall(CallShape shape, List<TracedCall> parts, boolean isAmbiguous) {

  /** Within one of these, a call's place in its rank's order names it. */
  private record CallQueue(ProcessGroup group, CallShape shape, long sequence, long step) {
    static CallQueue of(TracedCall call) {
      return new CallQueue(
          call.group(),
          call.shape().shared(),
          call.sequence(),
          call.sequence() == CallShape.UNKNOWN ? call.step() : TracedCall.NO_STEP);
    }
  }

  static List<MatchedCall> allOf(JobTrace job) {
    Map<CallQueue, List<TracedCall>> queues =
        job.ranks().stream()
            .flatMap(rank -> rank.calls().stream())
            .collect(groupingBy(CallQueue::of, LinkedHashMap::new, Collectors.toList()));
    List<MatchedCall> all = new ArrayList<>();
    queues.forEach((queue, calls) -> {
      Collection<List<TracedCall>> byRank =
          calls.stream()
              .collect(groupingBy(TracedCall::rank, TreeMap::new, Collectors.toList()))
              .values();
      boolean isAmbiguous = byRank.stream().map(List::size).distinct().count() > 1;
      if (queue.group.members().isEmpty() || isAmbiguous) {
        boolean hasPeers = !queue.group.members().isEmpty();
        calls.forEach(call -> all.add(new MatchedCall(call.shape(), List.of(call), hasPeers)));
        return;
      }
      for (int at = 0; at < calls.size() / byRank.size(); at++) {
        int place = at;
        all.add(of(byRank.stream().map(own -> own.get(place)).toList()));
      }
    });
    return all;
  }

  private static MatchedCall of(List<TracedCall> parts) {
    List<CallShape> shapes = parts.stream().map(TracedCall::shape).distinct().toList();
    CallShape largest = shapes.stream().max(comparingDouble(CallShape::bytes)).orElseThrow();
    boolean differ = shapes.stream().filter(CallShape::isKnown).count() > 1;
    return new MatchedCall(
        differ ? largest.uneven() : largest,
        parts.stream().sorted(comparingDouble(TracedCall::micros)).toList(),
        false);
  }

  TracedCall last() {
    return parts.getFirst();
  }

  /** NaN where no rank has a time for it. */
  double transferMicros() {
    return last().micros();
  }

  boolean hasPeers() {
    return parts.size() > 1 && parts.get(1).isTimed();
  }

  /** Otherwise a missing rank may have come last, and the transfer may hold waiting. */
  boolean isWhole() {
    return parts.size() == shape.groupSize() && parts.getLast().isTimed();
  }

  /** The mean over all its ranks. */
  double waitMicros() {
    return meanWait(0);
  }

  /** The mean over the ranks that waited for the last. */
  double causedMicros() {
    return hasPeers() ? meanWait(1) : 0;
  }

  private double meanWait(int skipped) {
    return parts.stream()
        .skip(skipped)
        .filter(TracedCall::isTimed)
        .mapToDouble(part -> part.micros() - transferMicros())
        .average()
        .orElse(Double.NaN);
  }
}
