package ringside.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Point;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.Pause;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.interactions.PointerInput.Kind;
import org.openqa.selenium.interactions.PointerInput.Origin;
import org.openqa.selenium.interactions.Sequence;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A real browser, worked as a reader would: by mouse, finger and keys. */
record Browser(RemoteWebDriver driver) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The one on the PATH, logging its console and its requests. */
  static Browser chromium() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--window-size=1366,790",
                // The cache would hide what a page forgets when it is left.
                "--disable-back-forward-cache",
                "--disable-smooth-scrolling",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    return new Browser(
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options));
  }

  /** The one on the PATH, in dark mode and in as narrow a window as it allows. */
  static Browser firefox(Path geckodriver) {
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(onPath("firefox-esr", "firefox").toPath())
            .addArguments("-headless", "--width=500", "--height=900")
            .addPreference("layout.css.prefers-color-scheme.content-override", 0)
            .addPreference("general.smoothScroll", false)
            .addPreference("network.dns.disabled", true)
            // Each further process takes a second of a small machine.
            .addPreference("fission.autostart", false)
            .addPreference("dom.ipc.processPrelaunch.enabled", false);
    return new Browser(
        new FirefoxDriver(
            new GeckoDriverService.Builder().usingDriverExecutable(geckodriver.toFile()).build(),
            options));
  }

  private static File onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError(names[0] + " is not on the PATH; run scripts/test"))
        .toFile();
  }

  /** Loads the page anew, also where only its choices differ from those of the open one. */
  void open(Path page, String choices) {
    if (driver.getCurrentUrl().startsWith("file:")
        && script("return decodeURIComponent(location.pathname)").equals(page.toString())) {
      driver.get("about:blank");
    }
    driver.get(page.toUri() + choices);
  }

  Object script(String source, Object... arguments) {
    return driver.executeScript(source, arguments);
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Of each match that is shown. */
  List<String> texts(String selector) {
    Object texts =
        script(
            "return [...document.querySelectorAll(arguments[0])].filter(it => it.checkVisibility()).map(it => it.innerText.trim())",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  String text(String selector) {
    return (String)
        script("return document.querySelector(arguments[0]).textContent.trim()", selector);
  }

  void select(String selector, String option) {
    find(selector).findElement(By.xpath("option[.='" + option + "']")).click();
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Scrolls to an element, and gives the place at these shares of its width and its height. */
  Point place(String selector, double across, double down) {
    List<?> place =
        (List<?>)
            script(
                """
                const [element, across, down] = arguments;
                element.scrollIntoView({block: 'center'});
                const box = element.getBoundingClientRect();
                return [box.left + across * box.width, box.top + down * box.height].map(Math.round);
                """,
                find(selector),
                across,
                down);
    return new Point(((Number) place.get(0)).intValue(), ((Number) place.get(1)).intValue());
  }

  void hover(Point place) {
    new Actions(driver, Duration.ZERO).moveToLocation(place.x, place.y).perform();
  }

  /** Presses at the first place, and lets go at the last. */
  void stroke(Kind kind, Point... places) {
    PointerInput pointer = new PointerInput(kind, kind == Kind.MOUSE ? "default mouse" : "finger");
    Sequence steps = new Sequence(pointer, 0);
    for (int at = 0; at < places.length; at++) {
      steps.addAction(pointer.createPointerMove(Duration.ZERO, Origin.viewport(), places[at]));
      if (at == 0) {
        steps.addAction(pointer.createPointerDown(0));
      }
    }
    if (kind == Kind.TOUCH && places.length > 1) {
      // A finger that lifts in motion starts a fling, and the next tap would only stop that.
      steps.addAction(new Pause(pointer, Duration.ofMillis(200)));
    }
    driver.perform(List.of(steps.addAction(pointer.createPointerUp(0))));
  }

  void tap(String selector) {
    stroke(Kind.TOUCH, place(selector, 0.5, 0.5));
  }

  /** What axe-core finds against WCAG 2.2 AA and its best practices. */
  List<?> barriers() {
    try (InputStream axe = Browser.class.getResourceAsStream("/axe.min.js")) {
      return (List<?>)
          driver.executeAsyncScript(
              new String(axe.readAllBytes(), UTF_8)
                  + """
                  ;axe.run({preload: false, resultTypes: ['violations'], rules: {'target-size': {enabled: true}}})
                      .then(({violations}) => violations.map(({id, nodes}) => [id, nodes[0].html, nodes[0].failureSummary]))
                      .then(arguments[0], fault => arguments[0]([String(fault)]));
                  """);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A page draws in its own time, so a check is tried until it holds. */
  static void eventually(Runnable check) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | WebDriverException notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }
  }
}
