package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Words;

class ParamsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ranks param('p', 2) * 2                  | 4              | ranks | 8
          ranks param('p', 2)                      | 2,4            | ranks | 2;4
          ranks param('p', null)                   | 2..8           | ranks | 2;4;8
          ranks param('p')                         | [3, 5]         | ranks | 3;5
          ranks param('p', [1, 2]).collect { -(-it) } | 3           | ranks | 3
          root param('p', 0..1)                    | 1..<3          | root | 1;2
          ops param('p', all_reduce)               | Reduce,gather  | op | reduce;gather
          dtypes param('p', float)                 | half,int       | dtype | float16;int32
          ranks(param('p', true) ? 1 : 2)          | False          | ranks | 2
          budget param('p', 1.s)                   | 20ms,1.5.s     | budget | 20 ms;1500 ms
          precision param('p', 0.02)               | 5%             | precision | 0.05
          description param('p', 'text')           | a, b..c        | description | a, b..c
          env X: param('p', [null, 'Tree'])        | null,Ring      | env.X | (unset);Ring
          env X: param('p', '1')                   | 007,1K         | env.X | 007,1K
          """)
  void textBecomesWhatTheDefaultIs(String line, String text, String column, String values) {
    assertThat(Load.body(line, Map.of("p", text)).axes().get(column))
        .containsExactly(values.split(";"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          8.B..param('p', 1.MiB)     | 32         | [8, 16, 32]
          8.B..param('p', 1.MiB)     | max        | [8, 16, 32, 64]
          param('p', 8.B..8.GiB)     | 1K..4.KiB  | [1024, 2048, 4096]
          param('p', 8.B..8.GiB)     | 32..max    | [32, 64]
          param('p', [8.B])          | 1 KB, 4G   | [1000, 4294967296]
          param('p', '64M')          | 1K,2K      | [1024, 2048]
          param('p', max)            | 1m         | [1048576]
          param('p', 1.MiB) + 1      | 1K         | [1025]
          """)
  void sizesAndTheirRangesAreRead(String arguments, String text, String sizes) {
    assertThat(Load.sizes(Load.body("sizes " + arguments, Map.of("p", text)))).hasToString(sizes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ranks param('p', 2)        | two  | t.groovy:2:13: -P p=two: 'two' is not a number
          ranks param('p', 2)        | 2,   | t.groovy:2:13: -P p=2,: a value is missing
          inPlace param('p', true)   | yes  | t.groovy:2:15: -P p=yes: write true or false
          ranks param('p', 2)        | 0    | t.groovy:2:7: ranks must lie between 1 and 65536, not 0
          ranks param('pp', 2)       | 2    | t.groovy: no param named 'p'; did you mean pp?
          ranks 2                    | 2    | t.groovy: no param named 'p'; it takes no -P
          """)
  void badTextIsRefused(String line, String text, String start) {
    assertThat(Load.refusal(() -> Load.body(line, Map.of("p", text)))).startsWith(start);
  }

  @Test
  void withoutTextTheDefaultHolds() {
    assertThat(Load.body("ranks param('p', 3)").values(Words.RANKS)).containsExactly(3);
    assertThat(Load.body("ranks param('p', null)").axes()).isEmpty();
  }
}
