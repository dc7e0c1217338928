package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import ringside.plan.Step;
import ringside.reports.analysis.steps.Breakdown;

/**
 * A step's stages end to end, each as long as it took by itself, with a row for each part.
 *
 * @param stepAt where the whole step's own median lies
 */
public record StepTimeline(
    String title, List<Plot.Tick> ticks, List<PartRow> rows, long stepAt, String remark) {
  public static final int LEFT = 230;
  public static final int TOP = 36;
  public static final int ROW_HEIGHT = 22;
  private static final int MOST_ROWS = 48;

  /** Each path holds a rectangle for each call: of its time alone, and of the time that it adds. */
  public record PartRow(String label, String colour, String alone, String exposed) {}

  static String svg(Breakdown step) {
    double whole = step.whole().medianNanos();
    Scale scale = Scale.ofTimesFromZero(Math.max(whole, step.stagesNanos()));
    DoubleUnaryOperator x = nanos -> LEFT + Math.min(1, scale.share(nanos)) * (Plot.RIGHT - LEFT);
    int shown = Math.min(MOST_ROWS, step.times().size());
    List<Set<String>> alone =
        Stream.<Set<String>>generate(LinkedHashSet::new).limit(shown).toList();
    List<Set<String>> exposed =
        Stream.<Set<String>>generate(LinkedHashSet::new).limit(shown).toList();
    double start = 0;
    for (Step.Stage stage : step.step().stages()) {
      double end = start + step.nanos(stage);
      for (List<Integer> lane : stage.lanes()) {
        double at = start;
        for (int part : lane) {
          double length = step.times().get(part).aloneNanos();
          if (part < shown) {
            alone.get(part).add(bar(x, at, at + length, part, 3));
          }
          at += length;
        }
        // What a lane adds comes after all that it hides behind.
        double to = end;
        for (int part : lane.reversed().stream().distinct().toList()) {
          double from = Math.max(start, to - step.exposedInStage(part));
          if (part < shown && from < to) {
            exposed.get(part).add(bar(x, from, to, part, 7));
          }
          to = from;
        }
      }
      start = end;
    }
    List<PartRow> rows = new ArrayList<>();
    for (int at = 0; at < shown; at++) {
      Step.Part part = step.step().parts().get(at);
      rows.add(
          new PartRow(
              (at + 1) + " " + part.text(),
              Chart.COLOURS.get(part.computes() ? 0 : 1),
              String.join("", alone.get(at)),
              String.join("", exposed.get(at))));
    }
    return Templates.render(
        "timeline.jte",
        new StepTimeline(
            step.curve().label(),
            scale.marks().stream()
                .map(mark ->
                    new Plot.Tick(Math.round(x.applyAsDouble(mark)), scale.text().apply(mark)))
                .toList(),
            rows,
            Math.round(x.applyAsDouble(whole)),
            shown < step.times().size() ? "Later parts stand only in the table." : ""));
  }

  // In half pixels, so that thousands of short calls come to a few hundred distinct bars.
  private static String bar(
      DoubleUnaryOperator x, double fromNanos, double toNanos, int row, int inset) {
    double left = Math.round(2 * x.applyAsDouble(fromNanos)) / 2.0;
    double width = Math.max(0.5, Math.round(2 * x.applyAsDouble(toNanos)) / 2.0 - left);
    return "M%s,%sh%sv%sh-%sz"
        .formatted(left, TOP + row * ROW_HEIGHT + inset, width, ROW_HEIGHT - 2 * inset, width);
  }

  public int bottom() {
    return TOP + rows.size() * ROW_HEIGHT;
  }
}
