package ringside.reports.render.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import ringside.fault.CannotRun;
import ringside.plan.Names;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.HistoryFindings;
import ringside.reports.analysis.history.History;
import ringside.reports.analysis.history.HistoryRun;
import ringside.reports.analysis.history.Trend;
import ringside.reports.analysis.history.TrendStep;
import ringside.reports.render.words.Advice;
import ringside.reports.render.words.ComparisonWords;
import ringside.reports.render.words.Digest;
import ringside.reports.render.words.HistoryWords;
import ringside.reports.render.words.Statement;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.RunFiles;

/** {@code history.html}: the trends of a folder of runs. */
public final class HistoryPage {
  private static final String FILE = "history.html";
  private static final int MOST_EVENTS_FIRST = 8;
  private static final int MOST_CHANGES_TOLD = 5;

  /** Times go into the page as whole thousandths of their logarithms, which keeps it small. */
  private static final int LOG_UNITS = 1000;

  private final Path folder;
  private final History history;
  private final Digest findings = new Digest(new ArrayList<>(), new ArrayList<>());

  public HistoryPage(Path folder) {
    this.folder = folder;
    history = new History(folder);
    int events = 0;
    for (Statement one : Statement.allOf(HistoryFindings.of(history))) {
      events += one.finding() instanceof Finding.OfNight ? 1 : 0;
      (events <= MOST_EVENTS_FIRST || one.isWarning() ? findings.first() : findings.rest())
          .add(one);
    }
  }

  /** Writes the page into the folder, and returns its path. */
  public Path write() {
    Path page = folder.resolve(FILE);
    try {
      RunFiles.replace(page, Templates.render("history.jte", this));
    } catch (IOException e) {
      throw new CannotRun(
          "cannot write %s (%s). Free some space, or link the runs into a folder of your own."
              .formatted(page, e),
          e);
    }
    return page;
  }

  /** The relative address of the nearest history that would hold this run; empty without one. */
  static String above(Path run) {
    Path folder = run.toAbsolutePath().normalize().getParent();
    for (int depth = 1; folder != null && depth <= History.DEEPEST; depth++) {
      if (Files.isRegularFile(folder.resolve(FILE))) {
        return "../".repeat(depth) + FILE;
      }
      folder = folder.getParent();
    }
    return "";
  }

  public ReportPart whatToDo() {
    return new ReportPart.ToDo(
        Advice.of(Stream.concat(findings.first().stream(), findings.rest().stream()).toList()));
  }

  public Digest findings() {
    return findings;
  }

  /** A sentence for each run that was left out. */
  public List<String> warnings() {
    return findings.first().stream().filter(Statement::isWarning).map(Statement::sentence).toList();
  }

