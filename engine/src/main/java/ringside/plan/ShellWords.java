package ringside.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import ringside.fault.BadInput;

/** A list of arguments as one line that a POSIX shell would split back into the same list. */
public final class ShellWords {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private ShellWords() {}

  public static String join(List<String> words) {
    return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
  }

  private static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\"'\"'") + "'";
  }

  /** Splits at blanks that no quote or backslash protects. Nothing is expanded. */
  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    for (int at = 0; at < line.length(); at++) {
      char next = line.charAt(at);
      if (Character.isWhitespace(next)) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      if (next == '\'' || next == '"') {
        at = appendQuoted(line, at, word);
      } else if (next == '\\' && at + 1 < line.length()) {
        word.append(line.charAt(++at));
      } else {
        word.append(next);
      }
    }
    if (word != null) {
      words.add(word.toString());
    }
    return List.copyOf(words);
  }

  /** Returns where the quote that opens at {@code start} closes. */
  private static int appendQuoted(String line, int start, StringBuilder word) {
    char quote = line.charAt(start);
    for (int at = start + 1; at < line.length(); at++) {
      if (line.charAt(at) == quote) {
        return at;
      }
      boolean escapes =
          quote == '"'
              && line.charAt(at) == '\\'
              && at + 1 < line.length()
              && "\"\\$`".indexOf(line.charAt(at + 1)) >= 0;
      word.append(line.charAt(escapes ? ++at : at));
    }
    throw new BadInput("a quote is never closed in: " + line);
  }
}
