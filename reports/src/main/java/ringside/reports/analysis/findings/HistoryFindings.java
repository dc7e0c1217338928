package ringside.reports.analysis.findings;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import ringside.reports.analysis.history.History;
import ringside.reports.analysis.history.HistoryRun;
import ringside.reports.analysis.history.TrendStep;
import ringside.reports.analysis.history.TrendStep.Movement;
import ringside.run.RunInfo;

/** What a history shows. */
public final class HistoryFindings {
  private HistoryFindings() {}

  /** What is slower now comes first, and the latest first of each kind. */
  public static List<Finding> of(History history) {
    List<HistoryRun> nights = history.nights();
    List<Finding> found = new ArrayList<>();
    if (nights.getLast().wrongPoints() > 0
        || nights.getLast().status() != RunInfo.Status.COMPLETE) {
      found.add(new Finding.LatestUnsound(nights.getLast()));
    }
    history
        .getLatestComparisons()
        .forEach((number, comparison) ->
            found.addAll(ComparisonFindings.findGateFailures(comparison, "Run " + number + ": ")));
    Map<Map.Entry<Movement, Integer>, List<TrendStep>> steps =
        history.trends().stream()
            .flatMap(trend -> trend.steps().stream())
            .sorted(Comparator.comparingDouble(step -> -Math.abs(step.log()) * step.sizes().size()))
            .collect(groupingBy(step -> Map.entry(step.kind(), step.night() + 1)));
    for (Movement movement : Movement.values()) {
      for (HistoryRun night : nights.reversed()) {
        List<TrendStep> together = steps.get(Map.entry(movement, night.number()));
        if (together != null) {
          found.add(new Finding.Stepped(night, together));
        } else if (movement == Movement.SLOWER
            && night.beginsRegression(nights)
            && Stream.of(Movement.WAS_SLOWER, Movement.ACCEPTED)
                .noneMatch(ended -> steps.containsKey(Map.entry(ended, night.number())))) {
          // Its comparison may have been of links, or with another baseline or tolerance.
          found.add(new Finding.Regressed(night, passedAgain(night, nights)));
        }
      }
    }
    nights.reversed().stream()
        .filter(night -> night.rebaselined().isPresent())
        .forEach(night -> found.add(new Finding.Rebaselined(night)));
    found.sort(Comparator.comparing(Finding::severity));
    if (found.stream().allMatch(one -> one.severity() == Severity.RESULT)) {
      found.addFirst(new Finding.Steady(nights.size()));
    }
    history.skipped().forEach(skipped -> found.add(new Finding.RunSkipped(skipped)));
    return found;
  }

  private static OptionalInt passedAgain(HistoryRun night, List<HistoryRun> nights) {
    HistoryRun latest = night;
    for (HistoryRun later : nights) {
      if (later.previous() == latest.number()) {
        if (!later.regressed() && later.status() == RunInfo.Status.COMPLETE) {
          return OptionalInt.of(later.number());
        }
        latest = later;
      }
    }
    return OptionalInt.empty();
  }
}
