package ringside.reports.render.page;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import ringside.plan.Plan;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.render.words.Digest;
import ringside.reports.render.words.Statement;

/** {@code report.md} and its plots. */
public final class MarkdownReport {
  private final Markdown page = new Markdown();
  private final Map<String, String> files = new LinkedHashMap<>();

  /** Numbered on their own, so that a comparison does not rename the run's plots. */
  private int ratioCharts;

  private MarkdownReport() {}

  /** The text of each file by its path in the run, with the plots before the page. */
  public static Map<String, String> files(Report report) {
    MarkdownReport writer = new MarkdownReport();
    writer.page.heading(1, report.name());
    writer.page.paragraph(report.byline());
    for (Report.Section section : report.sections()) {
      writer.page.heading(2, section.lead() + " " + section.title());
      section.parts().forEach(writer::write);
    }
    writer.files.put("report.md", writer.page.text());
    return writer.files;
  }

  private void write(ReportPart part) {
    int number = (files.size() - 3 * ratioCharts) / 2 + 1;
    switch (part) {
      case ReportPart.Findings(Digest digest) -> {
        findings(digest.first());
        if (!digest.rest().isEmpty()) {
          page.folded(digest.restTitle(), () -> findings(digest.rest()));
        }
      }
      case ReportPart.ToDo it -> {
        it.lines().forEach(line -> page.item(0, "", line));
        page.endList();
      }
      case ReportPart.Remarks it -> {
        it.remarks().forEach(one -> page.item(0, lead(one.severity(), false), one.sentence()));
        page.endList();
      }
      case ReportPart.Facts it when it.isFolded() -> page.folded(it.title(), () -> facts(it));
      case ReportPart.Facts it -> {
        page.heading(2, it.title());
        facts(it);
      }
      case ReportPart.Paragraph it -> page.paragraph(it.text());
      case ReportPart.HeatMaps it -> {
        page.heading(3, it.title());
        page.paragraph(it.method());
        for (HeatMap map : it.maps()) {
          String name = map.title().toLowerCase(Locale.ROOT) + "-" + number;
          plot(map.title() + " of each link", name, map.svg());
        }
      }
      case Chart chart when !chart.reference().isEmpty() -> {
        ratioCharts++;
        plot("Time by size: " + chart.title(), "time-against-" + ratioCharts, Plot.time(chart));
        plot("Ratio by size: " + chart.title(), "ratio-" + ratioCharts, Plot.ratio(chart));
        plot(
            "busbw by size: " + chart.title(),
            "busbw-against-" + ratioCharts,
            Plot.bandwidth(chart));
      }
      case Chart chart -> {
        plot("Time by size: " + chart.title(), "time-" + number, Plot.time(chart));
        plot("busbw by size: " + chart.title(), "busbw-" + number, Plot.bandwidth(chart));
      }
      case ReportPart.Picture it -> plot(it.description(), it.name(), it.svg());
      case ReportPart.SourceText(Plan.Source script) -> {
        page.heading(3, script.path());
        page.code("groovy", script.text());
      }
      case Grid grid -> {
        page.heading(3, grid.title());
        page.table(grid);
      }
      case ReportPart.Aside _, Distributions _ -> {}
    }
  }

  private void findings(List<Statement> statements) {
    for (Statement one : statements) {
      page.item(0, lead(one.finding().severity(), one.isWarning()), one.sentence());
      one.details().forEach(detail -> page.item(1, "", detail));
    }
    page.endList();
  }

  private static String lead(Severity severity, boolean isWarning) {
    return switch (severity) {
      case FAULT -> "Fault:";
      case CAUTION -> isWarning ? "Warning:" : "Note:";
      case RESULT -> "";
    };
  }

  private void facts(ReportPart.Facts facts) {
    facts.facts().forEach(fact -> page.item(0, fact.name() + ":", fact.text()));
    page.endList();
  }

  private void plot(String description, String name, String svg) {
    String path = "plots/" + name + ".svg";
    files.put(path, svg);
    page.image(description, path);
  }
}
