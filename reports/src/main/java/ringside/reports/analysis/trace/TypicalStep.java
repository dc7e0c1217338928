package ringside.reports.analysis.trace;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.averagingLong;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ringside.reports.analysis.trace.Burst.GroupCall;
import ringside.reports.analysis.trace.RankInStep.OwnCall;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.ProcessGroup;
import ringside.reports.importers.trace.TracedCall;

/**
 * The step of median length, on the rank that waited least in it: the one that set its pace. All
 * but its transfers counts as compute.
 */
public final class TypicalStep {
  /** With the compute beside them, that is as many as an overlap takes. */
  private static final int MOST_LANES = 7;

  /** Of a burst. With more compute beside it, the job did not stop for it. */
  private static final double HIDDEN = 0.8;

  /** Of a burst. Less compute beside it is only the host's bookkeeping. */
  private static final double EXPOSED = 0.1;

  private final RankInStep pacer;
  private final List<OwnCall> calls;
  private final Map<CallShape, Double> meanUnevenBytes;

  TypicalStep(JobSteps steps) {
    pacer =
        steps.middle().stream()
            .filter(rank -> !rank.calls().isEmpty())
            .min(comparingDouble(rank -> rank.busyMicros() - rank.transferMicros(_ -> true)))
            .orElseThrow();
    calls =
        pacer.calls().stream()
            .filter(TypicalStep::canReplay)
            .sorted(comparingDouble(OwnCall::transferStart))
            .toList();
    meanUnevenBytes =
        calls.stream()
            .map(OwnCall::shape)
            .filter(CallShape::isUneven)
            .collect(groupingBy(shape -> shape.withBytes(0), averagingLong(CallShape::bytes)));
  }

  private static boolean canReplay(OwnCall call) {
    CallShape shape = call.shape();
    return shape.isKnown()
        && (shape.bytes() > 0 || shape.dtype().isEmpty())
        && call.part().group().members().stream().distinct().limit(2).count() == 2;
  }

  public int rank() {
    return pacer.trace().rank();
  }

  public long number() {
    return pacer.step().number();
  }

  public double micros() {
    return pacer.step().micros();
  }

  public int callCount() {
    return calls.size();
  }

  /** Those that lack a kind, a size, a time or their peers, each as often as it was made. */
  public List<CallShape> leftOut() {
    List<CallShape> shapes = new ArrayList<>();
    pacer.calls().stream()
        .filter(call -> !canReplay(call))
        .forEach(call -> shapes.add(call.shape()));
    for (TracedCall call : pacer.trace().calls()) {
      if (!call.isTimed() && call.step() == number()) {
        shapes.add(call.shape());
      }
    }
    return shapes;
  }

  /** Up to the end of its first {@code count} calls, or all of it. The last burst has no lane. */
  public List<Burst> bursts(int count) {
    List<List<OwnCall>> runs = withoutPause(calls.subList(0, count));
    if (runs.isEmpty()) {
      return List.of(new Burst(micros(), 0, List.of()));
    }
    // A GPU runs behind its host, so the calls keep their distances and the step its length.
    double first = runs.getFirst().getFirst().transferStart();
    double rest = Math.max(0, micros() - (end(calls) - first));
    double lead = Math.clamp(first - pacer.step().start(), 0, rest);
    double tail = count == calls.size() ? rest - lead : 0;
    List<Burst> bursts = new ArrayList<>();
    double before = lead;
    for (int at = 0; at < runs.size(); at++) {
      List<OwnCall> run = runs.get(at);
      double start = run.getFirst().transferStart();
      double end = end(run);
      double after =
          at + 1 < runs.size() ? runs.get(at + 1).getFirst().transferStart() - end : tail;
      double beside = pacer.trace().work().map(work -> work.microsWithin(start, end)).orElse(0.0);
      if (beside > HIDDEN * (end - start)) {
        // On a slower network, the compute after it would hide it too.
        beside = end - start + after;
        after = 0;
      }
      bursts.add(new Burst(before, beside > EXPOSED * (end - start) ? beside : 0, lanes(run)));
      before = after;
    }
    bursts.add(new Burst(before, 0, List.of()));
    return bursts;
  }

  private static List<List<OwnCall>> withoutPause(List<OwnCall> calls) {
    List<List<OwnCall>> runs = new ArrayList<>();
    double end = Double.NEGATIVE_INFINITY;
    for (OwnCall call : calls) {
      if (call.transferStart() >= end) {
        runs.add(new ArrayList<>());
      }
      runs.getLast().add(call);
      end = Math.max(end, call.part().end());
    }
    return runs;
  }

  private static double end(List<OwnCall> calls) {
    return calls.stream().mapToDouble(call -> call.part().end()).max().orElseThrow();
  }

  /** One for each group, whose calls share their links. */
  private List<List<GroupCall>> lanes(List<OwnCall> run) {
    List<List<GroupCall>> lanes = new ArrayList<>();
    Map<ProcessGroup, Integer> laneOf = new HashMap<>();
    for (OwnCall call : run) {
      ProcessGroup group = call.part().group();
      laneOf.putIfAbsent(group, Math.min(laneOf.size(), MOST_LANES - 1));
      int lane = laneOf.getOrDefault(group, 0);
      if (lane == lanes.size()) {
        lanes.add(new ArrayList<>());
      }
      // Uneven sizes change with every call, and would leave nothing to fold.
      CallShape shape = call.shape();
      Double mean = meanUnevenBytes.get(shape.withBytes(0));
      lanes
          .get(lane)
          .add(
              new GroupCall(
                  mean == null ? shape : shape.withBytes(Math.round(mean)), group.members()));
    }
    return lanes;
  }
}
