package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          expect busbw, atLeast: 180.GBps, op: 'AllReduce', size: 64.MiB | busbw at least 180 GB/s (op all_reduce, size 64 MiB)
          expect algbw, atLeast: 400.Gbps, size: max | algbw at least 50 GB/s (size max)
          expect p99, atLeast: 1.us, atMost: 1.5.ms, dtype: float | p99 at least 1 us and at most 1500 us (dtype float32)
          expect beta, atMost: 0.01, ranks: 2..8, sizes: 1.MiB..8.GiB | beta at most 0.01 ns/B (ranks 2 to 8, size 1 MiB to 8 GiB)
          expect median, atMost: 5.us, env: [A: [null, 'b']] | median at most 5 us (env.A (unset) or b)
          expect no_slow_groups | no_slow_groups
          """)
  void readsLimitsAndWhatNarrowsThem(String line, String text) {
    assertThat(Load.body(line).expectations().getFirst().text()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          expect busbw | needs atLeast: or atMost:
          expect busbw, atLeast: 180 | a rate with its unit
          expect busbw, atLeast: 180.GB | a rate with its unit
          expect median, atMost: 5.GBps | is not a time
          expect median, atLeast: 2.s, atMost: 1.s | nothing can meet this
          expect 'busbandw', atLeast: 1.GBps | did you mean busbw?
          expect median, atMots: 1.s | did you mean atMost?
          expect no_slow_groups, atMost: 1 | takes no limit
          expect median, atMost: 1.s, op: broadcast | matches no point
          expect median, atMost: 1.s, env: [A: 'b'] | matches no point
          sizes 8..1024; expect median, atMost: 1.s, size: 1.MiB | matches no point
          expect no_slow_links | matches no point
          """)
  void refusesWhatCouldNotBeChecked(String line, String message) {
    assertThat(Load.refusal(() -> Load.body(line))).startsWith("t.groovy:2:").contains(message);
  }

  @Test
  void oneAboveSeveralExperimentsNeedsAMatchInOnlyOne() {
    String script =
        """
        expect median, atMost: 1.s, op: reduce
        experiment('a') { ops gather }
        experiment('b') { ops reduce }
        """;
    assertThat(Load.script(script).experiments()).allMatch(one -> one.expectations().size() == 1);
  }
}
