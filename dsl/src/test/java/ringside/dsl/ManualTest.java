package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import ringside.runner.schedule.Scheduler;

class ManualTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?ims)^ *``` *groovy\\b[^\n]*\n(.*?)^ *```");

  private static final Pattern WITH_PARAMETERS =
      Pattern.compile(
          "runner\\.jar (?:experiments/)?([\\w-]+)(?:\\.groovy)?( [^\n`#]*-P [^\n`#]*)");
  private static final Pattern PARAMETER = Pattern.compile("-P '?(\\w+)=([^\\s']+)");

  /** A block without an experiment stands for the body of one. Includes start in experiments/. */
  @TestFactory
  List<DynamicTest> everyGroovyBlockPassesCheck() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    String name = Load.ROOT.resolve("experiments/block.groovy").toString();
    for (Path page : pages()) {
      Matcher block = BLOCK.matcher(Files.readString(page));
      while (block.find()) {
        String text = block.group(1);
        if (text.contains("import ringside.api.")) {
          // A program, which ApiIT runs.
          continue;
        }
        String script = text.contains("experiment(") ? text : Load.wrap(text);
        tests.add(
            dynamicTest(
                page.getFileName() + ": " + text.lines().findFirst().orElse(""),
                () -> Scheduler.validate(Scripts.load(name, script, Map.of()))));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  /** Such as {@code runner.jar ddp -P ranks=8}: the script must ask for each parameter. */
  @TestFactory
  List<DynamicTest> everyCommandWithParametersPassesCheck() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      Matcher command = WITH_PARAMETERS.matcher(Files.readString(page));
      while (command.find()) {
        Path script = Load.ROOT.resolve("experiments/" + command.group(1) + ".groovy");
        Map<String, String> params = new HashMap<>();
        PARAMETER
            .matcher(command.group(2))
            .results()
            .forEach(one -> params.put(one.group(1), one.group(2)));
        if (Files.exists(script)) {
          tests.add(
              dynamicTest(
                  page.getFileName() + ": " + command.group(),
                  () -> Scripts.load(script, params, Scheduler::validate)));
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void theReferenceNamesEveryWord() throws IOException {
    String reference = Files.readString(Load.ROOT.resolve("docs/scripts.md"));
    assertThat(Vocabulary.WORDS.stream().filter(word -> !reference.contains("`" + word + "`")))
        .as("words that docs/scripts.md lacks")
        .isEmpty();
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(Load.ROOT.resolve("docs"));
        Stream<Path> top = Files.list(Load.ROOT)) {
      return Stream.concat(top, docs).filter(file -> file.toString().endsWith(".md")).toList();
    }
  }
}
