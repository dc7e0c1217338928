package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;

class BytesTest {
  @ParameterizedTest
  @CsvSource({
    "8, 8",
    "8 B, 8",
    "4k, 4096",
    "64M, 67108864",
    "8G, 8589934592",
    "1.5 KIB, 1536",
    "0.1KiB, 102",
    "3KB, 3000",
    "2 mb, 2000000",
    "5GB, 5000000000"
  })
  void lettersAreBinaryAndSiUnitsDecimal(String text, long bytes) {
    assertThat(Bytes.parse(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "M",
        "0",
        "-8",
        "1.5",
        "1,5M",
        "1e3",
        "8 bits",
        "16385G",
        "18446744073709551624"
      })
  void senselessSizesAreRefused(String text) {
    assertThatThrownBy(() -> Bytes.parse(text))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(text);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0 B",
    "1023, 1023 B",
    "1024, 1 KiB",
    "1536, 1.5 KiB",
    "1000000, 976.6 KiB",
    "3221225472, 3 GiB"
  })
  void textUsesBinaryUnits(long bytes, String text) {
    assertThat(Bytes.text(bytes)).isEqualTo(text);
  }

  @Property(seed = "1")
  void textReadsBackToFourDigits(@ForAll @LongRange(min = 1, max = (1L << 40) - 1) long bytes) {
    assertThat(Math.abs(Bytes.parse(Bytes.text(bytes)) - bytes))
        .isLessThanOrEqualTo(bytes / 2000 + 1);
  }
}
