package ringside.reports.analysis.findings;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import ringside.fault.Warning;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.history.History;
import ringside.reports.analysis.history.HistoryRun;
import ringside.reports.analysis.history.TrendStep;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.hosts.SlowPort;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.LinkClass;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.analysis.steps.Breakdown;
import ringside.run.Check;
import ringside.run.LinkRound;
import ringside.run.Measurement;
import ringside.run.RankInfo;
import ringside.run.RunInfo;
import ringside.run.Slice;

/** Something that a run or a history shows, as data. Its words are added when it is rendered. */
public sealed interface Finding {
  default FindingKind kind() {
    return Fields.of(this).kind();
  }

  default Severity severity() {
    return kind().severity;
  }

  /** The cells that its rows share in the CSV files, by column; none for the run as a whole. */
  default Map<String, String> subject() {
    return Fields.of(this).subject();
  }

  /** By names that end in their units, as the CSV files' columns do. */
  default Map<String, Double> figures() {
    return Fields.of(this).figures();
  }

  /** A finding that one file defines in full: its kind, fields, message and fix. */
  non-sealed interface Diagnostic extends Finding {
    @Override
    FindingKind kind();

    @Override
    Map<String, String> subject();

    @Override
    Map<String, Double> figures();

    /** One sentence with the subject, the value and the reference. */
    String message();

    /** One sentence with the action that resolves it. */
    String fix();

    /** Whether it is the result of an expectation or of a comparison with a baseline. */
    default boolean isGateResult() {
      return false;
    }
  }

  /** {@code stored} and {@code planned} count measurements. */
  record Unfinished(RunInfo run, long stored, long planned) implements Finding {
    /** Whether it failed for no other reason. */
    public boolean metWrongData() {
      return run.status() == RunInfo.Status.FAILED && stored > 0 && run.failure() == null;
    }
  }

  record RunWarned(Warning warning) implements Finding {}

  record WrongData(Curve curve, List<Result> points) implements Finding {}

  /** Ranks waited for a CPU at some of the {@code timed} points. */
  record BusyMachine(List<Map.Entry<Curve, Result>> disturbed, long timed, double worstShare)
      implements Finding {}

  /** Of {@code points} medians, {@code wide} have a wide interval or none. */
  record Imprecise(long wide, long points) implements Finding {}

  /** Their betas have not settled. */
  record Unsettled(List<Curve> curves) implements Finding {}

  record Qualified(Measurement.Caveat caveat, List<Curve> curves) implements Finding {}

  /** {@code curves} holds a curve once for each such point of it. */
  record NotSupported(List<String> notes, List<Curve> curves) implements Finding {}

  /** {@code peak} has the best bandwidth. */
  record Modelled(Curve curve, Fit fit, Result peak) implements Finding {}

  /** A curve without a fit, by its largest point. */
  record Unmodelled(Curve curve, Result point) implements Finding {}

  /**
   * The fastest values of a swept axis, by range of sizes.
   *
   * @param held the values of the other axes
   * @param singleLaunches whether launch noise may be all that parts the values
   */
  record Winners(
      Sweep sweep,
      String axis,
      Map<String, String> held,
      List<RankedRange> ranges,
      boolean singleLaunches)
      implements Finding {}

  record LaunchNoise(List<String> axes) implements Finding {}

  /** One group, in each series in which it is slow. */
  record Lagging(List<SlowGroup> series) implements Finding {}

  /** One rank, in each series in which it is last. */
  record Straggling(Optional<String> host, List<Straggler> series) implements Finding {}

  /** For each host where it is so, the ranks that share a CPU. */
  record SharedCpus(List<Map.Entry<ObservedPlacement, List<RankInfo>>> hosts) implements Finding {}

  record StrayThreads(List<Map.Entry<ObservedPlacement, RankInfo>> ranks) implements Finding {}

  /** Affinity modes that put the ranks on the same CPUs. */
  record SamePlacement(List<ObservedPlacement> placements) implements Finding {}

  /** What is known of whole hosts. */
  sealed interface OfHosts extends Finding {}

  record HostsJudged(List<HostVerdict> all) implements OfHosts {
    public List<HostVerdict> bad() {
      return all.stream().filter(HostVerdict::isBad).toList();
    }

