package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import ringside.plan.Bytes;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Comparison.Figure;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.findings.ExpectationResult;
import ringside.reports.analysis.results.Curve;
import ringside.reports.render.words.GateWords;
import ringside.reports.text.Figures;

/** The tables of expectations and of the comparison, with what failed on top. */
public final class GateGrids {
  /** What a comparison's times are, which is not what Results gives. */
  static final String STATISTIC = "robust mean";

  private GateGrids() {}

  /** For a report, with the comparison's pictures. */
  static List<ReportPart> of(Analysis analysis) {
    List<ReportPart> parts = new ArrayList<>();
    if (!analysis.expectations().isEmpty()) {
      parts.add(expectations(analysis.expectations()));
    }
    analysis
        .comparison()
        .ifPresent(comparison -> {
          parts.addAll(BaselineCharts.of(comparison, Curve.allOf(analysis.sweeps())));
          parts.addAll(grids(comparison, ", " + STATISTIC));
          if (!comparison.points().isEmpty()) {
            parts.add(
                new ReportPart.Paragraph(
                    "A robust mean is Huber's, over the launches' %s. Results gives the median of the launches' medians, which can differ from it. A ratio leaves out what the hosts' own speed explains."
                        .formatted(
                            Boolean.TRUE.equals(comparison.hasLogs()) ? "rank means" : "medians"),
                    true));
          }
        });
    return parts;
  }

  public static List<Grid> of(Comparison comparison) {
    return grids(comparison, "");
  }

  /** {@code statistic} ends the headings of the points' times. */
  private static List<Grid> grids(Comparison comparison, String statistic) {
    return List.of(
            rows("Times against the baseline", comparison.points(), true, statistic),
            rows("Fits against the baseline", comparison.fits(), false, ""),
            rows("Links against the baseline", comparison.links(), true, ""))
        .stream()
        .filter(grid -> !grid.rows().isEmpty())
        .toList();
  }

  private static Grid expectations(List<ExpectationResult> expectations) {
    List<Map.Entry<ExpectationResult, ExpectationResult.Case>> cases =
        expectations.stream()
            .flatMap(one -> one.cases().stream().map(each -> Map.entry(one, each)))
            .sorted(Comparator.comparing(row -> row.getValue().isMet()))
            .toList();
    return Grid.of("Expectations", cases)
        .text("verdict", row -> row.getValue().isMet() ? "met" : "missed")
        .text("expected", row -> row.getKey().expectation().text())
        .text("experiment", row -> row.getKey().experiment())
        .text("of", row -> GateWords.subject(row.getKey(), row.getValue()))
        .text("measured", row -> GateWords.measured(row.getKey(), row.getValue()))
        .build();
  }

  private static Grid rows(String title, List<Row> rows, boolean gates, String statistic) {
    List<Row> ordered =
        rows.stream()
            .sorted(Comparator.comparing(row -> !gates || row.outcome() != Outcome.SLOWER))
            .toList();
    GridBuilder<Row> grid =
        Grid.of(title, ordered)
            .text("of", Row::subject)
            .text("figure", row -> row.figure() == Figure.TIME ? "" : row.figure().word());
    if (rows.stream().anyMatch(row -> row.figure() == Figure.TIME)) {
      grid.figure("size", Row::sizeBytes, row -> Bytes.text(row.sizeBytes()));
    }
    grid.namesTheRow()
        .figure("baseline" + statistic, Row::baseline, row -> amount(row, row.baseline()))
        .figure("run" + statistic, Row::measured, row -> amount(row, row.measured()));
    if (rows.stream().anyMatch(row -> row.stateRatio() != 1)) {
      grid.number("hosts' part", Row::stateRatio);
    }
    return grid.number("ratio", row -> row.ratio().value())
        .text("95% interval", row -> GateWords.interval(row.ratio()))
        .text(
            "would catch",
            row ->
                gates && row.detectable() != null && row.detectable() < 9
                    ? Figures.percent(row.detectable())
                    : "")
        .text("verdict", row -> gates ? row.outcome().word().replace('_', ' ') : "")
        .build();
  }

  private static String amount(Row row, double value) {
    return row.figure() == Figure.BETA ? Figures.number(value) + " ns/B" : Figures.time(value);
  }
}
