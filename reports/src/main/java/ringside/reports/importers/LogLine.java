package ringside.reports.importers;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of a log, without what launchers and terminals added to it. Numbers count from 1. */
record LogLine(int number, String text) {
  List<String> cells() {
    List<String> cells = new ArrayList<>();
    for (StringTokenizer tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) {
      cells.add(tokens.nextToken());
    }
    return cells;
  }

  /** Much faster than a pattern search, so it selects the lines that are worth one. */
  boolean containsAny(List<String> keywords) {
    for (String keyword : keywords) {
      if (text.contains(keyword)) {
        return true;
      }
    }
    return false;
  }

  Optional<MatchResult> find(Pattern pattern) {
    Matcher matcher = pattern.matcher(text);
    return matcher.find() ? Optional.of(matcher.toMatchResult()) : Optional.empty();
  }

  boolean has(Pattern pattern) {
    return pattern.matcher(text).find();
  }

  LogLine withText(String changed) {
    return new LogLine(number, changed);
  }

  /** Each part is a heading and the lines up to the next. What precedes the first is left out. */
  static List<List<LogLine>> parts(Predicate<LogLine> isHeading, List<LogLine> lines) {
    List<List<LogLine>> parts = new ArrayList<>();
    for (LogLine line : lines) {
      if (isHeading.test(line)) {
        parts.add(new ArrayList<>());
      }
      if (!parts.isEmpty()) {
        parts.getLast().add(line);
      }
    }
    return parts;
  }
}
