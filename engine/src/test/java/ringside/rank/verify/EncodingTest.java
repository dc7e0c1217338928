package ringside.rank.verify;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.DType;

class EncodingTest {
  @Property(seed = "5", tries = 500)
  void realsHaveTheBitsThatJavaGivesThem(
      @ForAll @IntRange(min = -60_000, max = 60_000) int top,
      @ForAll @IntRange(min = 1, max = 100_000) int bottom) {
    float value = (float) top / bottom;

    assertThat((short) new Encoding(DType.FLOAT16).ofReal(value))
        .isEqualTo(Float.floatToFloat16(value));
    assertThat((int) new Encoding(DType.FLOAT32).ofReal(value))
        .isEqualTo(Float.floatToIntBits(value));
    assertThat(new Encoding(DType.COMPLEX128).ofReal(value))
        .isEqualTo(Double.doubleToLongBits(value));
    assertThat(new Encoding(DType.FLOAT32).real(Float.floatToIntBits(value))).isEqualTo(value);
  }

  // Worked by hand from each format's sign, exponent and fraction fields.
  @ParameterizedTest
  @CsvSource({
    "BFLOAT16, 1, 3F80, 256",
    "BFLOAT16, -3, C040, 256",
    "FLOAT8_E4M3, 1, 38, 16",
    "FLOAT8_E4M3, 448, 7E, 16",
    "FLOAT8_E4M3, 0.001953125, 01, 16",
    "FLOAT8_E5M2, -1.5, BE, 8",
    "FLOAT8_E5M2, 57344, 7B, 8"
  })
  void narrowFloatsMatchTheirFormats(DType dtype, double value, String hex, long exactUpTo) {
    Encoding encoding = new Encoding(dtype);

    assertThat(encoding.ofReal(value)).isEqualTo(Long.parseLong(hex, 16));
    assertThat(encoding.real(Long.parseLong(hex, 16))).isEqualTo(value);
    assertThat(encoding.exactUpTo()).isEqualTo(exactUpTo);
  }
}
