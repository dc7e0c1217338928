package ringside.reports.render.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import ringside.plan.Names;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Times;
import ringside.reports.render.words.FitRow;

/** {@code results.csv} and {@code fits.csv}. */
public final class SeriesCsv {
  private SeriesCsv() {}

  /** A row for each point and group. */
  public static void results(Analysis analysis, Writer out) throws IOException {
    Sheet<Result> sheet = new Sheet<>(analysis.run().info(), analysis.results(), result -> result);
    sheet.whole("size_bytes", Result::sizeBytes);
    sheet.text(
        "samples",
        row -> row.isMean() ? "" : row.times().map(Times::samples).orElse(0L).toString());
    sheet.micros("median_us", row -> row.time(times -> times.median().value()));
    sheet.micros("ci_low_us", row -> row.time(times -> times.median().low()));
    sheet.micros("ci_high_us", row -> row.time(times -> times.median().high()));
    sheet.micros("min_us", row -> row.time(Times::minNanos));
    sheet.micros("mean_us", row -> row.time(Times::meanNanos));
    sheet.micros("p99_us", row -> row.time(Times::p99Nanos));
    sheet.micros("max_us", row -> row.time(Times::maxNanos));
    sheet.micros("rank_mean_us", row -> row.time(Times::rankMeanNanos));
    sheet.figure("algbw_GBps", row -> row.algbwGBps().orElse(Double.NaN));
    sheet.figure("busbw_GBps", row -> row.busbwGBps().orElse(Double.NaN));
    sheet.text("check", row -> Names.of(row.check()));
    sheet.text("note", row -> String.join("; ", row.notes()));
    sheet.text("statistic", row -> row.times().map(Times::statistic).orElse(""));
    sheet.whole("launches", row -> row.launches().size());
    sheet.addTrailing();
    sheet.figure("efficiency_percent", row -> 100 * analysis.ceiling().efficiency(row));
    sheet.write(out);
  }

  /** A row for each piece of each curve's fit. */
  public static void fits(Analysis analysis, Writer out) throws IOException {
    List<FitRow> rows = FitRow.allOf(Curve.allOf(analysis.sweeps()));
    Sheet<FitRow> sheet =
        new Sheet<>(analysis.run().info(), rows, row -> row.curve().points().getFirst());
    sheet.whole("from_bytes", row -> row.piece().fromBytes());
    sheet.whole("to_bytes", row -> row.piece().toBytes());
    sheet.micros("alpha_us", row -> row.piece().alphaNanos().value());
    sheet.figure("beta_ns_per_byte", row -> row.piece().betaNanosPerByte().value());
    sheet.micros("alpha_ci_low_us", row -> row.piece().alphaNanos().low());
    sheet.micros("alpha_ci_high_us", row -> row.piece().alphaNanos().high());
    sheet.figure("beta_ci_low_ns_per_byte", row -> row.piece().betaNanosPerByte().low());
    sheet.figure("beta_ci_high_ns_per_byte", row -> row.piece().betaNanosPerByte().high());
    sheet.figure("median_error_percent", row -> 100 * row.piece().errors().median());
    sheet.text("note", FitRow::note);
    sheet.figure("worst_error_percent", row -> 100 * row.piece().errors().worst());
    sheet.figure("leave_one_out_error_percent", row -> 100 * row.fit().leaveOneOut().median());
    sheet.figure("leave_one_out_worst_percent", row -> 100 * row.fit().leaveOneOut().worst());
    sheet.write(out);
  }
}
