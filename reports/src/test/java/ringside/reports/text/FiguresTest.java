package ringside.reports.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiguresTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0 ns",
    "9.996, 10.0 ns",
    "280, 280 ns",
    "999.6, 1.00 µs",
    "1200, 1.20 µs",
    "63896000, 63.9 ms",
    "1.2345e12, 1230 s",
    "NaN, -"
  })
  void aTimeHasThreeDigitsInItsOwnUnit(double nanos, String text) {
    assertThat(Figures.time(nanos)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"0, 0.0%", "-0.0001, 0.0%", "0.0123, 1.2%", "0.0996, 10%", "2.5, 250%"})
  void aShareHasADecimalOnlyBelowTenPercent(double share, String text) {
    assertThat(Figures.percent(share)).isEqualTo(text);
  }
}
