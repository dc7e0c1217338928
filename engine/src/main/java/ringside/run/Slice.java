package ringside.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.List;
import ringside.plan.Settings;

/**
 * One series over a stretch of a burn-in: a line of {@code samples/burn-in-*.jsonl}.
 *
 * @param fromMillis since 1970, like {@code toMillis}
 * @param passes how often the series ran in it
 * @param medianNanos by group, then by size: the geometric mean of the passes' medians, or 0
 */
@SuppressWarnings("ArrayRecordComponent")
public record Slice(
    int launch,
    String experiment,
    Settings settings,
    List<Long> sizes,
    long fromMillis,
    long toMillis,
    int passes,
    double[][] medianNanos,
    List<Incident> incidents) {

  /**
   * Something that happened at one moment.
   *
   * @param hosts those that it may have come from
   * @param seconds how long it lasted; 0 for throttling
   * @param detail the rank, the point, or the GPU with the driver's reasons
   */
  public record Incident(
      Happening what, long atMillis, List<String> hosts, double seconds, String detail) {}

  /** What an incident was. */
  public enum Happening {
    /** A rank's whole process stood still. */
    @JsonProperty("pause")
    PAUSE,
    /** A call or a point took far longer than usual. */
    @JsonProperty("stall")
    STALL,
    @JsonProperty("throttling")
    THROTTLING
  }

  Slice withSettings(Settings changed) {
    return new Slice(
        launch, experiment, changed, sizes, fromMillis, toMillis, passes, medianNanos, incidents);
  }

  boolean columnsAgree() {
    return medianNanos.length > 0
        && !sizes.isEmpty()
        && Arrays.stream(medianNanos)
            .allMatch(times -> times != null && times.length == sizes.size());
  }
}
