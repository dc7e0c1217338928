package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static ringside.reports.Browser.eventually;
import static ringside.reports.SamplePages.MARKUP;
import static ringside.reports.TestRun.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogEntry;
import ringside.reports.SamplePages.Kind;
import ringside.run.RunInfo.Status;

/** Also how every kind of page looks, as only Chromium can pose as a phone or a printer. */
class ChromiumTest extends PageUse {
  private static final int BLUE = 0x2f81f7;
  private static final int RED = 0xcf222e;

  @Override
  Browser start() {
    return Browser.chromium();
  }

  @AfterEach
  void thePageLoggedNothingAndAskedForNothing() throws Exception {
    // Beyond 50 entries, Chromium drops some that Back would need.
    command("Page.resetNavigationHistory", Map.of());
    command("Emulation.clearDeviceMetricsOverride", Map.of());
    command("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    assertThat(browser.driver().manage().logs().get("browser").getAll()).isEmpty();
    List<String> requests = new ArrayList<>();
    for (LogEntry entry : browser.driver().manage().logs().get("performance")) {
      JsonNode event = new ObjectMapper().readTree(entry.getMessage()).path("message");
      if (event.path("method").asText().equals("Network.requestWillBeSent")
          && event.at("/params/documentURL").asText().startsWith("file:")) {
        requests.add(event.at("/params/request/url").asText());
      }
    }
    assertThat(requests)
        .isNotEmpty()
        .allMatch(url -> url.matches("file:.*/(report|history).html|data:.*"));
  }

  private void command(String name, Map<String, Object> arguments) {
    ((ChromeDriver) browser.driver()).executeCdpCommand(name, arguments);
  }

  private void emulate(String media, String scheme, int width) {
    command(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 740, "deviceScaleFactor", 1, "mobile", false));
    command(
        "Emulation.setEmulatedMedia",
        Map.of(
            "media",
            media,
            "features",
            List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** For each of the charts, whether it holds pixels of a colour. */
  private void chartsHold(String charts, int colour, Boolean... expected) {
    String pixels =
        """
        const [charts, colour] = arguments;
        return [...document.querySelectorAll(charts + ' canvas')].map(canvas => {
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
          copy.drawImage(canvas, 0, 0);
          const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
          return data.some((_, at) => at % 4 == 0 && data[at + 3] > 200
              && [16, 8, 0].every((shift, part) => Math.abs(data[at + part] - (colour >> shift & 255)) < 12));
        });
        """;
    eventually(
        () -> assertThat(browser.script(pixels, charts, colour)).isEqualTo(List.of(expected)));
  }

  /** Whether a cell lies whole within its table's frame, and under no other. */
  private boolean isInView(String cell) {
    return (Boolean)
        browser.script(
            """
            const cell = arguments[0];
            scrollBy(0, cell.getBoundingClientRect().top - 300);
            const {left, right, top} = cell.getBoundingClientRect();
            return [left + 3, right - 3].every(x => cell.contains(document.elementFromPoint(x, top + 3)));
            """,
            browser.find(cell));
  }

  @ParameterizedTest
  @EnumSource
  void everyPageOpensWithWhatToDoAndIsAccessibleInLightAndDarkOnWideAndNarrowScreens(Kind kind) {
    open(kind);
    assertThat(browser.text("main h2")).isEqualTo("What to do");
    assertThat(browser.texts("#what-to-do li"))
        .hasSizeBetween(1, 5)
        .anyMatch(line -> line.contains(kind.advice));
    // An audit takes a second, and the pages share their styles.
    String audited =
        Set.of(Kind.LINKS, Kind.GATES, Kind.HISTORY, Kind.TRACE).contains(kind)
            ? "light at 1280"
            : "dark at 360";
    for (String scheme : List.of("light", "dark")) {
      for (int width : List.of(1280, 360)) {
        emulate("screen", scheme, width);
        String view = scheme + " at " + width;
        eventually(() ->
            assertThat((Long) browser.script("return document.documentElement.scrollWidth"))
                .as(view)
                .isLessThanOrEqualTo(width));
        assertThat(browser.find("body").getCssValue("background-color"))
            .contains(scheme.equals("dark") ? "14, 17, 22" : "246, 247, 249");
        if (Boolean.getBoolean("ringside.thorough") || view.equals(audited)) {
          assertThat(browser.barriers()).as(view).isEmpty();
        }
      }
    }
  }

  @Test
  void eachOpHasItsChartsDrawnAndUsersTextStaysText() {
    open(Kind.SWEEP);
    chartsHold(".chart", BLUE, true, true, true, true, true);
    assertThat(browser.driver().findElements(By.tagName("img"))).isEmpty();
    assertThat(browser.text("#experiment-0 > p")).isEqualTo(MARKUP);
    assertThat(browser.text("#script pre")).isEqualTo(MARKUP);
    assertThat(browser.text(".legend")).contains("OMP_A=" + MARKUP);
  }

  @Test
  void anOverlayAComparisonAndATuningDrawTheirRatios() {
    for (Kind kind : List.of(Kind.OVERLAY, Kind.GATES, Kind.TUNING)) {
      open(kind);
      browser.hover(browser.place(".ratio .u-over", 0.01, 0.5));
      shows(".ratio .place", "8 B");
      assertThat(browser.texts(".ratio .legend b"))
          .containsExactly("1×", kind == Kind.TUNING ? "0.5×" : "2×");
      assertThat(browser.driver().findElements(By.tagName("img"))).isEmpty();
    }
  }

  @Test
  void aStepIsMarkedOnlyAtTheSizesThatStepped() {
    String time = "#trend figure:first-child";
    open(Kind.HISTORY);
    assertThat(browser.text(".findings > li")).startsWith("Slower since run 5").contains(MARKUP);
    chartsHold(time, RED, true);
    browser.select("#trend .size", "8 B");
    chartsHold(time, BLUE, true);
    chartsHold(time, RED, false);
    assertThat(browser.text(".times tbody td:nth-child(2)")).matches("(8[6-9]|9[0-4])\\d ns");
  }

  @Test
  void anAddressThatNamesNothingShowsTheFirstView() {
    browser.open(
        pages.get(Kind.SWEEP), "#gone&series-1=%3Cb&size-1=x&zoom-1=9-3&hide-1=77&sort-2=99");
    shows(".distribution .size :checked", "8 B");
    chartsHold(".chart", BLUE, true, true, true, true, true);
    assertThat(axis(".time", "x")).containsExactly(8.0, 0x1p26);
  }

  @Test
  void onAPhoneARowKeepsItsNameAndItsVerdict() {
    emulate("screen", "light", 390);
    open(Kind.GATES);
    String results = "table[aria-label=Results] ";
    browser.script("arguments[0].parentElement.scrollLeft = 9999", browser.find(results));
    assertThat(isInView(results + "td:nth-child(2)")).isFalse();
    assertThat(isInView(results + "td:first-child")).as("the size").isTrue();
    assertThat(isInView("table[aria-label^=Times] td:last-child")).as("the verdict").isTrue();
    assertThat(isInView("table[aria-label^=Times] td:nth-child(3)")).as("the baseline").isTrue();
    eventually(() ->
        assertThat(browser.texts(".sideways:has(+ [aria-label=Results])"))
            .containsExactly("Scroll sideways for more."));
    open(Kind.TRACE);
    browser.script("arguments[0].scrollLeft = 9999", browser.find("#collectives .scroll"));
    eventually(() -> assertThat(isInView("#collectives td:nth-child(3)")).as("its size").isTrue());
    open(Kind.HISTORY);
    assertThat(isInView("#runs td.verdict")).isTrue();
  }

  @Test
  void inPrintATableKeepsAllItsColumns() {
    emulate("print", "light", 700);
    open(Kind.SWEEP);
    assertThat(browser.find("table[aria-label=Results]").getRect().width).isLessThanOrEqualTo(700);
  }

  @Test
  void aLonePointOfOneRankAndABarrierDraw(@TempDir Path folder) {
    new TestRun(folder)
        .group(settings(), 8, 0, List.of(0), 100)
        .point(1, settings("op", "barrier"), 0, 0, 50)
        .report();
    browser.open(folder.resolve("report.html"), "");

    chartsHold(".chart", BLUE, true, true, true);
  }

  @Test
  void aRunWithoutPointsSaysWhy(@TempDir Path folder) {
    TestRun run = new TestRun(folder);
    run.store().finish(Status.FAILED, "No mpirun.");
    run.reportAsItIs();
    browser.open(folder.resolve("report.html"), "");

    assertThat(browser.text(".findings li.fault")).endsWith("No mpirun.");
  }
}
