package ringside.reports.render.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import ringside.plan.Step;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.steps.Breakdown;

/** {@code steps.csv}: a row for each part of each step. */
public final class StepsCsv {
  private StepsCsv() {}

  public static void write(Analysis analysis, Writer out) throws IOException {
    List<Breakdown.PartCost> rows =
        analysis.steps().stream().flatMap(step -> step.parts().stream()).toList();
    new Sheet<>(analysis.run().info(), rows, row -> row.of().whole(), StepsCsv::addOwn).write(out);
  }

  private static void addOwn(Sheet<Breakdown.PartCost> sheet) {
    sheet.text("step", row -> row.of().curve().key().settings().get(Words.STEP));
    sheet.whole("part", Breakdown.PartCost::number);
    sheet.text("op", row -> row.part().opName());
    sheet.whole("size_bytes", row -> row.part().sizeBytes());
    sheet.whole("calls", Breakdown.PartCost::calls);
    sheet.micros("alone_us", Breakdown.PartCost::aloneNanos);
    sheet.micros("exposed_us", Breakdown.PartCost::exposedNanos);
    for (Word<?> option : Step.OPTIONS) {
      sheet.text(
          option.column(), row -> row.part().words().columns().getOrDefault(option.column(), ""));
    }
  }
}
