package ringside.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MedianTest {
  private static Median ofCountingDownFrom(int count) {
    return Median.of(IntStream.range(0, count).mapToDouble(at -> count - at).toArray());
  }

  @ParameterizedTest
  @CsvSource({"6, 3.5, 1, 6", "9, 5, 2, 8", "20, 10.5, 6, 15", "100, 50.5, 40, 61"})
  void theIntervalHasTheRanksOfTheSignTest(int count, double value, double low, double high) {
    assertThat(ofCountingDownFrom(count)).isEqualTo(new Median(value, low, high));
  }

  @Property(seed = "1", tries = 200)
  void theIntervalIsTheNarrowestThatExactArithmeticAllows(
      @ForAll @IntRange(min = 6, max = 3000) int count) {
    BigInteger outcomes = BigInteger.ONE.shiftLeft(count);
    BigInteger ways = BigInteger.ONE;
    BigInteger tail = BigInteger.ONE;
    int rank = 0;
    while (tail.multiply(BigInteger.valueOf(40)).compareTo(outcomes) <= 0) {
      ways = ways.multiply(BigInteger.valueOf(count - rank)).divide(BigInteger.valueOf(rank + 1));
      tail = tail.add(ways);
      rank++;
    }
    assertThat(ofCountingDownFrom(count).low()).isEqualTo(rank);
  }

  @Test
  void fewerThanSixValuesHaveNoInterval() {
    for (int count = 1; count < 6; count++) {
      assertThat(ofCountingDownFrom(count).value()).isEqualTo((count + 1) / 2.0);
      assertThat(ofCountingDownFrom(count).hasInterval()).isFalse();
    }
  }

  @Test
  void theIntervalCoversTheMedianOfSkewedTimes() {
    Random random = new Random(1);
    long covered =
        IntStream.range(0, 2000)
            .mapToObj(_ -> Median.of(random.doubles(200).map(u -> -Math.log(u)).toArray()))
            .filter(median -> median.low() <= Math.log(2) && Math.log(2) <= median.high())
            .count();
    assertThat(covered).isBetween(1890L, 1960L);
  }
}