  /** What the page opens with, for the console. */
  public List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    for (Statement one : findings.first()) {
      if (!one.isWarning()) {
        sentences.add(one.sentence());
      }
      if (one.finding() instanceof Finding.OfNight event) {
        ComparisonWords.changes(event.night().changes()).stream()
            .limit(MOST_CHANGES_TOLD)
            .forEach(change -> sentences.add("Changed that night: " + change));
      }
    }
    return sentences.stream().map(Phrases::oneLine).toList();
  }

  public String name() {
    return String.valueOf(folder.toAbsolutePath().normalize().getFileName());
  }

  public String byline() {
    List<HistoryRun> nights = history.nights();
    return "%s of %s series, from %s."
        .formatted(
            Figures.count(nights.size(), "run"),
            history.trends().size(),
            Phrases.span(
                HistoryWords.date(nights.getFirst()), HistoryWords.date(nights.getLast())));
  }

  /** Those that slowed the most come first. */
  public Grid series() {
    List<Trend> trends =
        history.trends().stream()
            .sorted(Comparator.comparingDouble(one -> one.steps().isEmpty() ? 0 : -one.change()))
            .toList();
    return Grid.of("Series", trends, trends.size())
        .link("series", Trend::label, HistoryPage::link)
        .text("sizes", trend -> Phrases.sizes(trend.sizes().getFirst(), trend.sizes().getLast()))
        .figure("largest change", Trend::change, HistoryPage::change)
        .figure(
            "latest step",
            HistoryPage::stepRun,
            trend -> stepRun(trend) == 0 ? "" : "run " + stepRun(trend))
        .text("by", trend -> latestStep(trend).map(HistoryWords::effect).orElse(""))
        .build();
  }

  private static Optional<TrendStep> latestStep(Trend trend) {
    return trend.steps().reversed().stream().filter(HistoryPage::isProven).findFirst();
  }

  private static boolean isProven(TrendStep step) {
    return step.kind() != TrendStep.Movement.PERHAPS_SLOWER
        && step.kind() != TrendStep.Movement.DRIFTED;
  }

  private static int stepRun(Trend trend) {
    return latestStep(trend).map(step -> step.night() + 1).orElse(0);
  }

  private static String change(Trend trend) {
    return trend.steps().isEmpty()
        ? ""
        : (trend.change() > 0 ? "+" : "") + Figures.percent(trend.change());
  }

  public Grid runs() {
    return Grid.of("Runs", history.nights().reversed(), history.nights().size())
        .whole("run", HistoryRun::number)
        .link("report", night -> night.folder().toString(), HistoryPage::link)
        .namesTheRow()
        .text("label", night -> night.label().orElse(""))
        .text("started", HistoryWords::date)
        .text(
            "verdict",
            night ->
                Names.of(night.status())
                    + (night.wrongPoints() > 0 ? ", wrong data" : "")
                    + (night.slower() ? ", slower than its baseline" : "")
                    + night.rebaselined().map(reason -> ", the new normal: " + reason).orElse(""))
        .text("changed since the run before", HistoryPage::changes)
        .build();
  }

  public static String changes(HistoryRun night) {
    return String.join("; ", ComparisonWords.changes(night.changes()));
  }

  private static String link(Trend trend) {
    return "#trend&series=" + URLEncoder.encode(trend.label(), StandardCharsets.UTF_8);
  }

  /** To its series, at a size in the middle of those that moved. */
  public static String link(TrendStep step) {
    return link(step.trend()) + "&size=" + step.sizes().get(step.sizes().size() / 2);
  }

  /** To its report. */
  public static String link(HistoryRun night) {
    StringJoiner link = new StringJoiner("/", "", "/report.html");
    night
        .folder()
        .forEach(part ->
            link.add(
                URLEncoder.encode(part.toString(), StandardCharsets.UTF_8).replace("+", "%20")));
    return link.toString();
  }

  /** The JSON that the page's script draws. */
  public String data() {
    ObjectNode data = JsonNodeFactory.instance.objectNode().put("logUnits", LOG_UNITS);
    ArrayNode runs = data.putArray("runs");
    history
        .nights()
        .forEach(night ->
            runs.addObject()
                .put("date", HistoryWords.date(night))
                .put("label", night.label().orElse(""))
                .put("link", link(night)));
    ArrayNode trends = data.putArray("trends");
    for (Trend trend : history.trends()) {
      ObjectNode described = trends.addObject().put("label", trend.label());
      ArrayNode points = described.putArray("points");
      trend
          .sizes()
          .forEach(
              size -> points.addObject().put("bytes", size).put("logs", text(trend.logs(size))));
      ArrayNode steps = described.putArray("steps");
      for (TrendStep step : trend.steps()) {
        steps
            .addObject()
            .put("run", step.night() + 1)
            .put("slower", step.log() > 0)
            .put("proven", isProven(step))
            .putPOJO("sizes", step.sizes());
      }
    }
    return data.toString();
  }

  private static String text(float[] logs) {
    StringJoiner text = new StringJoiner(",");
    for (float log : logs) {
      text.add(Float.isFinite(log) ? Integer.toString(Math.round(log * LOG_UNITS)) : "");
    }
    return text.toString();
  }
}
