package ringside.dsl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;

class ErrorsTest {
  @Test
  void anErrorShowsFileLineCaretAndNearestName() {
    assertThat(Load.refusal(() -> Load.body("    ops all_reduse")))
        .isEqualTo(
            """
            t.groovy:2:9: no op named 'all_reduse'
                ops all_reduse
                    ^ did you mean all_reduce?\
            """);
  }

  @Test
  void theCaretFollowsTabsAndWideCharacters() {
    assertThat(Load.refusal(() -> Load.body("\t/* 😀 */ ranks 0")))
        .endsWith("\n\t/* 😀 */ ranks 0\n\t              ^");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rnaks 2                        | 2:1  | did you mean ranks?
          size 8.B..8.GiB                | 2:1  | did you mean sizes?
          dtype flaot                    | 2:1  | did you mean dtypes?
          println flaot                  | 2:9  | did you mean float?
          Ops reduce                     | 2:1  | did you mean ops?
          ops reduce, 'brodcast'         | 2:13 | did you mean broadcast?
          ops reduce,\\n  gather,\\n  scater | 4:3 | did you mean scatter?
          ops sum                        | 2:5  | no op named 'sum'
          ops t                          | 2:5  | no op named 't'
          ops reduce gather              | 2:12 | values need commas
          ops reduce\\ngather            | 3:1  | is a comma missing
          ops reduce,                    | 2:11 | no value follows this comma
          ops reduce,\\ndtypes float     | 3:8  | not valid Groovy
          ops null, reduce               | 2:5  | null cannot stand
          ops { reduce }                 | 2:1  | a block in braces
          ranks                          | 2:1  | ranks needs a value
          ranks()                        | 2:1  | ranks needs a value
          ranks = 4                      | 2:1  | without '='
          ranks: 4                       | 2:8  | without ':'
          ranks 2, 0                     | 2:10 | between 1 and 65536, not 0
          ranks 2.5                      | 2:7  | whole number
          ranks 8..2                     | 2:7  | did you mean 2..8?
          ranks 2, step: 1               | 2:10 | takes plain values
          def count = 2; ranks cuont     | 2:22 | did you mean count?
          inPlace True                   | 2:9  | did you mean true?
          inPlace yes                    | 2:9  | choose from true, false
          sizes 8.B, 0.B                 | 2:12 | between 1 B and
          sizes 1.5                      | 2:7  | whole number of bytes
          sizes 8G                       | 2:7  | did you mean 8.GiB?
          sizes 64M                      | 2:9  | after a dot
          sizes 8.MiBs                   | 2:9  | did you mean MiB?
          sizes 5.s                      | 2:7  | is not a size
          sizes 1 << 70                  | 2:7  | is not a size
          sizes 8.GiB..8.B               | 2:7  | must run upwards
          sizes 64..8                    | 2:7  | must run upwards
          sizes 8..<8                    | 2:7  | is empty
          sizes 1.B..8.GiB, step: 1      | 2:19 | take a larger step
          sizes 8..64, factor: 1         | 2:22 | factor from 2
          sizes 8..64, factor: 2, step: 8 | 2:25 | not both
          sizes 8..64, facter: 4         | 2:14 | did you mean factor?
          sizes 8, factor: 4             | 2:7  | need a range
          sizes from: 8                  | 2:7  | go together
          sizes (3..5).collect { 2**it } | 2:7  | parentheses around all
          sizes (1 + 1) * 1024           | 2:1  | parentheses around all
          timeout 5 min                  | 2:11 | after a dot
          timeout 5.m                    | 2:11 | no unit named 'm'
          timeout 1.s, 2.s               | 2:9  | takes one value
          precision 2%                   | 2:11 | did you mean 2.percent?
          groups block: 4                | 2:8  | did you mean blocks?
          env 'A B': 1                   | 2:5  | cannot name a variable
          env A: Tree                    | 2:8  | text needs quotes
          env A: []                      | 2:5  | has no values
          env 'A=1'                      | 2:5  | env NAME: 'value'
          launcherArgs '-x', ['A']       | 2:14 | not a mix
          description “mine”             | 2:13 | curly quote
          description 'mine              | 2:13 | never closed
          description "a$ b"             | 2:16 | use single quotes
          description 'C:\\q'            | 2:13 | double any backslash
          ranks(2                        | 2:6  | never closed
          ranks 2 # two                  | 2:9  | starts with //
          experiment('inner') { }        | 2:1  | cannot hold another
          assert 1 == 2                  | 2:1  | assert 1 == 2
          throw new IOException('mine')  | 2:1  | IOException: mine
          seed 1..10000000000            | 2:6  | over 65536 values
          root 0..999; seed 1..999       | 1:12 | 23,976,000 points
          (8.B..8.GiB).each { }          | 2:1  | cannot loop
          sizes 2^20                     | 2:7  | write 2**20
          sizes 8..4*2^20                | 2:12 | write 2**20
          sizes((3..9).collect { 2^it }) | 2:24 | write 2**it
          def n = 10 ^ 6; trials n       | 2:9  | write 10**6
          ranks 010                      | 2:7  | octal for 8
          sizes 131,072                  | 2:11 | without commas
          sizes 4,096                    | 2:9  | without commas
          env NCCL_ALGO=Ring             | 2:1  | env NCCL_ALGO: 'Ring'
          env A="b", C=1                 | 2:1  | env A: 'b'
          export NCCL_IB_HCA=^mlx5_0:1   | 2:1  | env NCCL_IB_HCA: '^mlx5_0:1'
          affinity scope=socket          | 2:1  | after ':'
          expect busbw > 10.GBps         | 2:8  | expect busbw, atLeast: 10.GBps
          expect 5.us >= median, size: 8 | 2:8  | expect median, atMost: 5.us
          expect latency, atMost: 5.us   | 2:8  | choose from median, p99
          iterations 5                   | 2:1  | did you mean trials?
          np 4                           | 2:1  | did you mean ranks?
          affinity core                  | 2:10 | choose from auto, none, socket
          throughput 5                   | 2:1  | choose from
          """)
  void aBadLineIsShownAtItsPlace(String body, String place, String advice) {
    String message = Load.refusal(() -> Load.body(body));
    assertThat(message).startsWith("t.groovy:" + place + ": ").contains(advice).hasLineCount(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ranks 2                                  | t.groovy: no experiment here
          class Only { }                           | t.groovy holds only classes
          experiment('a') {\\nranks 2              | t.groovy:1:17: this { is never closed
          experiment('a') { }\\n}                  | t.groovy:2:1: this } closes nothing
          experiment { }                           | t.groovy:1:1: write this as: experiment('name')
          experiment 'a' { }                       | t.groovy:1:12: write this as: experiment('name')
          experiment(' ') { }                      | t.groovy:1:12: an experiment needs a name
          experiment('a') { }\\nexperiment('a') { } | t.groovy:2:12: t.groovy:1 already has
          experiment('a') { }\\nranks 2            | t.groovy:2:1: no experiment follows this word
          afterRun { experiment('b') { } }         | t.groovy:1:12: the run is over
          onFinish { [1].each { ranks 2 } }        | t.groovy:1:23: the run is over
          def f() { f() }; f()                     | t.groovy:1:1: this calls itself without end
          def f(a) { }; f(1, 2)                    | t.groovy:1:15: f is declared with other
          2000.times { experiment("$it") { } }     | t.groovy:1:25: a script may hold 1000
          """)
  void aBadScriptIsRefused(String script, String start) {
    assertThat(Load.refusal(() -> Load.script(script.replace("\\n", "\n")))).startsWith(start);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a$ b\"", "\"5$\"", "\"$1\"", "\"\"\"a\n$ b\"\"\""})
  void aStrayDollarIsExplainedAndGroovyPrintsNothing(String text) {
    PrintStream usual = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      assertThat(Load.refusal(() -> Load.body("description " + text))).contains("$ must start");
    } finally {
      System.setErr(usual);
    }
    assertThat(printed.toString(UTF_8)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sizes 65,536|t.groovy:2: 65,536 is two values",
        "sizes 8..16,384|t.groovy:2: 16,384 is two values",
        "sizes 65, 536; trials 128,256,512; root 007; (0..3).each { seed(2 ^ it) }|''"
      })
  void aCommaThatMayStandInANumberIsWarnedOf(String body, String start) {
    assertThat(Scripts.loadText("t.groovy", Load.wrap(body), Map.of()).warnings())
        .hasSize(start.isEmpty() ? 0 : 1)
        .allMatch(warning -> warning.message().startsWith(start));
  }

  private static final String VALID =
      """
      int n = param('n', 2)
      experiment("a$n") {
          ops all_reduce, 'gather'
          sizes 8.B..<1.MiB, factor: 4
          groups blocks: n
          env A: [null, 'b']
      }
      """;

  @Property(tries = 120, seed = "1")
  void aSlipOfOneKeyGivesAPlanOrAPlacedError(
      @ForAll @IntRange(max = 999) int position, @ForAll @IntRange(max = 19) int key) {
    int at = position % VALID.length();
    String typed = key == 19 ? "" : "'\"(){}[],.:-*$\\x0 \n".substring(key, key + 1);
    try {
      String slipped = VALID.substring(0, at) + typed + VALID.substring(at + 1);
      assertThat(Load.script(slipped).experiments()).hasSize(1);
    } catch (BadInput refused) {
      assertThat(refused.getMessage()).matches("t\\.groovy:\\d+:\\d+: .+\n.*\n *\\^.*");
    }
  }
}