    public List<HostVerdict> open() {
      return all.stream().filter(HostVerdict::isOpen).toList();
    }

    public long good() {
      return all.stream().filter(one -> one.health() == HostVerdict.Health.GOOD).count();
    }
  }

  record BadHost(HostVerdict verdict) implements OfHosts {}

  record CameUpSlow(SlowPort slow) implements OfHosts {}

  /** What an experiment with a duration shows. */
  sealed interface OfBurnIn extends Finding {
    BurnIn burnIn();
  }

  record BurnedIn(BurnIn burnIn) implements OfBurnIn {}

  /** Incidents of one kind on the same hosts, in the order of time. */
  record Troubled(BurnIn burnIn, List<Slice.Incident> incidents) implements OfBurnIn {}

  record Declined(BurnIn burnIn, Course.Decline decline, List<String> hosts) implements OfBurnIn {}

  /** What a step's parts show. */
  sealed interface OfStep extends Finding {
    Breakdown breakdown();
  }

  record StepTimed(Breakdown breakdown) implements OfStep {}

  record NothingHidden(Breakdown breakdown, List<Breakdown.Overlap> overlaps) implements OfStep {}

  /** What a profile of links shows. */
  sealed interface OfLinks extends Finding {
    LinkProfile profile();
  }

  /** Slow links, or suspects. */
  record Blamed(LinkProfile profile, Blame blame) implements OfLinks {}

  record LinkClasses(LinkProfile profile) implements OfLinks {}

  /** The healthy links of a class reach only this share of their nominal rate. */
  record BelowNominal(LinkProfile profile, LinkClass linkClass, double efficiency)
      implements OfLinks {}

  record SmallLinkSizes(LinkProfile profile) implements OfLinks {}

  record BusyLinks(LinkProfile profile) implements OfLinks {}

  /** Pairs that gave wrong data, or were unsupported. */
  record FaultyLinks(LinkProfile profile, Check check, List<LinkRound.Fault> faults)
      implements OfLinks {}

  /** What an expectation or a baseline says of the run. */
  sealed interface OfGate extends Finding {}

  record ExpectationMissed(ExpectationResult result) implements OfGate {}

  record ExpectationsMet(int count) implements OfGate {}

  /** Slower or faster than the baseline. */
  record Moved(Comparison.Stretch stretch) implements OfGate {}

  record NothingMatched(Comparison comparison) implements OfGate {}

  /**
   * The counts of a comparison.
   *
   * @param ratio the median one of the rows
   * @param detectable each row's least slowdown that would be caught, rising; none without noise
   */
  record Compared(Comparison comparison, double ratio, List<Double> detectable) implements OfGate {}

  /** Slower than in the oldest nights that count, though no one night was. */
  record Drifted(Comparison.Stretch stretch) implements OfGate {}

  record BaselineWarned(Warning warning) implements OfGate {}

  /** The factor in the times that the hosts' own speed explains. */
  record HostsMoved(double ratio) implements OfGate {}

  /** Like the next two, as comparison.json holds them. */
  record MachineChanged(List<String> changes) implements OfGate {}

  record OnlyInBaseline(List<String> names) implements OfGate {}

  record OnlyInRun(List<String> names) implements OfGate {}

  /** What a folder of runs shows. */
  sealed interface OfHistory extends Finding {}

  /** No series is slower now. */
  record Steady(int runs) implements OfHistory {}

  record RunSkipped(History.Skipped skipped) implements OfHistory {}

  /** What happened on one night of a history. */
  sealed interface OfNight extends OfHistory {
    HistoryRun night();
  }

  /** The latest run has wrong data, or did not complete. */
  record LatestUnsound(HistoryRun night) implements OfNight {}

  /**
   * Its own comparison found it slower. {@code until} is the number of the run that passed again.
   */
  record Regressed(HistoryRun night, OptionalInt until) implements OfNight {}

  record Rebaselined(HistoryRun night) implements OfNight {}

  /** Steps of one direction, the worst first. */
  record Stepped(HistoryRun night, List<TrendStep> steps) implements OfNight {}
}
