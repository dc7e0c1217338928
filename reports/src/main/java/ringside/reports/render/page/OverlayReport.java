package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.compare.MachineChanges.Variation;
import ringside.reports.analysis.compare.OverlaidSeries;
import ringside.reports.analysis.compare.OverlaidSeries.RunCurve;
import ringside.reports.analysis.compare.OverlaidSeries.SizeTime;
import ringside.reports.analysis.compare.Overlay;
import ringside.reports.analysis.compare.Overlay.NamedRun;
import ringside.reports.render.page.Report.Section;
import ringside.reports.render.words.OverlayWords;
import ringside.reports.render.words.Remark;
import ringside.reports.text.Phrases;

/** The outline of the report on some runs side by side. */
public final class OverlayReport {
  private static final int MOST_CHARTS = 32;

  /** One size of one series, by the number of each run that has it. */
  private record SizeRow(OverlaidSeries series, long bytes, Map<Integer, SizeTime> byRun) {
    double figure(int run, ToDoubleFunction<SizeTime> figure) {
      SizeTime point = byRun.get(run);
      return point == null ? Double.NaN : figure.applyAsDouble(point);
    }
  }

  private OverlayReport() {}

  public static Report of(Overlay overlay) {
    OverlayWords words = new OverlayWords(overlay);
    List<Remark> remarks =
        Stream.concat(words.findings().stream(), words.cautions().stream()).toList();
    List<String> names = overlay.runs().stream().map(NamedRun::name).toList();
    List<Section> sections =
        new ArrayList<>(
            List.of(
                Report.whatToDo(words.whatToDo()),
                new Section("findings", "", "Findings", List.of(new ReportPart.Remarks(remarks))),
                new Section("curves", "", "Curves", charts(overlay)),
                new Section("set-up", "", "Set-up", List.of(differences(overlay), runs(overlay))),
                new Section("results", "", "Results", results(overlay))));
    sections.removeIf(section -> section.parts().isEmpty());
    return new Report(
        Phrases.list(names.subList(1, names.size())) + " against " + names.getFirst(),
        "An overlay of %s runs. A ratio is a run's time over that of %s, so above 1 is slower."
            .formatted(names.size(), names.getFirst()),
        sections);
  }

  /** Time, bus bandwidth and the ratio to the first run, for each series. */
  public static List<ReportPart> charts(Overlay overlay) {
    List<Chart> charts =
        overlay.series().stream()
            .map(series -> chart(series, overlay.runs()))
            .filter(chart -> !chart.traces().isEmpty())
            .toList();
    return Chart.section(charts, MOST_CHARTS);
  }

  private static Chart chart(OverlaidSeries series, List<NamedRun> runs) {
    List<Chart.Trace> traces =
        series.curves().stream()
            .map(curve ->
                Chart.Trace.of(
                    runs.get(curve.run()).name(), curve.run(), curve.points(), series.unit()))
            .filter(trace -> !trace.dots().isEmpty())
            .toList();
    boolean hasRatios =
        series.curves().stream().anyMatch(curve -> curve.run() > 0 && !curve.byRatio().isEmpty());
    return new Chart(
        series.name(),
        statistic(series),
        false,
        series.unit(),
        traces,
        hasRatios ? runs.getFirst().name() : "");
  }

  private static String statistic(OverlaidSeries series) {
    return series.byRankMean() ? "rank mean" : "median";
  }

  private static ReportPart differences(Overlay overlay) {
    if (overlay.differences().isEmpty()) {
      return new ReportPart.Paragraph("The runs record no difference in their set-up.", false);
    }
    GridBuilder<Variation> grid =
        Grid.of("What differs", overlay.differences()).text("what", Variation::subject);
    for (int at = 0; at < overlay.runs().size(); at++) {
      int run = at;
      grid.text(
          overlay.runs().get(run).name(),
          row ->
              row.byRun().get(run).isEmpty() ? "(not stated)" : Phrases.list(row.byRun().get(run)));
    }
    return grid.build();
  }

  private static Grid runs(Overlay overlay) {
    return Grid.of("Runs", overlay.runs())
        .text("run", NamedRun::name)
        .text("folder", run -> run.folder().toString())
        .text("source", run -> (run.isImported() ? "log " : "script ") + run.info().name())
        .text("started", run -> Report.started(run.info()))
        .text("status", run -> Names.of(run.info().status()))
        .build();
  }

  private static List<Grid> results(Overlay overlay) {
    List<SizeRow> rows = new ArrayList<>();
    for (OverlaidSeries series : overlay.series()) {
      Map<Long, Map<Integer, SizeTime>> bySize = new TreeMap<>();
      for (RunCurve curve : series.curves()) {
        for (SizeTime point : curve.points()) {
          bySize.computeIfAbsent(point.bytes(), _ -> new TreeMap<>()).put(curve.run(), point);
        }
      }
      bySize.forEach((bytes, byRun) -> rows.add(new SizeRow(series, bytes, byRun)));
    }
    GridBuilder<SizeRow> grid =
        Grid.of("Times, and ratios to " + overlay.runs().getFirst().name(), rows)
            .text("series", row -> row.series.name())
            .figure("size", SizeRow::bytes, row -> Bytes.text(row.bytes))
            .namesTheRow();
    for (int at = 0; at < overlay.runs().size(); at++) {
      int run = at;
      String name = overlay.runs().get(run).name();
      grid.time(name, row -> row.figure(run, SizeTime::nanos));
      if (run > 0) {
        grid.number(name + ", ratio", row -> row.figure(run, SizeTime::ratio));
      }
    }
    grid.text("statistic", row -> statistic(row.series));
    return rows.isEmpty() ? List.of() : List.of(grid.build());
  }
}
