package ringside.reports.analysis.trace;

import java.util.ArrayList;
import java.util.List;
import ringside.reports.importers.trace.CallShape;

/**
 * Transfers with no pause between them, and the compute before and beside them, in microseconds.
 *
 * @param lanes each runs its calls in turn, and all run at once
 */
public record Burst(double beforeMicros, double besideMicros, List<List<GroupCall>> lanes) {

  /** {@code members} are ranks of the job. */
  public record GroupCall(CallShape shape, List<Integer> members) {}

  /** Takes each burst that follows less than {@code micros} of compute into the one before it. */
  public static List<Burst> coarsen(List<Burst> bursts, double micros) {
    List<Burst> merged = new ArrayList<>();
    int from = 0;
    for (int at = 1; at <= bursts.size(); at++) {
      if (at == bursts.size()
          || bursts.get(at - 1).besideMicros + bursts.get(at).beforeMicros >= micros) {
        merged.add(merge(bursts.subList(from, at)));
        from = at;
      }
    }
    return merged;
  }

  private static Burst merge(List<Burst> bursts) {
    List<List<GroupCall>> lanes = new ArrayList<>();
    for (Burst burst : bursts) {
      for (int at = 0; at < burst.lanes.size(); at++) {
        if (at == lanes.size()) {
          lanes.add(new ArrayList<>());
        }
        lanes.get(at).addAll(burst.lanes.get(at));
      }
    }
    return new Burst(
        bursts.stream().mapToDouble(Burst::beforeMicros).sum(),
        bursts.stream().mapToDouble(Burst::besideMicros).sum(),
        lanes);
  }
}
