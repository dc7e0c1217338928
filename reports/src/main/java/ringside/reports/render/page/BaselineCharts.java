package ringside.reports.render.page;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.compare.OverlaidSeries.SizeTime;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;

/** A comparison's series before and after, with the slower ones first. */
final class BaselineCharts {
  private static final int MOST_CHARTS = 8;

  private BaselineCharts() {}

  /** {@code curves} are the run's own. */
  static List<ReportPart> of(Comparison comparison, List<Curve> curves) {
    Map<String, List<Row>> rows =
        comparison.points().stream()
            .filter(row -> row.sizeBytes() > 0)
            .collect(inOrder(Row::subject));
    List<Chart> charts =
        curves.stream()
            .map(curve -> Map.entry(curve, rows.getOrDefault(curve.name(), List.of())))
            .sorted(Comparator.comparingDouble(one -> -worst(one.getValue())))
            .map(one -> chart(one.getKey(), one.getValue()))
            .filter(chart -> !chart.traces().getFirst().dots().isEmpty())
            .toList();
    return Chart.section(charts, MOST_CHARTS);
  }

  private static double worst(List<Row> rows) {
    return rows.stream()
        .filter(row -> row.outcome() == Outcome.SLOWER)
        .mapToDouble(row -> row.ratio().value())
        .max()
        .orElse(0);
  }

  private static Chart chart(Curve curve, List<Row> rows) {
    Map<Long, List<Result>> own = curve.sound().stream().collect(inOrder(Result::sizeBytes));
    List<SizeTime> before = new ArrayList<>();
    List<SizeTime> after = new ArrayList<>();
    List<Chart.RatioDot> ratios = new ArrayList<>();
    for (Row row : rows) {
      for (Result point : own.getOrDefault(row.sizeBytes(), List.of())) {
        double ratio = row.ratio().value();
        before.add(SizeTime.of(point, row.baseline(), 1));
        after.add(SizeTime.of(point, row.measured(), ratio));
        ratios.add(
            new Chart.RatioDot(
                row.sizeBytes(),
                ratio,
                Objects.requireNonNullElse(row.ratio().low(), ratio),
                Objects.requireNonNullElse(row.ratio().high(), ratio)));
      }
    }
    return new Chart(
        curve.name() + " against the baseline",
        GateGrids.STATISTIC,
        false,
        curve.unit(),
        List.of(
            Chart.Trace.of("baseline", 0, before, curve.unit()),
            Chart.Trace.of("this run", 1, after, curve.unit()).with(ratios)),
        "the baseline");
  }
}
