package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;

class WordsTest {
  @Test
  void namesAndColumnsAreDistinctAndDefaultsCanonical() {
    assertThat(Words.all()).map(word -> Names.fold(word.name())).doesNotHaveDuplicates();
    assertThat(Words.all()).map(Word::column).doesNotHaveDuplicates();
    assertThat(Words.all())
        .filteredOn(word -> word.fallback() != null)
        .allSatisfy(word -> assertThat(word.canonical(word.fallback())).isEqualTo(word.fallback()));
  }

  @ParameterizedTest
  @CsvSource({
    "op, AllReduce, all_reduce",
    "dtype, HALF, float16",
    "dtype, long, int64",
    "dtype, Float8E4M3, float8_e4m3",
    "in_place, TRUE, true",
    "ranks, 007, 7",
    "precision, 0.5%, 0.005",
    "memory_factor, 1.00, 1",
    "unit, Gbps, Gbps"
  })
  void aValueHasOneSpelling(String column, String typed, String canonical) {
    assertThat(Words.byColumn(column).orElseThrow().canonical(typed)).isEqualTo(canonical);
  }

  @ParameterizedTest
  @CsvSource({
    "ranks, 0",
    "ranks, 4294967298",
    "root, -1",
    "trials, 0",
    "precision, 0",
    "precision, 101%",
    "memory_factor, NaN",
    "unit, gbps",
    "in_place, 1",
    "seed, 9223372036854775808"
  })
  void aSenselessValueIsRefusedByName(String column, String typed) {
    assertThatThrownBy(() -> Words.byColumn(column).orElseThrow().parse(typed))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(typed);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "0",
            "1",
            "99999999999",
            ".",
            "-",
            "%",
            " ",
            ",",
            ":",
            "'",
            "s",
            "ms",
            "blocks",
            "auto",
            "İ")
        .list()
        .ofMaxSize(4)
        .map((List<String> pieces) -> String.join("", pieces));
  }

  @Property(seed = "1", tries = 500)
  void anyTextIsRefusedOrReadsBackUnchanged(@ForAll("texts") String text) {
    for (Word<?> word : Words.all()) {
      String canonical;
      try {
        canonical = word.canonical(text);
      } catch (BadInput refused) {
        continue;
      }
      assertThat(word.canonical(canonical)).as(word.name()).isEqualTo(canonical);
    }
  }
}
