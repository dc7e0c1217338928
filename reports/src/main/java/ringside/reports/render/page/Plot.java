package ringside.reports.render.page;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import ringside.reports.analysis.fit.Piece;
import ringside.reports.render.page.Chart.Dot;
import ringside.reports.render.page.Chart.RatioDot;
import ringside.reports.render.page.Chart.Trace;

/** A chart drawn as SVG, on no background and in colours that suit light and dark pages. */
public record Plot(String title, List<Tick> across, List<Tick> up, List<Polyline> lines) {
  public static final int WIDTH = 720;
  public static final int LEFT = 64;
  public static final int RIGHT = 688;
  public static final int TOP = 36;
  public static final int BOTTOM = 336;

  private static final int STEPS_PER_PIECE = 32;

  /** A labelled grid line, at a position in pixels. */
  public record Tick(long at, String text) {}

  /** A curve's medians and spread as lists of points, and its fit as a path, which may be empty. */
  public record Polyline(String label, String colour, String medians, String spread, String fit) {
    public String marker() {
      return Chart.MARKERS.get(Chart.COLOURS.indexOf(colour));
    }
  }

  /** Times, by minutes from a start. */
  record Timeline(String label, List<Double> minutes, List<Double> nanos) {}

  private record Frame(Scale across, Scale up) {
    double x(double bytes) {
      return LEFT + across.share(bytes) * (RIGHT - LEFT);
    }

    double y(double value) {
      return BOTTOM - up.share(value) * (BOTTOM - TOP);
    }

    String point(double bytes, double value) {
      return Math.round(x(bytes) * 10) / 10.0 + "," + Math.round(y(value) * 10) / 10.0;
    }

    String band(List<Dot> dots) {
      return (points(dots, Dot::min) + " " + points(dots.reversed(), Dot::p99)).strip();
    }

    String points(List<Dot> dots, ToDoubleFunction<Dot> value) {
      return dots.stream()
          .map(dot -> point((double) dot.bytes(), value.applyAsDouble(dot)))
          .collect(joining(" "));
    }
  }

  static String time(Chart chart) {
    Scale up =
        Scale.ofTimes(
            Math.max(1, range(chart, Dot::min).getMin()), range(chart, Dot::p99).getMax());
    Frame frame = new Frame(sizes(chart), up);
    return draw(
        chart.title() + ": time, " + chart.timeLegend(),
        chart,
        frame,
        trace ->
            new Polyline(
                trace.label(),
                trace.colour(),
                frame.points(trace.dots(), Dot::median),
                frame.band(trace.dots()),
                trace.pieces().stream()
                    .map(piece -> "M" + points(piece, frame))
                    .collect(joining(" "))));
  }

  static String bandwidth(Chart chart) {
    Frame frame = new Frame(sizes(chart), Scale.fromZero(range(chart, Dot::busbw).getMax()));
    return draw(
        chart.title() + ": busbw, " + chart.unit().label(),
        chart,
        frame,
        trace ->
            new Polyline(
                trace.label(), trace.colour(), frame.points(trace.dots(), Dot::busbw), "", ""));
  }

  static String ratio(Chart chart) {
    List<RatioDot> all = chart.traces().stream().flatMap(one -> one.ratios().stream()).toList();
    DoubleSummaryStatistics values = all.stream().mapToDouble(RatioDot::value).summaryStatistics();
    Frame frame = new Frame(sizes(chart), Scale.ofRatios(values.getMin(), values.getMax()));
    return draw(
        "%s: time over that of %s".formatted(chart.title(), chart.reference()),
        chart,
        frame,
        trace -> {
          List<Dot> dots =
              trace.ratios().stream()
                  .map(one -> new Dot(one.bytes(), one.value(), one.low(), one.high(), 0))
                  .toList();
          return new Polyline(
              trace.label(), trace.colour(), frame.points(dots, Dot::median), frame.band(dots), "");
        });
  }

  static String overTime(String title, List<Timeline> timelines) {
    Frame frame =
        new Frame(
            Scale.fromZero(
                timelines.stream()
                    .mapToDouble(one -> Collections.max(one.minutes))
                    .max()
                    .orElse(0)),
            Scale.ofTimesFromZero(
                timelines.stream().mapToDouble(one -> Collections.max(one.nanos)).max().orElse(0)));
    List<Polyline> lines = new ArrayList<>();
    for (Timeline one : timelines) {
      String points =
          IntStream.range(0, one.nanos.size())
              .mapToObj(at -> frame.point(one.minutes.get(at), one.nanos.get(at)))
              .collect(joining(" "));
      lines.add(new Polyline(one.label, Chart.COLOURS.get(lines.size()), points, "", ""));
    }
    return draw(title, frame, lines);
  }

  private static String draw(
      String title, Chart chart, Frame frame, Function<Trace, Polyline> line) {
    return draw(title, frame, chart.traces().stream().map(line).toList());
  }

  private static String draw(String title, Frame frame, List<Polyline> lines) {
    return Templates.render(
        "plot.jte",
        new Plot(title, marks(frame.across, frame::x), marks(frame.up, frame::y), lines));
  }

  private static List<Tick> marks(Scale scale, ToDoubleFunction<Double> position) {
    return scale.marks().stream()
        .map(mark -> new Tick(Math.round(position.applyAsDouble(mark)), scale.text().apply(mark)))
        .toList();
  }

  private static String points(Piece piece, Frame frame) {
    double ratio = (double) piece.toBytes() / piece.fromBytes();
    return IntStream.rangeClosed(0, STEPS_PER_PIECE)
        .mapToDouble(step -> piece.fromBytes() * Math.pow(ratio, (double) step / STEPS_PER_PIECE))
        .mapToObj(bytes -> frame.point(bytes, piece.nanosAt(Math.round(bytes))))
        .collect(joining(" "));
  }

  private static Scale sizes(Chart chart) {
    DoubleSummaryStatistics sizes = range(chart, Dot::bytes);
    return Scale.ofSizes(sizes.getMin(), sizes.getMax());
  }

  private static DoubleSummaryStatistics range(Chart chart, ToDoubleFunction<Dot> value) {
    return chart.traces().stream()
        .flatMap(trace -> trace.dots().stream())
        .mapToDouble(value)
        .summaryStatistics();
  }

  /** Where a line's entry in the legend stands; that of the one after the last is the height. */
  public int legendY(int line) {
    return BOTTOM + 46 + 20 * line;
  }
}
