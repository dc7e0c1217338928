package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.analysis.results.Times;
import ringside.reports.render.words.FitRow;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** The tables of one experiment. */
final class SweepGrids {

  private record PointRow(String series, Result result) {}

  private SweepGrids() {}

  /** Those that have rows, each with what its headings mean. */
  static List<ReportPart> of(Sweep sweep) {
    List<ReportPart> parts = new ArrayList<>();
    add(
        parts,
        fits(sweep),
        "Each row is a line: time = alpha + beta × size. Alpha is the latency, which a call takes whatever its size. Beta is the time that each byte adds.");
    add(
        parts,
        results(sweep),
        sweep.holdsMeans()
            ? "The mean is the time that the log prints."
            : "A sample is the slowest rank's time for one call. The rank mean averages each rank's own time: hold that one against nccl-tests and OSU.");
    return parts;
  }

  private static void add(List<ReportPart> parts, Grid grid, String meaning) {
    if (!grid.rows().isEmpty()) {
      parts.addAll(List.of(grid, new ReportPart.Paragraph(meaning, true)));
    }
  }

  private static Grid fits(Sweep sweep) {
    return Grid.of("Fits", FitRow.allOf(sweep.curves()))
        .text("series", row -> label(sweep, row.curve()))
        .figure(
            "sizes",
            row -> row.piece().fromBytes(),
            row -> Phrases.sizes(row.piece().fromBytes(), row.piece().toBytes()))
        .namesTheRow()
        .time("alpha", row -> row.piece().alphaNanos().value())
        .figure(
            "95% interval",
            row -> row.piece().alphaNanos().low(),
            row -> interval(row.piece().alphaNanos(), Figures::time))
        .number("beta, ns/B", row -> row.piece().betaNanosPerByte().value())
        .figure(
            "95% interval",
            row -> row.piece().betaNanosPerByte().low(),
            row -> interval(row.piece().betaNanosPerByte(), Figures::number))
        .figure(
            "median error",
            row -> row.piece().errors().median(),
            row -> Figures.percent(row.piece().errors().median()))
        .figure(
            "worst error",
            row -> row.piece().errors().worst(),
            row -> Figures.percent(row.piece().errors().worst()))
        .text("note", FitRow::note)
        .build();
  }

  private static Grid results(Sweep sweep) {
    List<PointRow> rows = new ArrayList<>();
    for (Curve curve : sweep.curves()) {
      String label = label(sweep, curve);
      curve.points().forEach(point -> rows.add(new PointRow(label, point)));
    }
    GridBuilder<PointRow> grid =
        Grid.of("Results", rows)
            .text("series", PointRow::series)
            .figure(
                "size", row -> row.result.sizeBytes(), row -> Bytes.text(row.result.sizeBytes()))
            .namesTheRow();
    boolean sampled = !sweep.holdsMeans();
    if (sampled) {
      addSpread(grid);
    } else {
      grid.time("mean", time(Times::meanNanos));
    }
    grid.number("algbw, " + sweep.unit().label(), bandwidth(sweep, Result::algbwGBps))
        .number("busbw, " + sweep.unit().label(), bandwidth(sweep, Result::busbwGBps));
    if (sampled) {
      grid.whole("samples", row -> row.result.times().map(Times::samples).orElse(0L));
    }
    return grid.text("check", row -> Names.of(row.result.check()))
        .text("note", row -> String.join("; ", row.result.notes()))
        .build();
  }

  private static void addSpread(GridBuilder<PointRow> grid) {
    ToDoubleFunction<PointRow> low = time(times -> times.median().low());
    ToDoubleFunction<PointRow> high = time(times -> times.median().high());
    grid.time("median", time(times -> times.median().value()))
        .figure(
            "95% interval",
            low,
            row ->
                Phrases.span(
                    Figures.time(low.applyAsDouble(row)), Figures.time(high.applyAsDouble(row))))
        .time("min", time(Times::minNanos))
        .time("mean", time(Times::meanNanos))
        .time("p99", time(Times::p99Nanos))
        .time("max", time(Times::maxNanos))
        .time("rank mean", time(Times::rankMeanNanos));
  }

  private static String label(Sweep sweep, Curve curve) {
    return sweep.curves().size() > 1 || !sweep.axes().isEmpty() ? curve.label() : "";
  }

  private static String interval(Estimate estimate, DoubleFunction<String> format) {
    return Phrases.span(format.apply(estimate.low()), format.apply(estimate.high()));
  }

  private static ToDoubleFunction<PointRow> time(Function<Times, Double> figure) {
    return row -> row.result.time(figure);
  }

  private static ToDoubleFunction<PointRow> bandwidth(
      Sweep sweep, Function<Result, Optional<Double>> figure) {
    return row -> sweep.unit().fromGigabytesPerSecond(figure.apply(row.result).orElse(Double.NaN));
  }
}
