package ringside.reports.render.page;

import static ringside.reports.analysis.results.Grouping.inOrder;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import ringside.plan.BandwidthUnit;
import ringside.plan.Words;
import ringside.reports.analysis.compare.OverlaidSeries.SizeTime;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.fit.Piece;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.analysis.results.Times;

/**
 * Time and bus bandwidth by size, for some curves. The page's script draws it from JSON, and {@link
 * Plot} as SVG.
 *
 * @param statistic what its dots are, in a word
 * @param hasSpread whether its points have a minimum and a p99, which most logs lack
 * @param reference what the traces' ratios are to; empty for a chart without ratios
 */
public record Chart(
    String title,
    String statistic,
    boolean hasSpread,
    BandwidthUnit unit,
    List<Trace> traces,
    String reference)
    implements ReportPart {
  /** One curve. Its label is what sets it apart from the others here. */
  record Trace(
      String label, String colour, List<Dot> dots, List<Piece> pieces, List<RatioDot> ratios) {
    /** Without spread or fit, in the colour of this number. Size 0 has no place on the axis. */
    static Trace of(String label, int number, List<SizeTime> points, BandwidthUnit unit) {
      List<Dot> dots = new ArrayList<>();
      List<RatioDot> ratios = new ArrayList<>();
      for (SizeTime point : points.stream().filter(one -> one.bytes() > 0).toList()) {
        double busbw = unit.fromGigabytesPerSecond(point.busbwGBps());
        dots.add(new Dot(point.bytes(), point.nanos(), point.nanos(), point.nanos(), busbw));
        if (Double.isFinite(point.ratio())) {
          ratios.add(new RatioDot(point.bytes(), point.ratio(), point.ratio(), point.ratio()));
        }
      }
      return new Trace(label, COLOURS.get(number), dots, List.of(), ratios);
    }

    Trace with(List<RatioDot> changed) {
      return new Trace(label, colour, dots, pieces, changed);
    }
  }

  /** A time over the reference's, with its 95% interval or else with no width. */
  record RatioDot(long bytes, double value, double low, double high) {}

  /** Times are in nanoseconds, and busbw is in the chart's unit. */
  record Dot(long bytes, double median, double min, double p99, double busbw) {}

  private static final String HINT =
      "Point at a chart or tap it to read a point, and drag across it to zoom. By keyboard: ← and → read, + and − zoom, and 0 shows all. A legend's buttons hide lines.";

  /** A colour for each line, legible on white and on black. */
  static final List<String> COLOURS =
      List.of(
          "#2f81f7", "#e8710a", "#1a9e6b", "#d6409f", "#8e6fe0", "#b08f00", "#12a0b5", "#e5484d");

  /**
   * A shape for each colour, as an SVG path around 0,0, so that no line is told by colour alone.
   */
  static final List<String> MARKERS =
      List.of(
          "M-3,0a3,3 0 1,0 6,0a3,3 0 1,0 -6,0",
          "M-3,-3h6v6h-6z",
          "M0,-4.5l4,7h-8z",
          "M0,-4.5l4,4.5l-4,4.5l-4,-4.5z",
          "M0,4.5l4,-7h-8z",
          "M-1,-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
          "M-4,-2.5l1.5,-1.5l2.5,2.5l2.5,-2.5l1.5,1.5l-2.5,2.5l2.5,2.5l-1.5,1.5l-2.5,-2.5l-2.5,2.5l-1.5,-1.5l2.5,-2.5z",
          "M4.5,0l-7,4v-8z");

  /** The first few charts, after a hint on how to work them. */
  static List<ReportPart> section(List<Chart> charts, int most) {
    List<ReportPart> parts = new ArrayList<>(charts.subList(0, Math.min(most, charts.size())));
    if (!charts.isEmpty()) {
      parts.addFirst(new ReportPart.Aside(HINT, true));
    }
    if (charts.size() > most) {
      parts.add(
          new ReportPart.Paragraph(
              (charts.size() - most) + " more series are not drawn. The table has their figures.",
              true));
    }
    return parts;
  }

  /** Splits by op, and then by further axes until each line has a colour of its own. */
  static List<Chart> allOf(Sweep sweep) {
    List<Curve> curves = sweep.curves().stream().filter(c -> !c.plotted().isEmpty()).toList();
    boolean opsAlone = curves.stream().allMatch(curve -> curve.coordinates().size() == 1);
    List<Chart> charts = new ArrayList<>();
    for (List<Curve> ofOp : opsAlone ? List.of(curves) : by(Words.OP.column(), curves)) {
      split(ofOp, sweep.axes(), charts);
    }
    return charts;
  }

  private static void split(List<Curve> curves, List<String> axes, List<Chart> charts) {
    if (curves.size() > COLOURS.size() && !axes.isEmpty()) {
      List<List<Curve>> parts = by(axes.getFirst(), curves);
      // Parts of one line each would leave nothing to compare.
      if (parts.size() < curves.size()) {
        parts.forEach(part -> split(part, axes.subList(1, axes.size()), charts));
        return;
      }
    }
    int count = Math.ceilDiv(curves.size(), COLOURS.size());
    for (int part = 0; part < count; part++) {
      charts.add(
          of(curves.subList(part * curves.size() / count, (part + 1) * curves.size() / count)));
    }
  }

  private static List<List<Curve>> by(String axis, List<Curve> curves) {
    return List.copyOf(
        curves.stream()
            .collect(inOrder(curve -> Optional.ofNullable(curve.coordinates().get(axis))))
            .values());
  }

  private static Chart of(List<Curve> curves) {
    Map<String, String> shared = new LinkedHashMap<>(curves.getFirst().coordinates());
    curves.forEach(curve -> shared.entrySet().retainAll(curve.coordinates().entrySet()));
    List<Times> times =
        curves.stream()
            .flatMap(curve -> curve.plotted().stream())
            .flatMap(point -> point.times().stream())
            .toList();
    boolean hasSpread =
        times.stream().allMatch(one -> Double.isFinite(one.minNanos() + one.p99Nanos()));
    BandwidthUnit unit = curves.getFirst().unit();
    List<Trace> traces = new ArrayList<>();
    for (Curve curve : curves) {
      Map<String, String> own = new LinkedHashMap<>(curve.coordinates());
      own.keySet().removeAll(shared.keySet());
      traces.add(
          new Trace(
              own.isEmpty() ? curve.label() : Axes.label(own),
              COLOURS.get(traces.size()),
              curve.plotted().stream().map(point -> dot(point, hasSpread, unit)).toList(),
              curve.fit().map(Fit::pieces).orElse(List.of()),
              List.of()));
    }
    return new Chart(
        shared.isEmpty() ? "By op" : Axes.label(shared),
        times.getFirst().statistic(),
        hasSpread,
        unit,
        traces,
        "");
  }

  private static Dot dot(Result point, boolean hasSpread, BandwidthUnit unit) {
    Times times = point.times().orElseThrow();
    double median = point.medianNanos();
    return new Dot(
        point.sizeBytes(),
        median,
        hasSpread ? times.minNanos() : median,
        hasSpread ? times.p99Nanos() : median,
        unit.fromGigabytesPerSecond(point.busbwGBps().orElse(0.0)));
  }

  /** What its time plot shows. */
  public String timeLegend() {
    return statistic
        + (hasSpread ? ", min to p99 (shaded)" : "")
        + (traces.stream().allMatch(trace -> trace.pieces.isEmpty()) ? "" : ", fit (dashed)");
  }

  /** Likewise its ratio plot. */
  public String ratioLegend() {
    boolean hasInterval =
        traces.stream().flatMap(trace -> trace.ratios.stream()).anyMatch(one -> one.low < one.high);
    return "above 1 is slower" + (hasInterval ? "; 95% interval (shaded)" : "");
  }

  /** In floats, to keep it short. */
  public String json() {
    ObjectNode data = JsonNodeFactory.instance.objectNode().put("unit", unit.label());
    ArrayNode lines = data.putArray("lines");
    for (Trace trace : traces) {
      ObjectNode line =
          lines.addObject().put("label", trace.label).put("style", COLOURS.indexOf(trace.colour));
      ArrayNode points = line.putArray("points");
      for (Dot dot : trace.dots) {
        points
            .addObject()
            .put("bytes", dot.bytes)
            .put("median", (float) dot.median)
            .put("min", (float) dot.min)
            .put("p99", (float) dot.p99)
            .put("busbw", (float) dot.busbw);
      }
      ArrayNode ratios = line.putArray("ratios");
      for (RatioDot dot : trace.ratios) {
        ratios
            .addObject()
            .put("bytes", dot.bytes)
            .put("value", (float) dot.value)
            .put("low", (float) dot.low)
            .put("high", (float) dot.high);
      }
      ArrayNode pieces = line.putArray("pieces");
      for (Piece piece : trace.pieces) {
        pieces
            .addObject()
            .put("from", piece.fromBytes())
            .put("to", piece.toBytes())
            .put("alpha", (float) piece.alphaNanos().value())
            .put("beta", (float) piece.betaNanosPerByte().value());
      }
    }
    return data.toString();
  }
}
