package ringside.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.Expectation;
import ringside.plan.Experiment;
import ringside.plan.LinkPlan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Task;

/**
 * The content of {@code run.json}.
 *
 * @param ringside the version that made the run
 * @param name the script's name
 * @param started in UTC, as ISO 8601
 * @param failure why the run stopped early, with the fix
 * @param scripts paths in the run folder: the script, then what it included
 * @param records how many each file of samples holds at least; older runs do not tell
 * @param pruned when its raw samples were dropped
 * @param hosts older runs do not list them
 * @param strict whether what could not be judged fails it
 * @param label what the user named it
 */
public record RunInfo(
    int format,
    Status status,
    String ringside,
    String name,
    String started,
    @Nullable String finished,
    @Nullable String failure,
    List<String> scripts,
    List<PlannedExperiment> plan,
    List<LaunchInfo> launches,
    List<Warning> warnings,
    @Nullable Map<String, Integer> records,
    @Nullable String pruned,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<HostRecord> hosts,
    boolean strict,
    @Nullable String label) {

  public static final int FORMAT = 1;

  /** Readers of format 1 would take a pruned run for an empty one. */
  static final int PRUNED_FORMAT = 2;

  private static final int LONGEST_LABEL = 200;

  RunInfo with(@Nullable String prunedAt, Map<String, Integer> held) {
    return new RunInfo(
        format, status, ringside, name, started, finished, failure, scripts, plan, launches,
        warnings, held, prunedAt, hosts, strict, label);
  }

  /** Refuses a label that would not fit a chart's legend. */
  public static String checkedLabel(String text) {
    String label = text.strip();
    if (label.isEmpty()
        || label.codePointCount(0, label.length()) > LONGEST_LABEL
        || label.chars().anyMatch(Character::isISOControl)) {
      throw new BadInput(
          "a label is one line of 1 to %s characters, as in: --label 'NCCL 2.27'"
              .formatted(LONGEST_LABEL));
    }
    return label;
  }

  /** None for a launch that it does not list. */
  public List<RankInfo> ranksOf(int launch) {
    // Most stand at their number, and an import can have thousands.
    return Stream.concat(
            launch > 0 && launch <= launches.size()
                ? Stream.of(launches.get(launch - 1))
                : Stream.<LaunchInfo>empty(),
            launches.stream())
        .filter(one -> one.number() == launch)
        .findFirst()
        .map(LaunchInfo::ranks)
        .orElse(List.of());
  }

  /** Whether an experiment began again without a host, so that it may hold points of before. */
  public boolean wasRefitted(String experiment) {
    return hosts.stream().anyMatch(host -> experiment.equals(host.leftOutFrom()));
  }

  /** How far a run got. */
  public enum Status {
    /** Still running, or stopped before its last point. */
    @JsonProperty("partial")
    PARTIAL,
    @JsonProperty("complete")
    COMPLETE,
    /** A collective returned wrong data, or the run stopped before its first point. */
    @JsonProperty("failed")
    FAILED
  }

  /**
   * An experiment as this machine runs it.
   *
   * @param settings the words that hold for all of it, such as {@code description} and {@code unit}
   */
  public record PlannedExperiment(
      String name,
      Settings settings,
      List<Series> series,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<LinkPlan> links,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<Expectation> expectations) {
    /** Of collectives alone. */
    public PlannedExperiment(String name, Settings settings, List<Series> series) {
      this(name, settings, series, List.of(), List.of());
    }

    public static PlannedExperiment of(Experiment experiment, List<Task> all) {
      return new PlannedExperiment(
          experiment.name(),
          experiment.shared(),
          all.stream().filter(Series.class::isInstance).map(Series.class::cast).toList(),
          all.stream().filter(LinkPlan.class::isInstance).map(LinkPlan.class::cast).toList(),
          experiment.expectations());
    }

    /** With those of each task changed. */
    public PlannedExperiment withSettings(UnaryOperator<Settings> change) {
      return new PlannedExperiment(
          name,
          settings,
          series.stream().map(one -> one.with(change.apply(one.settings()), one.sizes())).toList(),
          links.stream().map(one -> one.with(change.apply(one.settings()), one.sizes())).toList(),
          expectations);
    }

    /** In the order that they run. */
    public Stream<Task> tasks() {
      return Stream.concat(links.stream(), series.stream());
    }
  }
}
