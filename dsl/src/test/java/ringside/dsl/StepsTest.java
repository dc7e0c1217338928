package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.plan.Experiment;
import ringside.plan.Step;
import ringside.plan.TrafficMatrix;

class StepsTest {
  @TempDir Path folder;

  private static Step step(String parts) {
    return Load.body("step('s') {\n" + parts + "\n}").steps().get("s");
  }

  private static List<List<List<Integer>>> stages(Step step) {
    return step.stages().stream().map(Step.Stage::lanes).toList();
  }

  @Test
  void partsKeepTheirOrderAndRepeatsAreWrittenOut() {
    Step step =
        step(
            """
            all_gather 64.MiB, dtype: bf16, groups: across_hosts
            overlap {
                compute 3.ms
                sequence { reduce_scatter 1.MiB; repeat(2) { barrier() } }
            }
            repeat(2) { all_reduce 8.MiB, groups: [stride: 2] }
            repeat(0) { broadcast 8.B }
            overlap { AllToAllV 1.KiB, traffic: [skew: 4] }
            """);

    assertThat(step.parts())
        .extracting(Step.Part::text)
        .containsExactly(
            "all_gather of 64 MiB",
            "compute",
            "reduce_scatter of 1 MiB",
            "barrier",
            "all_reduce of 8 MiB",
            "all_to_all_v of 1 KiB");
    assertThat(step.parts().getFirst().words().columns())
        .isEqualTo(Map.of("op", "all_gather", "dtype", "bfloat16", "groups", "across_hosts"));
    assertThat(step.parts().get(1).computeNanos()).isEqualTo(3_000_000);
    assertThat(step.parts().getLast().words().columns()).containsEntry("traffic", "skew:4");
    assertThat(stages(step)).hasToString("[[[0]], [[2, 3, 3], [1]], [[4]], [[4]], [[5]]]");
  }

  @Test
  void aScriptsOwnMethodsAndVariablesMakeParts() {
    Step step =
        Load.script(
                """
                def layer(size) { all_gather size; compute 1.ms }
                def compute = 2.ms
                def reduce(list) { list.sum() }
                experiment('t') { step('s') { layer(8.KiB); compute compute; broadcast reduce([8, 8]) } }
                """)
            .experiments()
            .getFirst()
            .steps()
            .get("s");

    assertThat(step.parts())
        .extracting(Step.Part::computeNanos)
        .containsExactly(0L, 1_000_000L, 2_000_000L, 0L);
    assertThat(step.parts().getLast().text()).isEqualTo("broadcast of 16 B");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          all_reduce 8.MiB                                      | stands only inside step
          compute 1.ms                                          | stands only inside step
          step { barrier() }                                    | step('name') { ... }
          step('s') { }                                         | this step is empty
          step('s') { barrier() }; step('s') { barrier() }      | already a step named 's'
          step('s') { step('t') { barrier() } }                 | move step out of it
          step('s') { dtypes int8 }                             | move dtypes out of it
          step('s') { repeat(2) { barrier } }                   | or barrier()
          step('s') { all_reduce 8, 16 }                        | with one size
          step('s') { all_reduse 8 }                            | did you mean all_reduce?
          step('s') { all_reduce 8, dtype: [int8, int32] }      | give dtypes to the experiment
          step('s') { all_gather 8, root: 1 }                   | no option of all_gather named 'root'
          step('s') { host_to_device 8 }                        | holds no copies
          step('s') { compute 3 }                               | is not a time
          step('s') { compute 11.s }                            | up to 10 s
          step('s') { repeat(-1) { barrier() } }                | whole number from 0
          step('s') { repeat(999) { repeat(999) { barrier() } } } | 998001 calls
          step('s') { 1001.times { barrier() } }                | 1000 parts
          step('s') { overlap { 9.times { barrier() } } }       | 8 lanes
          step('s') { overlap { overlap { barrier() } } }       | cannot hold another
          groups([[0, 1], [1, 2]])                              | rank 1 is listed twice
          groups([[0, -1]])                                     | between 0 and
          groups([0, 1], per_host)                              | into one list
          traffic skew: 0                                       | between 1 and
          traffic uneven: 2                                     | write even, skew: 4
          traffic matrix: 'nowhere.txt'                         | no traffic matrix at
          """)
  void isRefusedWithItsCause(String body, String cause) {
    assertThat(Load.refusal(() -> Load.body(body))).startsWith("t.groovy:2:").contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          groups([[0, 3], [1, 2]])                     # 0 3|1 2
          groups([0, 3], [1, 2])                       # 0 3|1 2
          groups([0..2, [5, 3..4]])                    # 0 1 2|5 3 4
          groups([[[0, 1], [2, 3]], [[0, 2], [1, 3]]]) # 0 1|2 3;0 2|1 3
          groups all, [[1]], stride: 2                 # all;1|;stride:2
          groups([[all], [per_host]])                  # all;per_host
          """)
  void twoLevelsOfListsAreOneGroupingAndAThirdSweeps(String body, String values) {
    assertThat(Load.body(body).axes().get("groups")).containsExactly(values.split(";", -1));
  }

  @Test
  void aMatrixIsReadAsNcclTestsReadsItHoweverItWasSaved() throws IOException {
    Files.writeString(folder.resolve("plain.txt"), "100 200\n1e3 0\n");
    Files.writeString(
        folder.resolve("saved.txt"),
        "\uFEFF 100\t200.5 \r\n\r\n1000  15",
        StandardCharsets.UTF_16LE);
    Path script =
        Files.writeString(
            folder.resolve("t.groovy"),
            Load.wrap("traffic even, matrix: ['plain.txt', 'saved.txt']"));

    Experiment experiment = Scripts.load(script, Map.of()).experiments().getFirst();

    assertThat(experiment.matrices())
        .extracting(TrafficMatrix::bytes)
        .hasSize(2)
        .containsOnly(List.of(List.of(96L, 192L), List.of(992L, 0L)));
    assertThat(experiment.axes().get("traffic"))
        .hasSize(3)
        .last()
        .asString()
        .startsWith("matrix:saved.txt@");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 2;3|m:2: this row has 1 numbers",
        "1 2|m has 1 rows of 2 numbers",
        ";|m has 0 rows",
        "1 -2;3 4|m:1: '-2' is no number",
        "1,2;3,4|m:1: '1,2' is no number",
        "1e99|m:1: '1e99' is no number"
      })
  void aBadMatrixNamesItsLine(String rows, String cause) {
    assertThat(Load.refusal(() -> MatrixFile.parse("m", rows.replace(';', '\n'))))
        .startsWith(cause);
  }

  @Test
  void anyTextGivesASquareOrAMessage() {
    Random random = new Random(14);
    String letters = "0011  \n\n.e-+\t\r";
    int squares = 0;
    for (int trial = 0; trial < 5_000; trial++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(10), 0, letters.length())
          .forEach(at -> text.append(letters.charAt(at)));
      try {
        List<List<Long>> rows = MatrixFile.parse("m", text.toString());
        assertThat(rows)
            .allMatch(row ->
                row.size() == rows.size()
                    && row.stream().allMatch(cell -> cell >= 0 && cell % 16 == 0));
        squares++;
      } catch (BadInput refused) {
        assertThat(refused).hasMessageStartingWith("m");
      }
    }
    assertThat(squares).isPositive();
  }
}
