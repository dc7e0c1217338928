package ringside.dsl;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ringside.plan.Word;
import ringside.plan.Words;

/** The script words as a GroovyDSL file, from which IntelliJ IDEA completes and documents them. */
public final class Completion {
  /** The file's first line. */
  public static final String MARK = "// Written by 'java -jar runner.jar init', which replaces it.";

  private static final String ANY = "values: 'java.lang.Object...'";
  private static final String BODY = "body: 'groovy.lang.Closure'";
  private static final String NAME = "name: 'java.lang.String'";
  private static final Map<String, String> PARAMETERS =
      Map.of(
          Vocabulary.EXPERIMENT,
          NAME + ", " + BODY,
          Vocabulary.STEP,
          NAME + ", " + BODY,
          Vocabulary.LINKS,
          BODY,
          Vocabulary.AFTER_RUN,
          BODY,
          Vocabulary.ON_FINISH,
          BODY,
          Vocabulary.INCLUDE,
          "file: 'java.lang.String'",
          Vocabulary.PARAM,
          NAME + ", fallback: 'java.lang.Object'");

  private Completion() {}

  public static String gdsl() {
    return MARK
        + "\n"
        + contributor(
            "scope: scriptScope(), filetypes: ['groovy']",
            Stream.concat(
                Stream.concat(Vocabulary.WORDS.stream(), Words.OP.values().names().stream())
                    .map(Completion::method),
                Vocabulary.VALUES.stream()
                    // These are Groovy's own keywords.
                    .filter(value -> !List.of("float", "double", "int", "long").contains(value))
                    .map(value -> property(value, "java.lang.String"))))
        + contributor(
            "ctype: 'java.lang.Number'",
            Units.ALL.stream()
                .map(unit ->
                    property(
                        unit, Units.SIZES.contains(unit) ? "java.lang.Long" : "java.lang.Object")));
  }

  private static String contributor(String context, Stream<String> members) {
    return members.collect(
        joining("\n    ", "contributor(context(" + context + ")) {\n    ", "\n}\n"));
  }

  private static String method(String word) {
    return "method name: '%s', type: 'java.lang.Object', params: [%s]%s"
        .formatted(
            word,
            PARAMETERS.getOrDefault(word, ANY),
            Vocabulary.setting(word)
                .map(Completion::help)
                .filter(help -> !help.isEmpty())
                .map(help -> ", doc: '" + help + "'")
                .orElse(""));
  }

  private static String help(Word<?> word) {
    List<String> options =
        Words.all().stream().flatMap(other -> other.optionOf(word).stream()).toList();
    return Stream.of(
            sentence("Values", word.values().names()),
            sentence("Options", options),
            sentence(
                "Default",
                Stream.ofNullable(word.fallback()).filter(text -> !text.isEmpty()).toList()))
        .collect(joining())
        .strip();
  }

  private static String sentence(String title, List<String> items) {
    return items.isEmpty() ? "" : title + ": " + String.join(", ", items) + ". ";
  }

  private static String property(String name, String type) {
    return "property name: '%s', type: '%s'".formatted(name, type);
  }
}
