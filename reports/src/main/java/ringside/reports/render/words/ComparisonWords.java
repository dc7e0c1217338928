package ringside.reports.render.words;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.fault.Warning;
import ringside.plan.Bytes;
import ringside.reports.analysis.compare.AxisComparison;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Judgement;
import ringside.reports.analysis.compare.MachineChanges;
import ringside.reports.analysis.compare.MissingPoints;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.compare.Sensitivity;
import ringside.reports.analysis.compare.Unmatched;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.StoredRuns;

/**
 * Adds the words that {@code comparison.json} stores, as its baseline may be gone when it is read.
 */
public final class ComparisonWords {
  private static final int MAX_NAMES = 3;
  private static final String REBASELINE_ALTERNATIVE =
      ", or accept this run with 'rebaseline RUN --reason TEXT'.";

  private ComparisonWords() {}

  public static Comparison of(Judgement judgement, Baseline baseline) {
    Judgement.Earlier earlier = judgement.earlier();
    String against =
        StoredRuns.isRun(baseline.folder())
            ? baseline.folder().toString()
            : "%s in %s%s%s"
                .formatted(
                    Figures.count(earlier.runs(), "earlier run"),
                    baseline.folder(),
                    describeExcluded(earlier.leftOut(), "regressed or unfinished"),
                    describeExcluded(earlier.undecided(), "that looked slower"));
    List<Warning> warnings = new ArrayList<>(baseline.warnings());
    earlier
        .sensitivity()
        .filter(sensitivity -> !sensitivity.enforced())
        .ifPresent(sensitivity ->
            warnings.add(
                new Warning(
                    "A doubling of the time would go undetected at %s of %s points."
                        .formatted(sensitivity.insensitiveCount(), sensitivity.pointCount()),
                    "From %s baseline runs on, that fails the gate."
                        .formatted(Sensitivity.MIN_BASELINE_RUNS))));
    List<Warning> notCompared = describeMissing(earlier.missing());
    baseline
        .findFailureOfComparedRun()
        .ifPresent(failure ->
            notCompared.add(
                new Warning(
                    "Not compared in full: this run failed (%s)."
                        .formatted(Phrases.oneLine(failure)),
                    "Fix the cause, and run it again.")));
    boolean incomplete = !notCompared.isEmpty();
    if (baseline.isUnfinishedRun() && !judgement.onlyInRun().isEmpty()) {
      notCompared.add(
          new Warning(
              "Not compared: the baseline %s is unfinished, and lacks %s."
                  .formatted(baseline.folder(), name(judgement.onlyInRun().getFirst())),
              "Finish it with --resume, or name a complete run."));
    }
    if (baseline.getOtherRunCount() > 0
        && Stream.of(judgement.points(), judgement.links(), judgement.onlyInBaseline())
            .allMatch(List::isEmpty)) {
      notCompared.add(describeUnusable(baseline));
      incomplete = baseline.hasFailedRun();
    }
    return of(judgement, against, warnings, notCompared, incomplete);
  }

  private static String describeExcluded(int runCount, String reason) {
    return runCount == 0 ? "" : " (and not %s %s)".formatted(runCount, reason);
  }

  private static Warning describeUnusable(Baseline baseline) {
    String message =
        "Not compared: the baseline %s holds %s, but "
            .formatted(baseline.folder(), Figures.count(baseline.getOtherRunCount(), "other run"));
    return baseline.getLaterRunCount() == baseline.getOtherRunCount()
        ? new Warning(
            message + "none is dated before this one.",
            "Check the clock, or the dates of the logs.")
        : new Warning(
            message + "the earlier ones are damaged, unfinished, slower or without times.",
            "Restore a valid run" + REBASELINE_ALTERNATIVE);
  }

  /** One for each cause. */
  private static List<Warning> describeMissing(List<MissingPoints> missing) {
    List<Warning> reasons = new ArrayList<>();
    missing.stream()
        .collect(groupingBy(MissingPoints::changes, LinkedHashMap::new, toList()))
        .forEach((differences, group) -> {
          String names =
              Phrases.clauses(group.stream().map(one -> name(one.points())).toList(), MAX_NAMES);
          reasons.add(
              differences.isEmpty()
                  ? new Warning(
                      "Not compared: %s, which the baseline has, is unsupported or unmeasured in this run."
                          .formatted(names),
                      "Fix the cause in this run's report" + REBASELINE_ALTERNATIVE)
                  : new Warning(
                      "Not compared: %s ran with other settings than in the baseline (%s)."
                          .formatted(names, String.join("; ", changes(differences))),
                      "Restore the baseline's settings" + REBASELINE_ALTERNATIVE));
        });
    return reasons;
  }

  /** By the value that is compared. */
  public static Map<String, Comparison> of(AxisComparison axis) {
    Map<String, Comparison> byValue = new LinkedHashMap<>();
    axis.others()
        .forEach(
            (value, one) -> byValue.put(value, of(one, axis.first(), List.of(), List.of(), false)));
    return byValue;
  }

  private static Comparison of(
      Judgement judgement,
      String against,
      List<Warning> warnings,
      List<Warning> notCompared,
      boolean incomplete) {
    List<String> changes = new ArrayList<>(changes(judgement.earlier().changes()));
    if (!judgement.earlier().newHosts().isEmpty()) {
      changes.addFirst("new hosts: " + Phrases.list(judgement.earlier().newHosts()));
    }
    Optional<Sensitivity> sensitivity = judgement.earlier().sensitivity();
    boolean failsGate =
        !notCompared.isEmpty() || sensitivity.filter(Sensitivity::enforced).isPresent();
    return new Comparison(
        failsGate && judgement.verdict() != Outcome.SLOWER
            ? Outcome.CANNOT_TELL
            : judgement.verdict(),
        incomplete,
        judgement.tolerance(),
        against,
        judgement.points(),
        judgement.fits(),
        judgement.links(),
        judgement.stretches().stream()
            .map(one ->
                stretch(
                    one, one.runCount() > 1 ? " over the last " + one.runCount() + " runs" : ""))
            .toList(),
        changes,
        judgement.onlyInBaseline().stream().map(ComparisonWords::name).toList(),
        judgement.onlyInRun().stream().map(ComparisonWords::name).toList(),
        warnings,
        judgement.earlier().drifts().stream().map(one -> stretch(one, "")).toList(),
        judgement.hasLogs(),
        notCompared,
        sensitivity.orElse(null));
  }

  public static List<String> changes(List<MachineChanges.Difference> differences) {
    return differences.stream()
        .map(one ->
            one.subject() + ": " + Phrases.list(one.before()) + " → " + Phrases.list(one.after()))
        .toList();
  }

  private static Comparison.Stretch stretch(Judgement.Change change, String suffix) {
    Comparison.Row first = change.first();
    long from = first.sizeBytes();
    long to = change.last().sizeBytes();
    boolean sized = first.figure() == Comparison.Figure.TIME;
    return new Comparison.Stretch(
        first.subject(),
        (sized ? "at " + Phrases.sizes(from, to) : "in " + first.figure().word()) + suffix,
        change.ratio(),
        first.outcome(),
        change.columns(),
        sized ? from : null,
        sized ? to : null);
  }

  private static String name(Unmatched one) {
    List<Long> sizes = one.sizes();
    if (sizes.isEmpty()) {
      return one.name();
    }
    return one.name()
        + " at "
        + (one.isWhole()
            ? Phrases.sizes(sizes.getFirst(), sizes.getLast())
            : sizes.stream().map(Bytes::text).collect(joining(", ")));
  }
}
