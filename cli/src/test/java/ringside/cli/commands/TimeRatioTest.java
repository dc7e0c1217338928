package ringside.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.cli.commands.TimeRatio.Agreement;

class TimeRatioTest {
  // The logs are -ln 2, 0 and ln 2, so the interval is 2^(±t/√3), with t(0.975, 2) = 4.3027.
  @Test
  void launchesArePairedSoThatDriftCancels() {
    TimeRatio ratio = TimeRatio.of(8, new double[] {5, 100, 2000}, new double[] {10, 100, 1000});

    assertThat(ratio.value()).isCloseTo(1, within(1e-12));
    assertThat(ratio.interval().low()).isCloseTo(0.17873, within(1e-4));
    assertThat(ratio.interval().high()).isCloseTo(5.595, within(1e-3));
  }

  @ParameterizedTest
  @CsvSource({
    "8,       103.9 104.0 104.1, WITHIN",
    "8,       105.9 106.0 106.1, OUTSIDE",
    "8,        93.9  94.0  94.1, OUTSIDE",
    "1048576, 103.9 104.0 104.1, OUTSIDE",
    "1048512, 103.9 104.0 104.1, OUTSIDE",
    "1048576,  98.9  99.0  99.1, WITHIN",
    "1048576,  90.0 100.0 111.1, CANNOT_TELL",
    "1048576, 101.0 103.0 105.0, CANNOT_TELL",
    "1048576,  95.0  97.0  99.0, CANNOT_TELL",
  })
  void onlyAWholeIntervalDecides(long size, String times, Agreement expected) {
    double[] ours = Stream.of(times.split(" +")).mapToDouble(Double::parseDouble).toArray();
    double[] theirs = new double[ours.length];
    Arrays.fill(theirs, 100);

    assertThat(TimeRatio.of(size, ours, theirs).agreement()).isEqualTo(expected);
  }
}
