package ringside.run;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.plan.SecretPatterns;

/** Finds the secrets in a Groovy script's string literals and comments. */
final class ScriptSecrets {
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?s)(?<comment>//[^\\n]*+|/\\*.*?\\*/)",
              "(?<tripleQuoted>'''(?:[^'\\\\]++|\\\\.|'(?!''))*+'''"
                  + "|\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\")",
              "(?<dollarSlashy>\\$/.*?/\\$)",
              "(?<quoted>'(?:[^'\\\\\\n]++|\\\\.)*+'|\"(?:[^\"\\\\\\n]++|\\\\.)*+\""
                  + "|/(?<=[=:,(\\[+~]\\s{0,40}/)(?:[^/\\\\]++|\\\\.)++/)",
              // An apostrophe inside a word of a comment opens no string.
              "(?<identifier>\\w++(?:'[a-z]{1,2}\\b(?!'))?)",
              "\\?:|[=!<>]=|\\n|\\S"));

  private static final Pattern INTERPOLATION = Pattern.compile("\\$(?:\\{[^}]*+}|[\\w.]++)");
  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Z][A-Z0-9_]++");
  private static final Set<String> LOOKUP_METHODS = Set.of("param", "getenv", "getProperty");
  private static final Set<String> CONTINUATION_OPERATORS = Set.of("=", ":", "?:", "?", "+", ",");

  private enum LexemeKind {
    COMMENT,
    STRING,
    IDENTIFIER,
    OPERATOR
  }

  /** {@code text} and {@code offset} exclude a string's quotes and a comment's opening. */
  private record Lexeme(LexemeKind kind, String text, int offset) {}

  private final BitSet secretOffsets = new BitSet();
  private final List<String> values = new ArrayList<>();

  private ScriptSecrets(String script) {
    scan(script, 0, true);
  }

  /** The secrets that the script could interpolate into a setting. */
  static Stream<String> findValues(String script) {
    return new ScriptSecrets(script).values.stream();
  }

  static String redact(String script) {
    BitSet offsets = new ScriptSecrets(script).secretOffsets;
    StringBuilder redacted = new StringBuilder();
    int end = 0;
    for (int start = offsets.nextSetBit(0); start >= 0; start = offsets.nextSetBit(end)) {
      redacted.append(script, end, start).append(SecretPatterns.REDACTED);
      end = offsets.nextClearBit(start);
    }
    return redacted.append(script, end, script.length()).toString();
  }

  private void scan(String text, int offset, boolean isCode) {
    List<Lexeme> lexemes = new ArrayList<>();
    for (Matcher match = TOKEN.matcher(text); match.find(); ) {
      Lexeme lexeme = createLexeme(match, offset);
      if (lexeme.kind == LexemeKind.COMMENT || lexeme.kind == LexemeKind.STRING) {
        SecretPatterns.within(lexeme.text).forEach(value -> markValue(lexeme, value));
      }
      if (lexeme.kind != LexemeKind.COMMENT) {
        lexemes.add(lexeme);
      } else if (isCode) {
        scan(lexeme.text, lexeme.offset, false);
      }
    }
    for (int index = 0; index < lexemes.size(); index++) {
      int valueIndex = findBoundValue(lexemes, index);
      if (valueIndex > 0) {
        scanExpression(lexemes, lexemes.get(index).text, valueIndex);
      }
    }
  }

  private static Lexeme createLexeme(Matcher match, int offset) {
    String text = match.group();
    int start = offset + match.start();
    if (match.group("comment") != null) {
      return new Lexeme(LexemeKind.COMMENT, text.substring(2), start + 2);
    }
    int quoteLength =
        1
            + List.of("quoted", "dollarSlashy", "tripleQuoted").stream()
                .map(group -> match.group(group) != null)
                .toList()
                .indexOf(true);
    if (quoteLength > 0) {
      String content = text.substring(quoteLength, text.length() - quoteLength);
      return new Lexeme(LexemeKind.STRING, content, start + quoteLength);
    }
    return new Lexeme(
        match.group("identifier") != null ? LexemeKind.IDENTIFIER : LexemeKind.OPERATOR,
        text,
        start);
  }

  /**
   * The index of the value that the name at {@code index} is given, or -1. The forms are {@code
   * name = v}, {@code name: v}, {@code f('name', v)}, {@code '--name', v}, {@code m['name'] = v}
   * and {@code f('name') ?: v}.
   */
  private static int findBoundValue(List<Lexeme> lexemes, int index) {
    Lexeme name = lexemes.get(index);
    if (name.kind == LexemeKind.OPERATOR) {
      return -1;
    }
    if (isOperator(lexemes, index + 1, "=", ":")) {
      return index + 2;
    }
    if (name.kind != LexemeKind.STRING) {
      return -1;
    }
    if (isOperator(lexemes, index + 1, ",")
        && (name.text.startsWith("-") || !isOperator(lexemes, index - 1, ",", "[", ":", "\n"))) {
      return index + 2;
    }
    return isOperator(lexemes, index + 1, ")", "]") && isOperator(lexemes, index + 2, "=", "?:")
        ? index + 3
        : -1;
  }

  private void scanExpression(List<Lexeme> lexemes, String name, int startIndex) {
    boolean isMapEntry = isOperator(lexemes, startIndex - 1, ":");
    if (!isMapEntry && SecretPatterns.isGenericKeyName(name)) {
      return;
    }
    int depth = 0;
    for (int index = startIndex; index < lexemes.size(); index++) {
      Lexeme lexeme = lexemes.get(index);
      if (isOperator(lexemes, index, "(", "[")) {
        depth++;
      } else if (isOperator(lexemes, index, ")", "]") && --depth < 0) {
        return;
      } else if (depth == 0 && endsExpression(lexemes, index)) {
        return;
      } else if (lexeme.kind == LexemeKind.STRING && !isLookupKey(lexemes, index)) {
        // In a call other than param, a string is more often a column's name than a secret.
        classifyString(name, lexeme, isMapEntry, depth == 0);
      }
    }
  }

  private static boolean endsExpression(List<Lexeme> lexemes, int index) {
    return isOperator(lexemes, index, ",", ";", "{", "}", "=")
        || (isOperator(lexemes, index, "\n")
            && !CONTINUATION_OPERATORS.contains(lexemes.get(index - 1).text));
  }

  private static boolean isLookupKey(List<Lexeme> lexemes, int index) {
    return isOperator(lexemes, index - 1, "(")
        && LOOKUP_METHODS.contains(lexemes.get(index - 2).text);
  }

  private void classifyString(
      String name, Lexeme string, boolean isMapEntry, boolean isWholeValue) {
    String constantText = INTERPOLATION.matcher(string.text).replaceAll("");
    if (name.startsWith("-")) {
      SecretPatterns.within(name + " " + string.text).forEach(value -> markValue(string, value));
    }
    if (SecretPatterns.isNamed(name, string.text)) {
      markValue(string, string.text);
      if (isWholeValue && !SecretPatterns.isSimpleValue(constantText)) {
        values.add(string.text);
      }
    } else if (isMapEntry
        && VARIABLE_NAME.matcher(name).matches()
        && Secrets.isSensitive(name, constantText)) {
      markValue(string, string.text);
    }
  }

  private void markValue(Lexeme lexeme, String value) {
    if (!SecretPatterns.isDistinctive(value)) {
      return;
    }
    for (int start = lexeme.text.indexOf(value);
        start >= 0;
        start = lexeme.text.indexOf(value, start + value.length())) {
      secretOffsets.set(lexeme.offset + start, lexeme.offset + start + value.length());
    }
  }

  private static boolean isOperator(List<Lexeme> lexemes, int index, String... operators) {
    return index >= 0
        && index < lexemes.size()
        && lexemes.get(index).kind == LexemeKind.OPERATOR
        && List.of(operators).contains(lexemes.get(index).text);
  }
}
