package ringside.cli.console;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import ringside.api.PointResult;
import ringside.plan.BandwidthUnit;
import ringside.plan.Bytes;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.render.page.Grid;
import ringside.reports.text.Figures;

/**
 * The console's table.
 *
 * @param throughput adds DeepSpeed's Throughput: algbw, doubled for {@code all_reduce}
 * @param raw gives bytes and microseconds as plain numbers
 */
public record Columns(boolean throughput, boolean raw) {
  public static final Columns USUAL = new Columns(false, false);

  private record Field(String title, int width, String cell) {}

  String header(PointResult first, boolean grouped) {
    return line(fields(first, grouped), Field::title);
  }

  String row(PointResult result, boolean grouped) {
    String cells = line(fields(result, grouped), Field::cell);
    return result.note().isEmpty() ? cells : cells + "  " + result.note();
  }

  private static String line(List<Field> fields, Function<Field, String> text) {
    int[] widths = fields.stream().mapToInt(field -> field.width - 1).toArray();
    return " " + Grid.line(fields.stream().map(text).toList(), widths, " ");
  }

  private List<Field> fields(PointResult result, boolean grouped) {
    Settings settings = new Settings(result.settings());
    BandwidthUnit unit = settings.get(Words.UNIT);
    double halfWidth = (result.ciHighNanos() - result.ciLowNanos()) / 2 / result.medianNanos();
    List<Field> fields = new ArrayList<>();
    fields.add(
        raw
            ? new Field("size_bytes", 12, String.valueOf(result.sizeBytes()))
            : new Field("size", 10, Bytes.text(result.sizeBytes())));
    if (grouped) {
      fields.add(new Field("group", 6, String.valueOf(result.group())));
    }
    fields.add(time("median", result.medianNanos()));
    fields.add(new Field("+/-", 7, cell(halfWidth, Figures::percent)));
    fields.add(time("p99", result.p99Nanos()));
    fields.add(bandwidth("algbw", unit, result.algbwGBps()));
    if (throughput) {
      int factor = settings.get(Words.OP) == Op.ALL_REDUCE ? 2 : 1;
      fields.add(bandwidth("Throughput", unit, factor * result.algbwGBps()));
    }
    fields.add(bandwidth("busbw", unit, result.busbwGBps()));
    fields.add(
        new Field(
            "samples", 9, result.samples() == 0 ? Figures.NONE : String.valueOf(result.samples())));
    fields.add(new Field("check", 7, result.check()));
    return fields;
  }

  private Field time(String title, double nanos) {
    return raw
        ? new Field(title + "_us", 13, cell(nanos / 1000, Columns::plain))
        // ASCII, as cron and batch systems often run without a UTF-8 locale.
        : new Field(title, 10, cell(nanos, Figures::time).replace('µ', 'u'));
  }

  private Field bandwidth(String title, BandwidthUnit unit, double gigabytesPerSecond) {
    String titled = title + (raw ? "_" + Words.UNIT.print(unit) : " " + unit.label());
    double rate = unit.fromGigabytesPerSecond(gigabytesPerSecond);
    return new Field(
        titled, titled.length() + 2, cell(rate, raw ? Columns::plain : Figures::number));
  }

  private static String cell(double figure, DoubleFunction<String> text) {
    return Double.isNaN(figure) ? Figures.NONE : text.apply(figure);
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(6)).toPlainString();
  }
}
