package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import groovy.lang.GroovyShell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharingTest {
  /** Stands in for the editor, and lists what a GroovyDSL file declares. */
  private static final String EDITOR =
      """
      declared = []
      def scriptScope() { 'script' }
      def context(Map where) { where.ctype ?: where.scope }
      def contributor(String where, Closure members) { declared << where; members() }
      def method(Map method) { declared << "${method.name}()".toString() << method.doc }
      def property(Map property) { declared << property.name }
      """;

  @TempDir Path folder;

  private LoadedScript load(String text) throws IOException {
    return Scripts.load(
        Files.writeString(folder.resolve("t.groovy"), Load.wrap("") + text), Map.of(), _ -> {});
  }

  @Test
  void completionDeclaresWordsValuesAndUnits() {
    List<Object> declared =
        new ArrayList<>(
            (List<?>) new GroovyShell().evaluate(EDITOR + Completion.gdsl() + "declared"));
    assertThat(declared)
        .containsSubsequence(
            "script", "ranks()", "experiment()", "bfloat16", "java.lang.Number", "MiB")
        .containsAll(Vocabulary.WORDS.stream().map(word -> word + "()").toList())
        .contains("Values: sum, prod, min, max, avg. Default: sum.");
  }

  @Test
  void afterRunWaitsForTheResultsAndKnowsUnits() throws IOException {
    LoadedScript script =
        load("afterRun { it.add(1.KiB) }\nafterRun { table, run -> table.add(run) }");
    List<Object> table = new ArrayList<>();
    script.afterRun().forEach(step -> step.accept(table, folder));
    assertThat(table).containsExactly(1024L, folder);
  }

  @Test
  void aFaultInAfterRunIsShownAtItsLine() throws IOException {
    LoadedScript script = load("def late = {\n  ranks 4\n}\nafterRun { late() }");
    assertThat(Load.refusal(() -> script.afterRun().getFirst().accept("", folder)))
        .contains("t.groovy:5:3: the run is over");
    assertThat(Load.refusal(() -> Load.body("afterRun {}")))
        .contains("move it out of the experiment");
  }
}
