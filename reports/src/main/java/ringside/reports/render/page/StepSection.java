package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.List;
import ringside.plan.Names;
import ringside.plan.Words;
import ringside.reports.analysis.steps.Breakdown;
import ringside.reports.text.Figures;

/** A timeline and a table for each step of an experiment. */
final class StepSection {
  private static final int MOST_STEPS = 32;

  private StepSection() {}

  /** {@code number} tells its files from those of the run's other experiments. */
  static List<ReportPart> of(List<Breakdown> steps, int number) {
    List<ReportPart> parts = new ArrayList<>();
    for (Breakdown step : steps.stream().limit(MOST_STEPS).toList()) {
      parts.add(grid(step));
      parts.add(
          new ReportPart.Picture(
              "step-" + number + "-" + parts.size() / 2,
              "Timeline of " + step.curve().label(),
              StepTimeline.svg(step)));
    }
    if (steps.size() > MOST_STEPS) {
      parts.add(
          new ReportPart.Paragraph("The parts of further steps stand only in steps.csv.", true));
    }
    return parts;
  }

  private static Grid grid(Breakdown step) {
    double whole = step.whole().medianNanos();
    return Grid.of("Parts of " + step.curve().label(), step.parts())
        .whole("part", Breakdown.PartCost::number)
        .text("op", one -> one.part().text())
        .namesTheRow()
        .text("dtype", one -> one.part().words().find(Words.DTYPE).map(Names::of).orElse(""))
        .text("groups", one -> one.part().words().columns().getOrDefault(Words.GROUPS.column(), ""))
        .text("traffic", one -> one.part().words().find(Words.TRAFFIC).orElse(""))
        .whole("calls", Breakdown.PartCost::calls)
        .time("alone", Breakdown.PartCost::aloneNanos)
        .time("exposed", Breakdown.PartCost::exposedNanos)
        .figure(
            "of the step",
            one -> one.exposedNanos() / whole,
            one -> Figures.percent(one.exposedNanos() / whole))
        .build();
  }
}
