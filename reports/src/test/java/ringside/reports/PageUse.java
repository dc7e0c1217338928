package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ARROW_LEFT;
import static org.openqa.selenium.Keys.ARROW_RIGHT;
import static org.openqa.selenium.Keys.END;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.SPACE;
import static org.openqa.selenium.Keys.TAB;
import static org.openqa.selenium.interactions.PointerInput.Kind.MOUSE;
import static org.openqa.selenium.interactions.PointerInput.Kind.TOUCH;
import static ringside.reports.Browser.eventually;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Point;
import ringside.reports.SamplePages.Kind;

/** What a reader can do with the pages, in every browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PageUse {
  private static final String TIME = ".panel .time ";
  private static final String CELLS = ".heat-map .cells";

  Browser browser;
  SamplePages pages;

  abstract Browser start();

  @BeforeAll
  void startBrowser(@TempDir Path folder) {
    pages = new SamplePages(folder);
    browser = start();
  }

  @AfterAll
  void stopBrowser() {
    if (browser != null) {
      browser.driver().quit();
    }
  }

  void open(Kind kind) {
    browser.open(pages.get(kind), "");
  }

  void shows(String selector, String text) {
    eventually(() -> assertThat(browser.text(selector)).as(selector).isEqualTo(text));
  }

  /** The least and the greatest value on one axis of a chart, as it is drawn. */
  List<Double> axis(String chart, String name) {
    Object ends =
        browser.script(
            "const {min, max} = arguments[0].chart.plot.scales[arguments[1]]; return [min, max]",
            browser.find(chart),
            name);
    return ((List<?>) ends).stream().map(end -> ((Number) end).doubleValue()).toList();
  }

  private void spans(String chart, double least, double most) {
    eventually(() -> assertThat(axis(chart, "x")).containsExactly(least, most));
  }

  private void focus(String selector) {
    browser.script("arguments[0].focus()", browser.find(selector));
  }

  @Test
  void aPointsFiguresStayUnderItsControlsThroughBackForwardAndReload() {
    open(Kind.SWEEP);
    browser.select(".distribution .size", "1 MiB");
    browser.select(".distribution .curve", "broadcast, OMP_A=a");
    Runnable showsMebibyte = () -> showsPoint("broadcast, OMP_A=a", "1 MiB", "median 132 µs");
    showsMebibyte.run();

    open(Kind.PLACEMENT);
    browser.driver().navigate().back();
    showsMebibyte.run();
    browser.driver().navigate().back();
    showsPoint("all_reduce, OMP_A=a", "1 MiB", "median 132 µs");
    browser.driver().navigate().back();
    showsPoint("all_reduce, OMP_A=a", "8 B", "median 901 ns");
    browser.driver().navigate().forward();
    browser.driver().navigate().forward();
    showsMebibyte.run();
    browser.driver().navigate().refresh();
    showsMebibyte.run();
  }

  private void showsPoint(String series, String size, String figure) {
    shows(".distribution .curve :checked", series);
    shows(".distribution .size :checked", size);
    assertThat(browser.text(".distribution .summary")).contains(figure);
  }

  @Test
  void aHistoryIsAsItWasLeftAfterAVisitToARun() {
    open(Kind.HISTORY);
    shows("#trend .label", "all_reduce");
    browser.select("#trend .size", "8 B");
    browser.find("#series input").sendKeys("broad");
    browser.find("#series tbody tr:not([hidden]) a").click();
    browser.driver().findElement(By.linkText("Open run 5")).click();
    shows("h1", "trial");
    assertThat(browser.find("nav .history").getDomProperty("href"))
        .endsWith("/HISTORY/history.html");

    for (Runnable comeBack :
        List.<Runnable>of(
            browser.driver().navigate()::back, browser.driver().navigate()::refresh)) {
      comeBack.run();
      shows("#trend .label", "broadcast");
      shows("#trend .size :checked", "8 B");
      eventually(() -> assertThat(axis("#trend .chart", "y").getLast()).isBetween(900.0, 1100.0));
      assertThat(browser.find("#series input").getDomProperty("value")).isEqualTo("broad");
      assertThat(browser.texts("#series tbody a")).containsExactly("broadcast");
    }
    browser.find("#series input").sendKeys("x");
    shows("#series [role=status]", "No series has all of these words.");
  }

  @Test
  void keysReadZoomHideAndSortAndTheAddressKeepsIt() {
    open(Kind.SWEEP);
    focus("#experiment-0 summary");
    browser.press(TAB, END, ARROW_LEFT);
    shows(
        TIME + "[role=status]", "1 MiB; OMP_A=a 132 µs; OMP_A=" + SamplePages.MARKUP + " 67.5 µs");
    browser.press("+");
    spans(TIME, 1 << 14, 1 << 26);
    browser.press(TAB, TAB, TAB, TAB, SPACE);
    focus("table[aria-label=Results] th:nth-child(3) button");
    browser.press(ENTER, ENTER);

    browser.driver().navigate().refresh();
    spans(TIME, 1 << 14, 1 << 26);
    spans(".panel .busbw", 1 << 14, 1 << 26);
    // Only the second line is left, which goes from 3.02 µs to 4.20 ms.
    assertThat(axis(TIME, "y").getFirst()).isBetween(2000.0, 3000.0);
    assertThat(axis(TIME, "y").getLast()).isBetween(4.2e6, 6e6);
    shows(TIME + "[aria-pressed=false] span", "OMP_A=a");
    assertThat(browser.texts("table[aria-label=Results] td:nth-child(3)"))
        .startsWith("8.39 ms")
        .endsWith("901 ns", "-");
    focus(TIME + ".plot");
    browser.press("0");
    spans(TIME, 8, 1 << 26);
  }

  @Test
  void aFingerReadsZoomsAndHides() {
    open(Kind.SWEEP);
    String plot = TIME + ".u-over";
    // The axis goes from 2^3 to 2^26.
    browser.stroke(TOUCH, browser.place(plot, 11 / 23.0, 0.5));
    shows(TIME + ".place", "16 KiB");
    shows(TIME + ".legend b", "2.95 µs");
    browser.stroke(
        TOUCH,
        browser.place(plot, 5 / 23.0, 0.5),
        browser.place(plot, 0.5, 0.5),
        browser.place(plot, 17 / 23.0, 0.5));
    spans(TIME, 1 << 8, 1 << 20);
    browser.tap(TIME + ".tools button:last-child");
    spans(TIME, 8, 1 << 26);
    browser.tap(TIME + ".legend button");
    shows(TIME + "[aria-pressed=false] span", "OMP_A=a");
    browser.driver().navigate().back();
    shows(TIME + "[aria-pressed=true] span", "OMP_A=a");
  }

  @Test
  void aLinkIsChosenByMouseFingerKeysOrName() {
    open(Kind.LINKS);
    eventually(() -> assertThat(browser.text(".links select")).contains("node-b"));
    String slow = "rank 3 on node-b to rank 5 on node-c: about 5.00 GB/s";
    String status = ".links [role=status] div";
    browser.hover(browser.place(CELLS, 5.5 / 8, 3.5 / 8));
    shows(".tip", slow);
    browser.hover(browser.place(CELLS, 3.5 / 8, 3.5 / 8));
    shows(".tip", "no link");

    browser.stroke(TOUCH, browser.place(CELLS, 4.5 / 8, 2.5 / 8));
    shows(status, "Bandwidth: rank 2 on node-b to rank 4 on node-c: about 20.0 GB/s");
    focus(".heat-map .square");
    browser.press(ARROW_DOWN, ARROW_RIGHT);
    shows(status, "Bandwidth: " + slow);
    browser.select(".links label:first-child select", "node-b");
    browser.select(".links label:last-child select", "any");
    browser.driver().navigate().refresh();
    shows(status, "Bandwidth, the slowest: " + slow);
  }

  @Test
  void aHistorysRunIsReadByKeysAndItsDotIsALink() {
    open(Kind.HISTORY);
    browser.select("#trend .size", "1 MiB");
    focus("#trend figure:last-child .plot");
    browser.press(END, ARROW_DOWN);
    shows("#trend .size :checked", "512 KiB");
    eventually(() ->
        assertThat(browser.text("#trend figure:last-child .place"))
            .matches("run 6 at 512 KiB: [-+]?\\d%"));

    // The runs 1 to 6 lie at the middles of six equal parts; the axis goes from 0.
    double nanos = 900 + (1 << 19) / 8.0;
    double down = 1 - nanos / axis("#trend .chart", "y").getLast();
    Point dot = browser.place("#trend .u-over", 4.5 / 6, down);
    browser.hover(dot);
    shows("#trend .place", "run 5, 2026-03-05 02:00 UTC");
    assertThat(
            (String)
                browser.script("return document.elementFromPoint(...arguments).href", dot.x, dot.y))
        .contains("/night%205/report.html");
    browser.stroke(MOUSE, dot, dot.moveBy(1, 0));
    shows("h1", "trial");
  }
}
