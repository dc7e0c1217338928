package ringside.run;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import ringside.plan.Settings;

/**
 * The pairs that were measured at once: a line of {@code samples/links-*.jsonl}. It holds medians,
 * not every sample, and in columns, because 1024 ranks make half a million pairs.
 *
 * @param from each pair's first rank, which sends first
 * @param medianNanos by pair, then by size; a pair has none for the sizes that it left out
 * @param oneWayNanos by pair: the medians from its first rank to its second at the last two of its
 *     sizes, and then those back. None for a pair with a fault, and absent in older runs
 * @param samples how many each median was taken from
 * @param cpuWaitShare the largest share of a point during which a rank waited for a CPU
 */
@SuppressWarnings("ArrayRecordComponent")
public record LinkRound(
    int launch,
    String experiment,
    Settings settings,
    List<Long> sizes,
    int[] from,
    int[] to,
    double[][] medianNanos,
    double @Nullable [][] oneWayNanos,
    int[][] samples,
    double cpuWaitShare,
    List<Fault> faults)
    implements Serializable {
  /** A point of a pair that was unsupported or gave wrong data. The pair ends there. */
  public record Fault(int from, int to, long sizeBytes, Check check, String note)
      implements Serializable {}

  LinkRound withSettings(Settings changed) {
    return new LinkRound(
        launch,
        experiment,
        changed,
        sizes,
        from,
        to,
        medianNanos,
        oneWayNanos,
        samples,
        cpuWaitShare,
        faults);
  }

  /** Whether the columns that were read from a file fit together. */
  boolean columnsAgree() {
    for (int size = 1; size < sizes.size(); size++) {
      if (sizes.get(size) <= sizes.get(size - 1) || sizes.getFirst() <= 0) {
        return false;
      }
    }
    return to.length == from.length
        && medianNanos.length == from.length
        && (oneWayNanos == null
            || (oneWayNanos.length == from.length
                && Arrays.stream(oneWayNanos)
                    .allMatch(both -> both != null && both.length % 4 == 0)))
        && Arrays.stream(medianNanos).allMatch(this::areTimes);
  }

  private boolean areTimes(double[] nanos) {
    return nanos != null
        && nanos.length <= sizes.size()
        && Arrays.stream(nanos).allMatch(time -> time >= 0 && Double.isFinite(time));
  }
}
