package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import ringside.reports.analysis.findings.Analysis;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.render.words.Advice;
import ringside.reports.render.words.Digest;
import ringside.reports.render.words.Statement;
import ringside.reports.text.Figures;
import ringside.run.RunInfo;

/**
 * A report's outline: all that it says, in order, before it is markdown or HTML.
 *
 * @param tab tells the page from those of other runs of its script
 * @param history the relative address of the history that holds the run; empty without one
 */
public record Report(
    String name, String byline, List<Section> sections, String tab, String history) {

  /** A log can hold a test of each of a thousand hosts. */
  private static final int MOST_IMPORTED = 32;

  /** {@code lead} goes before the title in its heading, and may be empty. */
  public record Section(String id, String lead, String title, List<? extends ReportPart> parts) {}

  /** Of something other than a run. */
  public Report(String name, String byline, List<Section> sections) {
    this(name, byline, sections, name, "");
  }

  /** The section that every report opens with. Lines beyond the fifth are dropped. */
  public static Section whatToDo(List<String> lines) {
    List<String> first = lines.stream().limit(Advice.MOST_LINES).toList();
    return new Section("what-to-do", "", "What to do", List.of(new ReportPart.ToDo(first)));
  }

  public static Report of(Analysis analysis, List<Statement> findings) {
    RunInfo run = analysis.run().info();
    List<Fact> facts = Fact.ofRun(run, analysis.sweeps(), analysis.links());
    List<Section> sections = new ArrayList<>();
    sections.add(whatToDo(Advice.of(findings)));
    sections.add(
        section(
            "Findings",
            List.of(
                new ReportPart.Findings(opening(findings)),
                new ReportPart.Facts("Set-up", false, facts))));
    if (analysis.hosts().size() > 1) {
      sections.add(section("Hosts", List.of(HostGrid.of(analysis.hosts()))));
    }
    sections.add(section("Gates", GateGrids.of(analysis)));
    List<Sweep> sweeps = analysis.sweeps();
    int shown = analysis.isImported() ? Math.min(MOST_IMPORTED, sweeps.size()) : sweeps.size();
    for (int at = 0; at < shown; at++) {
      sections.add(
          new Section(
              "experiment-" + at, "Experiment", sweeps.get(at).name(), experiment(analysis, at)));
    }
    if (shown < sweeps.size()) {
      String omission =
          Figures.count(sweeps.size() - shown, "more experiment")
              + " stand only in the run's CSV files.";
      sections.add(section("Others", List.of(new ReportPart.Paragraph(omission, false))));
    }
    sections.add(section("Placement", PlacementSection.of(run)));
    sections.add(
        section(
            "Script", analysis.run().sources().stream().map(ReportPart.SourceText::new).toList()));
    sections.add(section("Machine", MachineGrids.of(run)));
    sections.removeIf(section -> section.parts.isEmpty());
    String name = run.name() + (run.label() == null ? "" : ": " + run.label());
    return new Report(
        name,
        "Measured: %s. Started %s, with Ringside %s."
            .formatted(facts.getFirst().text(), started(run), run.ringside()),
        sections,
        name + " · " + started(run),
        HistoryPage.above(analysis.run().folder()));
  }

  static String started(RunInfo run) {
    return run.started().replace('T', ' ').replace("Z", " UTC");
  }

  /** The text of both reports and of the plots, by their paths. The caller may add to it. */
  public Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>(MarkdownReport.files(this));
    files.put("report.html", html());
    return files;
  }

  /** {@code report.html}: one file, which holds its own styles and scripts. */
  public String html() {
    return Templates.render("report.jte", this);
  }

  private static Section section(String title, List<? extends ReportPart> parts) {
    return new Section(title.toLowerCase(Locale.ROOT), "", title, parts);
  }

  /** The verdict on the hosts leads, then faults, and then warnings. */
  private static Digest opening(List<Statement> findings) {
    Digest digest = Digest.of(findings);
    Comparator<Statement> urgency =
        Comparator.comparingInt(one ->
            one.finding() instanceof Finding.HostsJudged
                ? -1
                : one.finding().severity() == Severity.FAULT ? 0 : one.isWarning() ? 1 : 2);
    return new Digest(digest.first().stream().sorted(urgency).toList(), digest.rest());
  }

  private static List<ReportPart> experiment(Analysis analysis, int at) {
    Sweep sweep = analysis.sweeps().get(at);
    List<ReportPart> parts = new ArrayList<>();
    if (!sweep.description().isBlank()) {
      parts.add(new ReportPart.Paragraph(sweep.description(), false));
    }
    parts.add(new ReportPart.Facts("Settings", true, Fact.ofSweep(sweep)));
    List<LinkProfile> profiles =
        analysis.links().stream()
            .filter(one -> one.experiment().equals(sweep.name()) && !one.links().isEmpty())
            .toList();
    profiles.forEach(profile -> parts.addAll(LinkSection.of(profile, analysis.ceiling())));
    analysis.burnIns().stream()
        .filter(burnIn -> burnIn.experiment().equals(sweep.name()))
        .forEach(burnIn -> parts.addAll(BurnInSection.of(burnIn, analysis.run().info(), at)));
    parts.addAll(
        StepSection.of(
            analysis.steps().stream()
                .filter(step -> step.curve().key().experiment().equals(sweep.name()))
                .toList(),
            at));
    List<Chart> charts = Chart.allOf(sweep);
    if (sweep.curves().isEmpty() && profiles.isEmpty()) {
      parts.add(new ReportPart.Aside("No point of this experiment was measured.", false));
    }
    parts.addAll(Chart.section(charts, charts.size()));
    if (!sweep.holdsMeans() && sweep.results().anyMatch(Result::isSound)) {
      parts.add(new Distributions(sweep));
    }
    parts.addAll(SweepGrids.of(sweep));
    return parts;
  }
}
