package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import ringside.reports.SamplePages.Kind;

class FirefoxTest extends PageUse {
  @Override
  Browser start() {
    String prefix = System.getenv("RINGSIDE_TEST_GECKODRIVER");
    assumeTrue(prefix != null, "needs geckodriver; run scripts/test");
    return Browser.firefox(Path.of(prefix, "bin", "geckodriver"));
  }

  static List<Kind> kinds() {
    return Boolean.getBoolean("ringside.thorough") ? List.of(Kind.values()) : List.of(Kind.HISTORY);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aPageIsAccessibleInTheDark(Kind kind) {
    open(kind);

    assertThat(browser.find("body").getCssValue("background-color")).contains("14, 17, 22");
    assertThat(browser.barriers()).isEmpty();
  }
}
