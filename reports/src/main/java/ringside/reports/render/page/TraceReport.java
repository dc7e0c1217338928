package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import ringside.plan.Bytes;
import ringside.plan.Plan;
import ringside.reports.analysis.trace.CallReference;
import ringside.reports.analysis.trace.CallSummary;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.analysis.trace.RankLateness;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.render.page.Report.Section;
import ringside.reports.render.words.Remark;
import ringside.reports.render.words.TraceWords;
import ringside.reports.text.Figures;

/** The outline of the report on a job's traces. */
public final class TraceReport {
  private TraceReport() {}

  public static Report of(JobAnalysis analysis, Plan.Source replay) {
    TraceWords words = new TraceWords(analysis);
    List<Remark> remarks = new ArrayList<>(words.findings().reversed());
    remarks.addAll(words.cautions());
    return new Report(
        "Traces of a job",
        "From PyTorch's profiler: %s of %s, and %s with collectives."
            .formatted(
                analysis.ranks().size(),
                Figures.count(analysis.job().worldSize(), "rank"),
                Figures.count(analysis.times().steps(), "step")),
        List.of(
            Report.whatToDo(words.whatToDo()),
            new Section("findings", "", "Findings", List.of(new ReportPart.Remarks(remarks))),
            new Section(
                "collectives",
                "",
                "Collectives",
                List.of(
                    collectives(analysis, Grid.MOST_ROWS),
                    new ReportPart.Paragraph(
                        "Transfer is a call's shortest duration on any rank, as the median of its calls. Wait is how much longer a rank is in it, on average. Calls that run at once share their links, so each looks slower than it would alone.",
                        true))),
            new Section(
                "ranks",
                "",
                "Ranks",
                List.of(
                    ranks(analysis),
                    new ReportPart.Paragraph(
                        "Caused wait is summed over the calls where the rank came last. Lag is how much less of a step it spends in calls than the median other rank.",
                        true))),
            new Section("replay", "", "Replay", List.of(new ReportPart.SourceText(replay)))));
  }

  /** Those that take the most time lead. */
  public static Grid collectives(JobAnalysis analysis, int mostRows) {
    List<CallSummary> rows =
        analysis.collectives().stream()
            .sorted(Comparator.comparingDouble(row -> -row.calls() * row.transferMicros()))
            .toList();
    GridBuilder<CallSummary> grid =
        Grid.of("Most transfer time first", rows, mostRows)
            .text("op", row -> row.shape().name())
            .text("dtype", row -> row.shape().dtypeName())
            .figure(
                "size",
                row -> (double) row.shape().bytes(),
                row -> known(row.shape().bytes(), Bytes.text(Math.max(0, row.shape().bytes()))))
            .namesTheRow()
            .figure(
                "ranks",
                row -> row.shape().groupSize(),
                row -> known(row.shape().groupSize(), Integer.toString(row.shape().groupSize())))
            .whole("calls", CallSummary::calls)
            .time("transfer", row -> 1000 * row.transferMicros())
            .time("wait", row -> 1000 * row.waitMicros())
            .number("busbw GB/s", CallSummary::busbwGBps);
    if (!analysis.references().isEmpty()) {
      grid.time("on the curve", row -> 1000 * onCurve(analysis, row))
          .number("ratio", row -> row.transferMicros() / onCurve(analysis, row));
    }
    return grid.build();
  }

  private static double onCurve(JobAnalysis analysis, CallSummary row) {
    return Optional.ofNullable(analysis.references().get(row.shape()))
        .map(CallReference::micros)
        .orElse(Double.NaN);
  }

  private static String known(long value, String text) {
    return value == CallShape.UNKNOWN ? "unknown" : text;
  }

  private static Grid ranks(JobAnalysis analysis) {
    return Grid.of("Latest first", analysis.latestFirst(_ -> true))
        .whole("rank", RankLateness::rank)
        .text("host", RankLateness::host)
        .time("caused wait", rank -> 1000 * rank.causedMicros())
        .figure(
            "lag",
            RankLateness::lagMicros,
            rank -> (rank.lagMicros() < 0 ? "-" : "") + TraceWords.time(Math.abs(rank.lagMicros())))
        .text("verdict", rank -> rank.isLate() ? "late" : "ok")
        .build();
  }
}
