package ringside.rank.backend.nccl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Op;

class AlgorithmsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Tree       | ALL_REDUCE | true
          Tree       | ALL_GATHER | false
          tree,RING  | BROADCAST  | true
          ^Ring      | REDUCE     | false
          ^Ring      | ALL_REDUCE | true
          ^Ring,Tree | ALL_REDUCE | false
          NVLSTree   | ALL_REDUCE | false
          """)
  void anOldNcclIsTrustedOnlyWithRingAndTree(String forced, Op op, boolean obeys) {
    assertThat(Algorithms.oldVersionObeys(forced, op)).isEqualTo(obeys);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          8 Bytes -> Algo NVLS_TREE proto SIMPLE channel | algorithm NVLSTree, protocol Simple
          8 Bytes -> Algo PAT proto LL128 channel        | algorithm PAT, protocol LL128
          8 Bytes -> Algo 1 proto 0 time 6.6             | algorithm unknown
          [Symmetric]: 8 Bytes -> Kernel AllReduce_AGxLL | symmetric kernel AllReduce_AGxLL
          """)
  void theLogsNamesBecomeThoseOfTheVariables(String log, String note) {
    assertThat(Algorithms.note(log)).isEqualTo(note);
  }
}
