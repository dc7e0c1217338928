package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static ringside.reports.TestRun.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.CannotRun;
import ringside.fault.Warning;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.run.Check;

/** report.md, its plots and junit.xml, as other programs' parsers read them. */
class DocumentsTest {
  private static final String MARKUP = "1. <b>*a*</b> | [l](u) `c` _i_ &amp; \\";
  private static final String MARKUP_AS_HTML =
      "1. &lt;b&gt;*a*&lt;/b&gt; | [l](u) `c` _i_ &amp;amp; \\";

  private TestRun run;

  @BeforeEach
  void startRun(@TempDir Path folder) {
    run = new TestRun(folder);
  }

  private String renderedMarkdown() {
    var tables = List.of(TablesExtension.create());
    return HtmlRenderer.builder()
        .extensions(tables)
        .build()
        .render(Parser.builder().extensions(tables).build().parse(run.read("report.md")));
  }

  private String xpath(String file, String query) throws Exception {
    var document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(run.folder.resolve(file).toFile());
    return XPathFactory.newInstance().newXPath().evaluate(query, document);
  }

  @Test
  void markdownSaysWhatWasMeasuredAndOnWhat() {
    run.plan.add(new Series(settings(), TestRun.SIZES, List.of(TestRun.ALL_RANKS)));
    run.warnings.add(new Warning("4 ranks share 2 cores.", "Use fewer."));
    run.curve(1, settings(), size -> 1000.0 + size).report();
    assertThat(renderedMarkdown())
        .containsSubsequence(
            "host memory, not GPUs",
            "4 ranks share 2 cores. Use fewer.",
            "alpha is 1.00 µs",
            "MPI binding:</strong> direct",
            "Open MPI 4.1.4",
            "<img src=\"plots/time-1.svg\"",
            "<img src=\"plots/busbw-1.svg\"",
            "<img src=\"plots/placement.svg\"",
            "<td>43</td>",
            "experiment('trial')",
            "<td>Xeon</td>",
            "<td>self,tcp</td>");
  }

  @Test
  void aPlotPutsTimesOnLogAxes() throws Exception {
    run.point(1, settings(), 8, 1e3)
        .point(1, settings(), 32, 1e4)
        .point(1, settings(), 128, 1e5)
        .report();
    assertThat(xpath("plots/time-1.svg", "//polyline/@points"))
        .isEqualTo("64.0,336.0 376.0,186.0 688.0,36.0");
    assertThat(xpath("plots/time-1.svg", "//text[.='10 µs']/@y")).isEqualTo("190");
    assertThat(xpath("plots/time-1.svg", "//text[.='32 B']/@x")).isEqualTo("376");
  }

  @Test
  void dozensOfSeriesAreSplitIntoReadablePlots() throws Exception {
    for (String op : List.of("all_reduce", "broadcast")) {
      for (int root = 0; root < 15; root++) {
        run.point(1, settings("op", op, "root", "" + root), 8, 1000);
      }
    }
    run.report();
    assertThat(Pattern.compile("plots/time-").matcher(run.read("report.md")).results()).hasSize(4);
    assertThat(xpath("plots/time-4.svg", "count(//polyline)")).isEqualTo("8");
    assertThat(xpath("plots/time-4.svg", "//text")).startsWith("broadcast");
  }

  @Test
  void usersTextStaysText() throws Exception {
    run.name = MARKUP;
    run.script = "```\n<b>x</b>\n";
    run.shared = Settings.NONE.with("description", MARKUP);
    run.noted(settings("env.OMP_A", MARKUP), 8, Check.OK, MARKUP, 1000)
        .noted(settings("env.OMP_A", "\u001b[31m"), 8, Check.WRONG, "\0\"" + MARKUP, 1000)
        .point(1, settings("env.OMP_A", "b"), 8, 1000);
    assertThat(String.join("", run.report())).contains("Wrong data").doesNotContain("\u001b");
    assertThat(renderedMarkdown())
        .contains(
            "<h1>" + MARKUP_AS_HTML + "</h1>",
            "<p>" + MARKUP_AS_HTML + "</p>",
            "<td>" + MARKUP_AS_HTML + "</td>")
        .doesNotContain("<b>", "<em>", "<a ");
    assertThat(xpath("junit.xml", "//failure/@message")).endsWith("\uFFFD\"" + MARKUP);
    assertThat(xpath("plots/time-1.svg", "/svg")).contains("OMP_A=" + MARKUP);
  }

  @Test
  void junitHasACaseForTheRunAndForEachCheck() throws Exception {
    run.point(1, settings(), 8, 1000)
        .noted(settings(), 16, Check.WRONG, "rank 1", 1000)
        .noted(settings(), 32, Check.UNSUPPORTED, "no such type")
        .noted(settings(), 64, Check.OFF, "", 1000)
        .store();
    run.reportAsItIs();
    assertThat(xpath("junit.xml", "concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"))
        .isEqualTo("5112");
    assertThat(xpath("junit.xml", "//testcase[failure]/@name")).endsWith("all_reduce, 16 B");
    assertThat(xpath("junit.xml", "//error/@message")).contains("partial");
  }

  @Test
  void aFileThatCannotBeWrittenIsNamed() throws Exception {
    run.store();
    Files.createDirectories(run.folder.resolve("report.html/in-the-way"));
    assertThatThrownBy(run::reportAsItIs)
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("report.html");
  }
}
