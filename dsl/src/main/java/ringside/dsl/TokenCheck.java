package ringside.dsl;

import groovyjarjarantlr4.v4.runtime.CharStreams;
import groovyjarjarantlr4.v4.runtime.LexerNoViableAltException;
import groovyjarjarantlr4.v4.runtime.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.groovy.parser.antlr4.GroovyLangLexer;
import org.apache.groovy.parser.antlr4.GroovyLexer;
import org.apache.groovy.parser.antlr4.GroovySyntaxError;
import ringside.fault.BadInput;

/** Refuses, before parsing, what Groovy's parser would misread or need minutes for. */
final class TokenCheck {
  /** Parsing time grows faster than the square of the depth. */
  private static final int MAX_NESTING_DEPTH = 100;

  private static final Set<Integer> OPENING_TYPES =
      Set.of(GroovyLexer.LPAREN, GroovyLexer.LBRACK, GroovyLexer.SAFE_INDEX, GroovyLexer.LBRACE);
  private static final Set<Integer> CLOSING_TYPES =
      Set.of(GroovyLexer.RPAREN, GroovyLexer.RBRACK, GroovyLexer.RBRACE);
  private static final Set<Integer> NUMBER_TYPES =
      Set.of(GroovyLexer.IntegerLiteral, GroovyLexer.FloatingPointLiteral);
  private static final Pattern CHAINED_OPERATOR =
      Pattern.compile("\\?:?|(?:[-+*/%&|^?]|\\*\\*|<<|>>>?)?=");
  private static final Pattern AMOUNT_WITHOUT_DOT =
      Pattern.compile("([\\d_]++(?:\\.\\d++)?+) *+([A-Za-z]++)(?= *+(?:$|[,;)\\]}*/]|\\.\\.))");

  private TokenCheck() {}

  static void checkTokens(ScriptFile file) {
    GroovyLangLexer lexer = new GroovyLangLexer(CharStreams.fromString(file.code()));
    lexer.removeErrorListeners();
    List<Token> tokens = new ArrayList<>();
    try {
      for (Token token = lexer.nextToken();
          token.getType() != Token.EOF;
          token = lexer.nextToken()) {
        tokens.add(token);
      }
    } catch (LexerNoViableAltException _) {
      // For this one error, Groovy's parser would print a line of its own to standard error.
      throw new SourcePosition(file, lexer.getLine(), lexer.getCharPositionInLine() + 1)
          .show(
              new BadInput(
                  "in double quotes, $ must start a variable; use single quotes, or write \\$"));
    } catch (GroovySyntaxError _) {
      // The compiler reports this error too, once it has parsed the tokens before it.
    }
    checkNesting(file, tokens);
    checkUnits(
        file, tokens.stream().filter(token -> NUMBER_TYPES.contains(token.getType())).toList());
  }

  private static void checkNesting(ScriptFile file, List<Token> tokens) {
    // By bracket depth: the right-associative operators so far in the current expression.
    int[] chainLengths = new int[MAX_NESTING_DEPTH + 2];
    int depth = 0;
    boolean followsOperator = false;
    boolean followsNewline = false;
    for (Token token : tokens) {
      int type = token.getType();
      if (type == GroovyLexer.NL) {
        followsNewline = true;
        continue;
      }
      boolean isChained = CHAINED_OPERATOR.matcher(token.getText()).matches();
      boolean isOperator = isChained || type == GroovyLexer.COLON;
      if (type == GroovyLexer.COMMA
          || type == GroovyLexer.SEMI
          || (followsNewline && !followsOperator && !isOperator)) {
        chainLengths[depth] = 0;
      }
      followsNewline = false;
      followsOperator = isOperator;
      if (CLOSING_TYPES.contains(type)) {
        depth = Math.max(0, depth - 1);
      } else if (OPENING_TYPES.contains(type)) {
        chainLengths[++depth] = 0;
      }
      if (depth > MAX_NESTING_DEPTH || (isChained && ++chainLengths[depth] > MAX_NESTING_DEPTH)) {
        throw new SourcePosition(file, token.getLine(), token.getCharPositionInLine() + 1)
            .show(
                new BadInput(
                    "%s are nested over %s deep, the limit; assign inner values to variables"
                        .formatted(isChained ? "operators" : "brackets", MAX_NESTING_DEPTH)));
      }
    }
  }

  /** Suggests all the amounts of the first line that has one such as {@code 64MB}, corrected. */
  private static void checkUnits(ScriptFile file, List<Token> numbers) {
    List<String> lines = file.code().lines().toList();
    StringBuilder suggestion = new StringBuilder();
    SourcePosition firstUnit = null;
    int previousEnd = 0;
    int lineNumber = 0;
    for (Token number : numbers) {
      if (number.getLine() != lineNumber) {
        if (firstUnit != null) {
          break;
        }
        lineNumber = number.getLine();
        suggestion.setLength(0);
      }
      String line = lines.get(lineNumber - 1);
      int start = line.offsetByCodePoints(0, number.getCharPositionInLine());
      Matcher amount = AMOUNT_WITHOUT_DOT.matcher(line).region(start, line.length());
      if (!amount.lookingAt() || !Units.isUnit(amount.group(2))) {
        continue;
      }
      if (!suggestion.isEmpty()) {
        suggestion.append(line, previousEnd, start);
      }
      suggestion.append(amount.group(1)).append('.').append(amount.group(2));
      previousEnd = amount.end();
      // 1G is a valid BigInteger, which NumberCheck refuses where a size is meant.
      if (firstUnit == null && !amount.group().equals(number.getText())) {
        firstUnit =
            new SourcePosition(file, lineNumber, line.codePointCount(0, amount.start(2)) + 1);
      }
    }
    if (firstUnit != null) {
      throw firstUnit.show(
          new BadInput("a unit follows its number after a dot", suggestion.toString()));
    }
  }
}
