package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Experiment;
import ringside.plan.Settings;
import ringside.plan.Word;
import ringside.plan.Words;

class WordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ops all_reduce, 'AllGather', ALL_TO_ALL, allreduce | op | all_reduce;all_gather;all_to_all
          ops reduce-scatter, all-to-all                  | op | reduce_scatter;all_to_all
          ops "all_${'gather'}"                           | op | all_gather
          ops([reduce, gather] as String[])               | op | reduce;gather
          ops reduce; ops gather                          | op | gather
          dtypes float, int, double, long, bf16 | dtype | float32;int32;float64;int64;bfloat16
          reductions min, max, sum                        | reduction | min;max;sum
          affinity socket, single, scope: socket          | affinity | socket;single
          affinity single, scope: [near, socket]          | affinity_scope | near;socket
          affinity smt: false                             | affinity_smt | false
          gpus best                                       | gpus | best
          gpus([[0, 3], [1, 2]])                          | gpus | 0 3;1 2
          profile none, zentorch                          | profile | none;zentorch
          device host                                     | device | host
          ranks 2..16                                     | ranks | 2;4;8;16
          ranks 1..<4, 3                                  | ranks | 1;2;3
          ranks [2, 3]                                    | ranks | 2;3
          ranks 8 / 2                                     | ranks | 4
          def ranks = 3; ranks ranks                      | ranks | 3
          ranks([1, 5].max() + Math.min(1, 2))            | ranks | 6
          root 0..<3                                      | root | 0;1;2
          root 0<..2                                      | root | 1;2
          def n = 5; n *= 1 << 30; seed n                 | seed | 5368709120
          seed -1                                         | seed | -1
          seed 5L..<8L                                    | seed | 5;6;7
          inPlace true, 'FALSE'                           | in_place | true;false
          in_place true                                   | in_place | true
          budget 1500.us, 0.5.s, '2 min', 10.ns           | budget | 1500 us;500 ms;2 min;10 ns
          timeout 3 * 20.s                                | timeout | 1 min
          precision 2.percent, 0.5.percent, 0.1           | precision | 0.02;0.005;0.1
          unit Gbps                                       | unit | Gbps
          unit GBps                                       | unit | GBps
          groups all, blocks: [2, 4], stride: 8           | groups | all;blocks:2;blocks:4;stride:8
          env X: [null, 'Tree', '']                       | env.X | (unset);Tree;
          env X: [own: null, ring: 4, big: 4.MiB]         | env.X | (unset);4;4194304
          env X: 4.MiB, Y: 1                              | env.X | 4194304
          env X: [1.10, true, 1..2]                       | env.X | 1.10;true;1;2
          launcherArgs '--mca', 'a', 'b c'                | launcher_args | --mca a 'b c'
          launcherArgs '--mca btl self'                   | launcher_args | --mca btl self
          launcherArgs(['-x', 'A'])                       | launcher_args | -x A
          launcherArgs([['-x', 'A'], ['-x', 'B'], []])    | launcher_args | -x A;-x B;
          description "größe ${1 + 1}"                    | description | größe 2
          """)
  void aLineGivesItsAxis(String line, String column, String values) {
    assertThat(Load.body(line).axes().get(column)).containsExactly(values.split(";", -1));
  }

  @Test
  void aLabelIsShownForItsValueUntilTheVariableIsGivenAgain() {
    assertThat(
            Load.body("env X: [ring: 4, tree: 3], Y: [a: 1]; env Y: 1")
                .sweep(Word.Scope.LAUNCH, Settings.NONE))
        .map(one ->
            one.shown("env.X").get() + " " + one.shown("env.Y").get() + " " + one.variables())
        .containsExactly("ring 1 {X=4, Y=1}", "tree 1 {X=3, Y=1}");
    assertThatThrownBy(() -> Load.body("env X: [a: 1, b: 1]")).hasMessageContaining("same value");
    assertThatThrownBy(() -> Load.body("env X: [a: [1, 2]]")).hasMessageContaining("one value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          8.B..64.B                           | 8 16 32 64
          8.B..<64.B                          | 8 16 32
          8..100                              | 8 16 32 64
          1.GiB..8.GiB                        | 1073741824 2147483648 4294967296 8589934592
          1..2000000000, factor: 65536        | 1 65536
          '1K'..'16K', factor: 4              | 1024 4096 16384
          1.KB..3.KB, step: 1.KB              | 1000 2000 3000
          1.K, 1.M, 1.G, 1.MB, 1.GB           | 1024 1000000 1048576 1000000000 1073741824
          '64M', 0.5.KiB, 1.KiB + 1           | 512 1025 67108864
          [1, 2]*.KiB                         | 1024 2048
          (3..5).collect { 1 << it }          | 8 16 32
          (8..24).step(8)                     | 8 16 24
          max                                 | 100
          32.B..max                           | 32 64
          from: 32.B, to: max                 | 32 64
          4 * 1024 * 1024 * 1024              | 4294967296
          5 * 1024 * 1024 * 1024              | 5368709120
          1 << 33, 2 ** 34                    | 8589934592 17179869184
          """)
  void sizesAreReadInBytes(String arguments, String bytes) {
    assertThat(Load.sizes(Load.body("sizes(" + arguments + ")")))
        .isEqualTo(Stream.of(bytes.split(" ")).map(Long::valueOf).toList());
  }

  @Test
  void everyWordTakesItsDefaultAndEveryNameBare() {
    for (Word<?> word : Words.all()) {
      String typed = word.name() + (word.isOption() ? ":" : "");
      StringBuilder script = new StringBuilder();
      List<String> names =
          word.values().names().stream().filter(name -> !name.matches("blocks|stride")).toList();
      names.forEach(name -> script.append("experiment('%s') { %s %1$s }\n".formatted(name, typed)));
      if (!names.isEmpty()) {
        assertThat(Load.script(script.toString()).experiments())
            .map(experiment -> experiment.axes().get(word.column()).getFirst())
            .isEqualTo(names.stream().map(word::canonical).toList());
      } else if (word.fallback() != null && !word.fallback().isEmpty()) {
        assertThat(Load.body(typed + " '" + word.fallback() + "'").axes())
            .isEqualTo(Map.of(word.column(), List.of(word.fallback())));
      }
    }
  }

  @Test
  void wordsAboveExperimentsHoldUntilOneOverridesThem() {
    List<Experiment> all =
        Load.script(
                """
                ranks 4
                sizes 8
                experiment('own') { ranks 2; sizes 16 }
                experiment('shared') { }
                experiment('default') { ranks null; sizes null }
                """)
            .experiments();
    assertThat(all)
        .map(one -> one.values(Words.RANKS))
        .containsExactly(List.of(2), List.of(4), List.of());
    assertThat(Load.sizes(all.get(1))).containsExactly(8L);
    assertThat(all.get(2).sizes()).isNull();
  }

  @Test
  void loopsMethodsAndClosuresMayUseWords() {
    List<Experiment> all =
        Load.script(
                """
                void rooted(int rank) { root rank }
                quick = { trials 3 }
                [2, 4].each { ranks ->
                    for (op in [reduce, gather]) {
                        experiment("$op-$ranks") { ranks ranks; ops op; rooted ranks - 1; quick() }
                    }
                }
                """)
            .experiments();
    assertThat(all)
        .map(Experiment::name)
        .containsExactly("reduce-2", "gather-2", "reduce-4", "gather-4");
    assertThat(all.getLast().axes())
        .isEqualTo(
            Map.of(
                "ranks",
                List.of("4"),
                "op",
                List.of("gather"),
                "root",
                List.of("3"),
                "trials",
                List.of("3")));
  }

  @Test
  void operatorsKeepTheirOrdinaryMeanings() {
    Experiment experiment =
        Load.body(
            """
            def list = [] << 'ab' * 2 << 1.5 * 2 << (3 * 4).class.simpleName << 'abc'[0..<-1]
            list << ('a'..'c').join() << (5 in 1..5000000) << (0 in 1..5000000) << (3..1).join()
            description list.join(' ')
            """);
    assertThat(experiment.values(Words.DESCRIPTION))
        .containsExactly("abab 3.0 Integer ab abc true false 321");
  }
}
