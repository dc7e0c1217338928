package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "7ns, 7, 7 ns",
    "1.5 us, 1500, 1500 ns",
    "250ms, 250000000, 250 ms",
    "120 s, 120000000000, 2 min",
    "1.5 min, 90000000000, 90 s"
  })
  void timesAreExact(String text, long nanos, String canonical) {
    assertThat(Durations.parse(text).toNanos()).isEqualTo(nanos);
    assertThat(Durations.text(Duration.ofNanos(nanos))).isEqualTo(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "5 m", "0 s", "-1 s", "0.5 ns", "1,5 s", "10081 min"})
  void senselessTimesAreRefused(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).isInstanceOf(BadInput.class);
  }

  @Property(seed = "1")
  void textReadsBack(@ForAll @LongRange(min = 1, max = 604_800_000_000_000L) long nanos) {
    assertThat(Durations.parse(Durations.text(Duration.ofNanos(nanos))).toNanos()).isEqualTo(nanos);
  }
}
