package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Experiment;
import ringside.plan.Words;

/** Names that came after the first release stay free for a script's own use. */
class SoftNamesTest {
  private static final List<String> SOFT =
      Stream.concat(
              Vocabulary.WORDS.stream().filter(word -> !Vocabulary.isReservedWord(word)),
              Vocabulary.VALUES.stream().filter(value -> !Vocabulary.isReservedValue(value)))
          .toList();

  @TempDir Path folder;

  @Test
  void theNamesThatFollowedTheFirstReleaseAreSoft() {
    assertThat(SOFT)
        .contains("cudaBinding", "registration", "batch", "jcuda", "local", "symmetric")
        .contains("onHostFailure", "linkRate", "duration", "peers", "tolerance", "onFinish")
        .contains("skip", "stop", "skip_slow", "no_bad_hosts", "efficiency", "bandwidth")
        .contains(
            "step", "compute", "repeat", "overlap", "sequence", "traffic", "even", "all_to_all_v");
  }

  /** Before the bar stands what precedes the experiment. Each use of NAME gives seed 6. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "| NAME = 6; seed NAME",
        "| def NAME = 6; seed NAME; NAME",
        "NAME = 2 | NAME *= 3; seed NAME",
        "| def NAME = [6]; seed({ NAME [0] }())",
        "| for (NAME in [7]) { seed({ NAME -1 }()) }",
        "| def (NAME, other) = [7, 0]; seed({ NAME -1 }())",
        "def less_NAME(NAME) { NAME -1 } | seed less_NAME(7)",
        "def NAME(int n) { [n] } | seed NAME(3).first() * 2",
        "| NAME = { it * 2 }; seed NAME(2) + 2",
        "| NAME = Math.&abs; seed NAME(-6)",
        "| def NAME = Math.&abs; seed NAME(-5) + 1",
        "| [{ it * 2 }].each { NAME -> seed NAME(3) }",
        "def twice_NAME(NAME) { NAME(NAME(0)) } | seed twice_NAME { it + 3 }",
        "@groovy.transform.Field int NAME = 6 | seed NAME",
        "def getTITLE() { 6 } | seed NAME",
        "class Own_NAME { def NAME(n) { n * 2 } } | seed new Own_NAME().with { NAME(2) + 2 }",
        "| seed([NAME: 6].with { NAME })",
        "| NAME: for (n in 6..9) { seed n; break NAME }",
        "| seed param('NAME', 6)",
        "| def HEAD = 8, TAIL = 2; seed HEAD - TAIL",
      })
  void aScriptsOwnUseWins(String use) {
    String script =
        SOFT.stream()
            .map(name ->
                (use.replace("|", "\nexperiment('NAME') {") + "\n}\n")
                    .replace("NAME", name)
                    .replace("TITLE", Character.toUpperCase(name.charAt(0)) + name.substring(1))
                    .replace("HEAD", name.substring(0, 1))
                    .replace("TAIL", name.substring(1)))
            .collect(Collectors.joining());

    assertThat(Load.script(script).experiments())
        .hasSameSizeAs(SOFT)
        .allSatisfy(one -> assertThat(one.axes()).isEqualTo(Load.body("seed 6").axes()));
  }

  @Test
  void anIncludedFilesMethodsAndClosuresWin() throws IOException {
    Files.writeString(
        folder.resolve("own.groovy"), "def batch(n) { [n * 2] }; registration = { it + 1 }");
    Path script =
        Files.writeString(
            folder.resolve("main.groovy"),
            "include 'own.groovy'\n" + Load.wrap("seed batch(2).first() + registration(1)"));

    assertThat(Scripts.load(script, Map.of()).experiments().getFirst().axes())
        .isEqualTo(Load.body("seed 6").axes());
  }

  @Test
  void aDefaultThatSpellsASoftValueIsStillFreeText() {
    Experiment experiment =
        Load.body("description param('where', 'local')", Map.of("where", "rack 1, 007"));

    assertThat(experiment.values(Words.DESCRIPTION)).containsExactly("rack 1, 007");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "batch 4, 8",
        "batch [4, 8]",
        "def batch = [4, 8]; batch batch",
        "batch = [4, 8]; batch batch",
        "[4].each { batch -> batch batch, 8 }",
        "[1].each { batch -> }; batch 4, 8",
        "def batch = 1; batch null; batch 4, 8",
      })
  void otherwiseItIsTheWord(String body) {
    assertThat(Load.body(body).axes()).containsEntry("batch", List.of("4", "8"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "batch (1..4).collect { it * 2 } | ends at its",
        "batch (2) * 4                   | ends at its",
        "registration none local         | cannot follow",
        "batch: 4                        | without ':'",
        "registration none\\nlocal        | belongs to no word",
      })
  void slipsInASoftWordAreRefusedLikeOthers(String body, String message) {
    assertThat(Load.refusal(() -> Load.body(body))).contains("t.groovy:", message);
  }
}
