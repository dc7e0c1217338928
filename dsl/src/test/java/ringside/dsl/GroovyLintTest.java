package ringside.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.codenarc.analyzer.StringSourceAnalyzer;
import org.codenarc.rule.convention.MethodParameterTypeRequired;
import org.codenarc.rule.convention.MethodReturnTypeRequiredRule;
import org.codenarc.rule.convention.NoTabCharacterRule;
import org.codenarc.rule.convention.VariableTypeRequiredRule;
import org.codenarc.rule.formatting.FileEndsWithoutNewlineRule;
import org.codenarc.rule.formatting.LineLengthRule;
import org.codenarc.rule.formatting.TrailingWhitespaceRule;
import org.codenarc.rule.unnecessary.UnnecessaryGStringRule;
import org.codenarc.rule.unnecessary.UnnecessarySemicolonRule;
import org.codenarc.ruleset.CompositeRuleSet;
import org.codenarc.ruleset.XmlFileRuleSet;
import org.junit.jupiter.api.Test;

/** CodeNarc over every Groovy file of the project. */
class GroovyLintTest {
  private static final CompositeRuleSet RULES = new CompositeRuleSet();

  static {
    Stream.of("basic", "braces", "imports", "unused")
        .forEach(name -> RULES.addRuleSet(new XmlFileRuleSet("rulesets/" + name + ".xml")));
    Stream.of(
            new VariableTypeRequiredRule(),
            new MethodParameterTypeRequired(),
            new MethodReturnTypeRequiredRule(),
            new NoTabCharacterRule(),
            new TrailingWhitespaceRule(),
            new FileEndsWithoutNewlineRule(),
            new LineLengthRule(),
            new UnnecessaryGStringRule(),
            new UnnecessarySemicolonRule())
        .forEach(RULES::addRule);
  }

  private static List<?> violations(String source) {
    return new StringSourceAnalyzer(source).analyze(RULES).getViolations();
  }

  @Test
  void groovyFilesAreClean() throws IOException {
    for (String folder :
        List.of("experiments", "engine/src", "dsl/src", "reports/src", "cli/src")) {
      try (Stream<Path> files = Files.walk(Load.ROOT.resolve(folder))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".groovy")).toList()) {
          assertThat(violations(Files.readString(file))).as("%s", file).isEmpty();
        }
      }
    }
  }

  @Test
  void theRulesSeeIntoExperiments() {
    assertThat(violations(Load.wrap("def unread = 1")).toString())
        .contains("UnusedVariable", "VariableTypeRequired");
  }
}
