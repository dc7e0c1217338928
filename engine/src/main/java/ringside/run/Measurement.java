package ringside.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Settings;

/**
 * One group's timings of one point in one launch: a line in {@code samples/}.
 *
 * @param group counts from 0 among the series' groups
 * @param members the ranks that took part; their number is the n of the bus factor
 * @param notes such as {@code emulated}, why the point is unsupported, or where data was wrong
 * @param batch calls per sample
 * @param nanos each sample: the slowest rank's time per call
 * @param slowestRanks for each sample, the rank that was slowest
 * @param ranks a summary for each rank whose time counts
 * @param probes the hosts' own speed before and after, where it was taken
 * @param logged only for an imported point, which has no samples
 * @param condensed only in a pruned run, in place of the samples
 * @param parts only for a step: one for each of its parts
 */
@SuppressWarnings("ArrayRecordComponent") // A point can have a million samples.
public record Measurement(
    int launch,
    String experiment,
    Settings settings,
    long sizeBytes,
    int group,
    List<Integer> members,
    Check check,
    List<String> notes,
    int batch,
    double[] nanos,
    int[] slowestRanks,
    List<RankSummary> ranks,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Probe> probes,
    @Nullable Logged logged,
    @Nullable Condensed condensed,
    @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<PartTime> parts)
    implements Serializable {

  /** Without probes. */
  public Measurement(
      int launch,
      String experiment,
      Settings settings,
      long sizeBytes,
      int group,
      List<Integer> members,
      Check check,
      List<String> notes,
      int batch,
      double[] nanos,
      int[] slowestRanks,
      List<RankSummary> ranks) {
    this(
        launch,
        experiment,
        settings,
        sizeBytes,
        group,
        members,
        check,
        notes,
        batch,
        nanos,
        slowestRanks,
        ranks,
        List.of(),
        null,
        null,
        List.of());
  }

  /** The note of a reduction that Ringside's own code computed. */
  public static final String EMULATED = "emulated";

  /** The note of a point on GPUs whose data the GPU's own kernel could not check. */
  public static final String CHECKED_ON_HOST = "checked on the host";

  /** How the note starts where NCCL used its symmetric windows. */
  public static final String SYMMETRIC_KERNEL = "symmetric kernel";

  /** How the note starts where MPI worked on a host copy of a GPU's buffers. */
  public static final String STAGED = "staged through host memory";

  /**
   * One rank's own times per call.
   *
   * @param cpuWaitShare the share of the sampling during which it waited for a CPU, if known
   */
  public record RankSummary(
      int rank,
      double minNanos,
      double medianNanos,
      double meanNanos,
      double maxNanos,
      @JsonInclude @Nullable Double cpuWaitShare)
      implements Serializable {}

  /** Why a time is not the library's alone. */
  public enum Caveat {
    EMULATED,
    STAGED
  }

  /** Format 1 stores these among the notes, so this is the one place that reads a note's words. */
  public Set<Caveat> caveats() {
    Set<Caveat> caveats = EnumSet.noneOf(Caveat.class);
    for (String note : notes) {
      if (note.equals(EMULATED)) {
        caveats.add(Caveat.EMULATED);
      } else if (note.startsWith(STAGED)) {
        caveats.add(Caveat.STAGED);
      }
    }
    return caveats;
  }

  public boolean ranSymmetricKernel() {
    return notes.stream().anyMatch(note -> note.startsWith(SYMMETRIC_KERNEL));
  }

  public Point point() {
    return new Point(experiment, settings, sizeBytes);
  }

  /** Whether it has samples, or a log's mean. */
  public boolean hasTime() {
    return nanos.length > 0 || logged != null || condensed != null;
  }

  /** By rank, in how many samples it was the slowest. */
  public Map<Integer, Long> slowestCounts() {
    return condensed != null
        ? condensed.slowestCounts()
        : Arrays.stream(slowestRanks)
            .boxed()
            .collect(Collectors.groupingBy(rank -> rank, Collectors.counting()));
  }

  /** With {@code kept} in place of its samples. */
  public Measurement condensedTo(Condensed kept) {
    return new Measurement(
        launch,
        experiment,
        settings,
        sizeBytes,
        group,
        members,
        check,
        notes,
        batch,
        new double[0],
        new int[0],
        ranks,
        probes,
        logged,
        kept,
        parts);
  }

  /** With its check alone, and a note that says why. */
  public Measurement withoutTimes(String why) {
    List<String> all = hasTime() ? Stream.concat(notes.stream(), Stream.of(why)).toList() : notes;
    return new Measurement(
        launch,
        experiment,
        settings,
        sizeBytes,
        group,
        members,
        check,
        all,
        batch,
        new double[0],
        new int[0],
        List.of());
  }

  public Measurement withSettings(Settings changed) {
    return new Measurement(
        launch,
        experiment,
        changed,
        sizeBytes,
        group,
        members,
        check,
        notes,
        batch,
        nanos,
        slowestRanks,
        ranks,
        probes,
        logged,
        condensed,
        parts);
  }
}
