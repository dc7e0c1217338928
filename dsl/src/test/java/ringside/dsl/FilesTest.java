package ringside.dsl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;
import ringside.plan.Plan;
import ringside.plan.Words;

class FilesTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static Plan load(Path script) {
    return Scripts.load(script, Map.of());
  }

  private static String refusal(Path script) {
    return Load.refusal(() -> load(script));
  }

  @Test
  void includesAreRelativeToTheFileThatHoldsThem() throws IOException {
    write("lib/site.groovy", "include 'deep/ranks.groovy'\nvoid quick() { trials 3 }\nwidth = 2");
    write("lib/deep/ranks.groovy", "ranks 4");
    write("ops.groovy", "ops gather");
    Plan plan =
        load(
            write(
                "main.groovy",
                """
                include 'lib/site.groovy'
                experiment('a') { include 'ops.groovy'; quick(); root width }
                experiment('b') { }
                experiment('c') { include 'ops.groovy' }
                """));
    assertThat(plan.experiments().get(0).axes())
        .isEqualTo(
            Map.of(
                "ranks",
                List.of("4"),
                "op",
                List.of("gather"),
                "trials",
                List.of("3"),
                "root",
                List.of("2")));
    assertThat(plan.experiments().get(1).axes()).isEqualTo(Map.of("ranks", List.of("4")));
    assertThat(plan.sources())
        .map(Plan.Source::path)
        .containsExactly("main.groovy", "lib/site.groovy", "lib/deep/ranks.groovy", "ops.groovy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ranks 0", "ranks 'x", "ranks tow", "ranks 1 / 0"})
  void anErrorInAnIncludedFileIsShownThere(String line) throws IOException {
    Path part = write("part.groovy", "\n\n" + line);
    assertThat(refusal(write("main.groovy", Load.wrap("include 'part.groovy'"))))
        .startsWith(part + ":3:")
        .contains("\n" + line + "\n");
  }

  @Test
  void aMissingIncludeSuggestsItsNeighbour() throws IOException {
    Path site = write("site.groovy", "ranks 2");
    Path main = write("main.groovy", "include 'sight.groovy'");
    assertThat(refusal(main))
        .startsWith(main + ":1:9: no script at")
        .endsWith("did you mean " + site + "?");
  }

  @Test
  void cyclesAndDeepIncludesAreRefused() throws IOException {
    Path second = write("second.groovy", "include './first.groovy'");
    assertThat(refusal(write("first.groovy", "include 'second.groovy'")))
        .startsWith(second + ":1:9: ")
        .contains("would include itself");
    for (int depth = 0; depth < 20; depth++) {
      write(depth + ".groovy", "include '" + (depth + 1) + ".groovy'");
    }
    assertThat(refusal(folder.resolve("0.groovy"))).contains("nested over 16 deep");
  }

  @ParameterizedTest
  @ValueSource(strings = {"my run", "2024-01-02", "a.b", "class", "ranks", "$(x);'y"})
  void anyFileNameWillDo(String name) throws IOException {
    assertThat(load(write(name + ".groovy", Load.wrap("ranks 2"))).name()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void byteOrderMarksLineEndsAndAccentsChangeNothing(String end) throws IOException {
    String text = ("\uFEFF// é\n" + Load.wrap("description 'größe'\nranks 2")).replace("\n", end);
    Path wide = Files.writeString(folder.resolve("wide.groovy"), text, UTF_16LE);
    for (Path script : List.of(write("plain.groovy", text), wide)) {
      assertThat(load(script).experiments().getFirst().values(Words.DESCRIPTION))
          .containsExactly("größe");
    }
    assertThat(refusal(write("bad.groovy", text.replace('2', '0'))))
        .contains(":4:7: ")
        .endsWith("\nranks 0\n      ^");
  }

  @Test
  void whatIsNoScriptIsRefusedByName() throws IOException {
    Path latin = Files.writeString(folder.resolve("latin.groovy"), "\n// größe", ISO_8859_1);
    assertThat(refusal(latin)).startsWith(latin + ":2: ").contains("save the script as UTF-8");
    assertThat(refusal(folder)).contains("is a folder");
    assertThat(refusal(write("long.groovy", " ".repeat(300_000)))).contains("over 256 KiB");
  }

  @Test
  void aFailedCheckIsShownAtItsExperiment() throws IOException {
    Path script = write("two.groovy", "experiment('a') { }\n\nexperiment('b') {\n}");
    Runnable loading =
        () ->
            Scripts.load(
                script,
                Map.of(),
                plan -> {
                  if (plan.experiments().getFirst().name().equals("b")) {
                    throw new BadInput("not b");
                  }
                });
    assertThat(Load.refusal(loading)).isEqualTo(script + ":3:1: not b\nexperiment('b') {\n^");
  }
}
