package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code check} must find before a run, and whether its suggestions load. */
class EarlyChecksTest {
  private static final String EXPERIMENT = "experiment('t') { ranks 2 }\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sizes    | 1KB..64MB       | 1.KB..64.MB
          sizes    | 1 KiB..64 MiB   | 1.KiB..64.MiB
          sizes    | 8B, 1.5KB, 2GiB | 8.B, 1.5.KB, 2.GiB
          sizes    | 1K..1G          | 1.K..1.G
          timeout  | 2h              | 2.h
          linkRate | 400Gbps         | 400.Gbps
          """)
  void unitsWithoutADotGetASuggestionThatLoads(String keyword, String typed, String expected) {
    assertThat(Load.refusal(() -> Load.body(keyword + " " + typed)))
        .endsWith("did you mean " + expected + "?");
    assertThat(Load.body(keyword + " " + expected).name()).isEqualTo("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          busbw > 100                   | busbw, atLeast: 100.GBps
          100 <= busbw                  | busbw, atLeast: 100.GBps
          busbw > 4.Gbps, size: 1.MiB   | busbw, atLeast: 4.Gbps, size: 1.MiB
          median < 2.5, op: all_reduce  | median, atMost: 2.5.us, op: all_reduce
          beta < 0.01                   | beta, atMost: 0.01
          efficiency > 80               | efficiency, atLeast: 80.percent
          no_bad_hosts == true          | no_bad_hosts
          """)
  void comparisonsInExpectGetASuggestionThatLoads(String typed, String expected) {
    assertThat(Load.refusal(() -> Load.body("expect " + typed)))
        .contains("write this as: expect " + expected + "\n");
    assertThat(Load.body("linkRate 400.Gbps; expect " + expected).expectations()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          groovy.yaml.YamlSlurper.newInstance() | no class named 'groovy.yaml.YamlSlurper'
          JsonOutput.toJson([a: 1])             | add: import groovy.json.JsonOutput
          println org.example.Mode.FAST         | no class named 'org.example.Mode'
          new groovy.yaml.YamlBuilder()         | groovy.yaml.YamlBuilder
          """)
  void aMissingClassIsFoundInABranchThatDoesNotRun(String statement, String expected) {
    String script =
        EXPERIMENT + "onFinish { run -> if (run.exitCode() != 0) { " + statement + " } }";

    assertThat(Load.refusal(() -> Load.script(script)))
        .startsWith("t.groovy:2:")
        .contains(expected);
  }

  @Test
  void variablesOfOtherFilesAndDelegatesAreNoMissingClasses(@TempDir Path directory)
      throws IOException {
    Files.writeString(directory.resolve("site.groovy"), "Site = [Name: 'a']; site = Site");
    Path script =
        Files.writeString(
            directory.resolve("t.groovy"),
            EXPERIMENT
                + "include 'site.groovy'\n"
                + "onFinish { println Site.Name + site.Name + [Row: 'b'].with { Row.size() } }");

    assertThat(Scripts.load(script, Map.of()).sources()).hasSize(2);
  }

  @Test
  void anUnreadAssignmentToAKeywordShowsTheCall() {
    assertThat(Load.refusal(() -> Load.body("batch = 8")))
        .startsWith("t.groovy:2:1:")
        .endsWith("did you mean batch 8?");
    assertThat(Load.refusal(() -> Load.script("trials = 8\n" + EXPERIMENT)))
        .endsWith("did you mean trials 8?");
    assertThat(Load.script("batch = 8\nonFinish { println batch }\n" + EXPERIMENT).name())
        .isEqualTo("t");
  }

  @Test
  void hooksCanWriteAndParseJson() {
    List<Object> output = new ArrayList<>();
    String hook =
        """
        onFinish { list ->
          list << groovy.json.JsonOutput.toJson(new groovy.json.JsonSlurper().parseText('{"a": 1}'))
        }
        """;

    Scripts.loadText("t.groovy", EXPERIMENT + hook, Map.of()).onFinish().getFirst().accept(output);

    assertThat(output).containsExactly("{\"a\":1}");
  }

  @Test
  void hostfilesThatExpandWithoutBoundNameTheLimit() {
    assertThat(Load.refusal(() -> Hostfile.parse("h", "a[1-60000] slots=0\n".repeat(100_000))))
        .startsWith("h:2: this names over 65536 hosts");
    assertThat(Load.refusal(() -> Hostfile.parse("h", "a" + "[1]".repeat(20_000))))
        .contains("h:1:", "over 16 ranges");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x = ", "x +=\n", "x ? 1 : ", "f(1, 2)\n?: "})
  void operatorChainsAreLimited(String link) {
    assertThat(Load.refusal(() -> Load.script(link.repeat(5000) + 1)))
        .contains("operators are nested over 100 deep");
    assertThat(Load.script(EXPERIMENT + "x = 1\n".repeat(200)).name()).isEqualTo("t");
  }

  @Timeout(20)
  @ParameterizedTest
  @ValueSource(strings = {"[]", "()", "{}"})
  void nestingIsLimited(String brackets) {
    String open = brackets.substring(0, 1);
    String close = brackets.substring(1);

    assertThat(Load.script(EXPERIMENT + "x = " + open.repeat(100) + 1 + close.repeat(100)).name())
        .isEqualTo("t");
    assertThat(Load.refusal(() -> Load.script("x = " + open.repeat(5000) + close.repeat(5000))))
        .startsWith("t.groovy:1:105: brackets are nested over 100 deep");
  }
}
