package ringside.reports.analysis.compare;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.ExitCode;
import ringside.fault.Warning;
import ringside.plan.Names;

/**
 * How a run stands against a baseline: the content of {@code comparison.json}. It needs neither the
 * baseline nor the samples to be shown again.
 *
 * @param incomplete whether the run is left out of later baselines for {@code notCompared}
 * @param against the baseline, in words
 * @param fits for information; their points decide the verdict
 * @param stretches the neighbouring sizes, or the links, that are slower or faster
 * @param drifts what has crept up since the oldest nights that count; these fail nothing
 * @param hasLogs whether a side is an imported log
 * @param changes what differs in the machine, as sentences
 * @param notCompared why the gate did not compare what the script requests
 * @param sensitivity null unless a doubling is undetectable at most points
 */
public record Comparison(
    Outcome verdict,
    @Nullable Boolean incomplete,
    double tolerance,
    String against,
    List<Row> points,
    List<Row> fits,
    List<Row> links,
    List<Stretch> stretches,
    List<String> changes,
    List<String> onlyInBaseline,
    List<String> onlyInRun,
    List<Warning> warnings,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Stretch> drifts,
    @Nullable Boolean hasLogs,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Warning> notCompared,
    @Nullable Sensitivity sensitivity) {

  /** The run's time over the baseline's, with its 95% interval where the noise is known. */
  public record Ratio(double value, @Nullable Double low, @Nullable Double high) {

    static Ratio of(Effect effect) {
      double ratio = effect.ratio();
      double reach = effect.reach();
      return Double.isFinite(reach * ratio)
          ? new Ratio(ratio, ratio / reach, ratio * reach)
          : new Ratio(ratio, null, null);
    }
  }

  /** What a row's figure is. */
  public enum Figure {
    /** In nanoseconds, as is alpha. */
    TIME,
    ALPHA,
    /** In nanoseconds per byte. */
    BETA;

    @JsonValue
    public String word() {
      return Names.of(this);
    }
  }

  /**
   * One figure on both sides.
   *
   * @param sizeBytes 0 for alpha and beta
   * @param stateRatio what the hosts' own state accounts for; the ratio is free of it
   * @param launches the run's, rechecks included
   * @param detectable the minimum detectable slowdown, as a fraction: of a link, or of a size
   *     together with its neighbours
   */
  public record Row(
      String subject,
      Figure figure,
      long sizeBytes,
      double baseline,
      Ratio ratio,
      double stateRatio,
      int launches,
      Outcome outcome,
      @Nullable Double detectable) {
    /** The run's figure, in the state that its hosts were in. */
    public double measured() {
      return baseline * ratio.value * stateRatio;
    }
  }

  /**
   * Rows of one outcome, taken together.
   *
   * @param where a range of sizes, or a link's figure, in words
   * @param columns those that name its series or link in the CSV files; older runs have none
   * @param fromBytes like {@code toBytes}, null for a link and in older runs
   */
  public record Stretch(
      String subject,
      String where,
      Ratio ratio,
      Outcome outcome,
      @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, String> columns,
      @Nullable Long fromBytes,
      @Nullable Long toBytes) {}

  /** The rows that decide the verdict. */
  public Stream<Row> gated() {
    return Stream.concat(points.stream(), links.stream());
  }

  public long count(Outcome outcome) {
    return gated().filter(row -> row.outcome == outcome).count();
  }

  /** Whether anything that either side has went without a verdict. */
  public boolean leavesOpen() {
    return gated().findAny().isEmpty()
        || count(Outcome.CANNOT_TELL) > 0
        || !onlyInBaseline.isEmpty()
        || !onlyInRun.isEmpty();
  }

  /** The {@link #sensitivity}, if it fails the gate. */
  public Optional<Sensitivity> findInsufficientSensitivity() {
    return Optional.ofNullable(sensitivity).filter(Sensitivity::enforced);
  }

  public int exitCode() {
    if (verdict == Outcome.SLOWER
        || !notCompared.isEmpty()
        || findInsufficientSensitivity().isPresent()) {
      return ExitCode.GATE_FAILED;
    }
    return matchesNothing() ? ExitCode.BAD_INPUT : ExitCode.OK;
  }

  /** Whether there is a baseline, and none of its points is in the run. */
  public boolean matchesNothing() {
    return points.isEmpty() && links.isEmpty() && !onlyInBaseline.isEmpty();
  }
}
