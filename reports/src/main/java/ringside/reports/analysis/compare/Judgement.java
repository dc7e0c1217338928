package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.reports.analysis.compare.Comparison.Ratio;
import ringside.reports.analysis.compare.Comparison.Row;

/**
 * What a comparison found, before {@link Comparison} stores it with its words.
 *
 * @param earlier what only a baseline of other runs tells
 */
public record Judgement(
    Outcome verdict,
    double tolerance,
    List<Row> points,
    List<Row> fits,
    List<Row> links,
    List<Change> stretches,
    List<Unmatched> onlyInBaseline,
    List<Unmatched> onlyInRun,
    boolean hasLogs,
    Earlier earlier) {

  /**
   * Neighbouring rows that are slower, or faster. {@code columns} name them in the CSV files.
   *
   * @param runCount over how many runs {@code ratio} is pooled
   */
  public record Change(
      Row first, Row last, Map<String, String> columns, Ratio ratio, int runCount) {
    static Change of(
        Row first, Row last, Map<String, String> columns, SlowdownTest test, int from, int to) {
      SlowdownTest deciding = test.getDecidingTest(from, to);
      return new Change(
          first, last, columns, Ratio.of(deciding.effect(from, to)), deciding.countLaterRuns());
    }
  }

  /**
   * Of the baseline's runs.
   *
   * @param leftOut those passed over, as slower or unfinished
   * @param undecided those passed over because they look slower, without significance so far
   * @param missing what they measured and the run still requests, but lacks
   * @param drifts the latest nights against the oldest that count
   * @param changes in the machine, since the latest of them
   */
  public record Earlier(
      int runs,
      int leftOut,
      int undecided,
      List<MissingPoints> missing,
      Optional<Sensitivity> sensitivity,
      List<Change> drifts,
      List<String> newHosts,
      List<MachineChanges.Difference> changes) {
    static final Earlier NONE =
        new Earlier(0, 0, 0, List.of(), Optional.empty(), List.of(), List.of(), List.of());
  }

  static Judgement of(
      double tolerance,
      List<Track> times,
      List<Row> fits,
      LinkMatches links,
      List<Unmatched> onlyInBaseline,
      List<Unmatched> onlyInRun,
      Earlier earlier) {
    List<Row> points = times.stream().flatMap(Track::rows).toList();
    List<Change> stretches = new ArrayList<>(links.changes());
    for (Track track : times) {
      Stream.of(Outcome.SLOWER, Outcome.FASTER).flatMap(track::stretches).forEach(stretches::add);
    }
    return new Judgement(
        Stream.concat(points.stream(), links.rows().stream())
            .map(Row::outcome)
            .max(Comparator.naturalOrder())
            .orElse(Outcome.CANNOT_TELL),
        tolerance,
        points,
        fits,
        links.rows(),
        stretches,
        onlyInBaseline,
        onlyInRun,
        times.stream().anyMatch(track -> track.test().hasLogs()),
        earlier);
  }
}
