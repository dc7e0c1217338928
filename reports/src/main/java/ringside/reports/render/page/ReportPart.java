package ringside.reports.render.page;

import java.util.List;
import ringside.plan.Plan;
import ringside.reports.render.words.Digest;
import ringside.reports.render.words.Remark;

/** A piece of a report, which markdown and HTML each show in their own way. */
public sealed interface ReportPart
    permits Chart,
        Distributions,
        Grid,
        ReportPart.Aside,
        ReportPart.Facts,
        ReportPart.Findings,
        ReportPart.HeatMaps,
        ReportPart.Remarks,
        ReportPart.SourceText,
        ReportPart.Paragraph,
        ReportPart.Picture,
        ReportPart.ToDo {
  record Findings(Digest digest) implements ReportPart {}

  record ToDo(List<String> lines) implements ReportPart {}

  record Remarks(List<Remark> remarks) implements ReportPart {}

  record Facts(String title, boolean isFolded, List<Fact> facts) implements ReportPart {}

  record Paragraph(String text, boolean isQuiet) implements ReportPart {}

  /** Speaks of the page's charts, so markdown leaves it out. */
  record Aside(String text, boolean isHint) implements ReportPart {}

  record HeatMaps(String title, String method, List<HeatMap> maps) implements ReportPart {}

  record Picture(String name, String description, String svg) implements ReportPart {}

  record SourceText(Plan.Source script) implements ReportPart {}
}
