package ringside.reports.analysis.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Settings;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Median;

class ResultTest {
  private static Measurement launch(int number, Check check, double... nanos) {
    return new Measurement(
        number,
        "x",
        Settings.NONE,
        8,
        0,
        List.of(0, 1),
        check,
        List.of(),
        1,
        nanos,
        new int[0],
        List.of());
  }

  @Property(seed = "1", tries = 100)
  void p99IsThatOfAllLaunchesSamplesTogether(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int launches) {
    Random random = new Random(seed);
    List<Measurement> all =
        IntStream.rangeClosed(1, launches)
            .mapToObj(n ->
                launch(n, Check.OK, random.doubles(1 + random.nextInt(900), 1, 1 + n).toArray()))
            .toList();
    double[] pooled = all.stream().flatMapToDouble(m -> Arrays.stream(m.nanos())).toArray();
    double p99 = Result.of(all).times().orElseThrow().p99Nanos();
    assertThat(100 * Arrays.stream(pooled).filter(nanos -> nanos <= p99).count())
        .isGreaterThanOrEqualTo(99L * pooled.length);
    assertThat(100 * Arrays.stream(pooled).filter(nanos -> nanos < p99).count())
        .isLessThan(99L * pooled.length);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5, 6, 12})
  void theIntervalOfLaunchesCoversTheTrueMedian(int launches) {
    Random random = new Random(launches);
    int covered = 0;
    for (int trial = 0; trial < 1000; trial++) {
      List<Measurement> all =
          IntStream.rangeClosed(1, launches)
              .mapToObj(n -> launch(n, Check.OK, 1000 * Math.exp(0.3 * random.nextGaussian())))
              .toList();
      Median median = Result.of(all).times().orElseThrow().median();
      covered += median.low() <= 1000 && 1000 <= median.high() ? 1 : 0;
    }
    assertThat(covered).isBetween(930, 985);
  }

  @Test
  void oneWrongLaunchMakesThePointWrong() {
    Result result =
        Result.of(
            List.of(launch(1, Check.OK, 5), launch(2, Check.WRONG, 5), launch(3, Check.OK, 5)));
    assertThat(result.check()).isEqualTo(Check.WRONG);
    assertThat(result.isSound()).isFalse();
  }

  @Test
  void aRecordStoredTwiceIsNotASecondLaunch() {
    Result result = Result.of(List.of(launch(1, Check.OK, 5), launch(1, Check.OK, 7)));
    assertThat(result.medianNanos()).isEqualTo(5);
    assertThat(result.notes()).containsExactly("stored twice in launch 1; the first counts");
  }
}
