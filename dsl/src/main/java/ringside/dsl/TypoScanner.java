package ringside.dsl;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;

/**
 * Finds the common typing slips in a file that did not parse. Groovy's parser often blames the
 * brace that opens the experiment, many lines above the slip.
 */
final class TypoScanner {
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?s)\\A#![^\n]*|//[^\n]*|/\\*.*?\\*/|'''.*?'''|\"\"\".*?\"\"\"",
              "'(?:[^'\\\\\n]++|\\\\.)*+'|\"(?:[^\"\\\\\n]++|\\\\.)*+\"",
              "(?<quote>['\"])",
              "(?<open>[(\\[{])",
              "(?<close>[)\\]}])",
              "(?<![\\w.])(?<amount>\\d+(?:\\.\\d+)?)(?<unit>[KMG]i?B|[BKM]|[num]?s|min|%(?= *\n))(?!\\w)",
              "(?<comma>,)(?=\\s*[,}])",
              "(?<foreign>[#[^\\p{ASCII}\\p{L}\\p{M}]])"));

  private TypoScanner() {}

  static Optional<BadInput> first(ScriptFile file) {
    String code = file.code();
    Deque<Integer> open = new ArrayDeque<>();
    Matcher token = TOKEN.matcher(code);
    while (token.find()) {
      if (token.group("open") != null) {
        open.push(token.start());
      } else if (token.group("close") != null) {
        if (open.isEmpty()) {
          return at(file, token.start(), new BadInput("this " + token.group() + " closes nothing"));
        }
        int opener = open.pop();
        if ("([{".indexOf(code.charAt(opener)) != ")]}".indexOf(token.group())) {
          return neverClosed(file, opener);
        }
      } else {
        Optional<BadInput> slip = slip(token);
        if (slip.isPresent()) {
          return at(file, token.start(), slip.get());
        }
      }
    }
    return open.isEmpty() ? Optional.empty() : neverClosed(file, open.pop());
  }

  private static Optional<BadInput> slip(Matcher token) {
    if (token.group("quote") != null) {
      return Optional.of(new BadInput("this quote is never closed"));
    }
    if (token.group("comma") != null) {
      return Optional.of(new BadInput("no value follows this comma"));
    }
    if (token.group("unit") != null) {
      String unit = token.group("unit").replace("%", Units.PERCENT);
      return Optional.of(new BadInput("a unit follows a dot", token.group("amount") + "." + unit));
    }
    return Optional.ofNullable(token.group("foreign"))
        .map(character -> new BadInput(foreign(character.codePointAt(0))));
  }

  private static String foreign(int character) {
    return switch (character) {
      case '#' -> "a comment starts with //, not #";
      case '\u2018', '\u2019', '\u201C', '\u201D', '\u201E' ->
          "this is a curly quote, as word processors write; type ' or \" instead";
      default ->
          String.format(
              Locale.ROOT,
              "U+%04X (%s) cannot stand outside quotes; type this part again",
              character,
              Character.getName(character));
    };
  }

  private static Optional<BadInput> neverClosed(ScriptFile file, int offset) {
    return at(
        file, offset, new BadInput("this " + file.code().charAt(offset) + " is never closed"));
  }

  private static Optional<BadInput> at(ScriptFile file, int offset, BadInput fault) {
    String before = file.code().substring(0, offset);
    int line = (int) before.chars().filter(character -> character == '\n').count() + 1;
    int column = before.codePointCount(before.lastIndexOf('\n') + 1, offset) + 1;
    return Optional.of(new SourcePosition(file, line, column).show(fault));
  }
}
