package ringside.reports.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import ringside.plan.Bytes;

/** Builds the parts of sentences. */
public final class Phrases {
  private static final int MOST_NAMED = 5;
  private static final int USUAL_CLAUSES = 3;
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\t\\n\\r]]");

  private Phrases() {}

  /** Such as {@code a, b and c}, or {@code a, b, c, d and 7 more}. */
  public static String list(List<String> items) {
    List<String> named = new ArrayList<>(items);
    if (items.size() > MOST_NAMED) {
      named = new ArrayList<>(items.subList(0, MOST_NAMED - 1));
      named.add((items.size() - named.size()) + " more");
    }
    if (named.size() < 2) {
      return String.join("", named);
    }
    String last = named.removeLast();
    return String.join(", ", named) + " and " + last;
  }

  public static <T> String list(List<T> items, Function<T, String> name) {
    return list(items.stream().map(name).toList());
  }

  /** Such as {@code a; b; c; and 7 more}, for items that hold commas of their own. */
  public static <T> String clauses(List<T> items, Function<T, String> clause) {
    return clauses(items.stream().map(clause).toList(), USUAL_CLAUSES);
  }

  public static String clauses(List<String> items, int most) {
    int named = Math.min(most, items.size());
    return String.join("; ", items.subList(0, named))
        + (items.size() > named ? "; and " + (items.size() - named) + " more" : "");
  }

  /** Such as {@code 8 B to 4 KiB}, or one of them where they read the same. */
  public static String span(String from, String to) {
    return from.equals(to) ? from : from + " to " + to;
  }

  public static String sizes(long fromBytes, long toBytes) {
    return span(Bytes.text(fromBytes), Bytes.text(toBytes));
  }

  /** Replaces the characters that steer a terminal or that XML cannot hold. */
  public static String printable(String text) {
    boolean isPlain = text.chars().allMatch(c -> c >= ' ' && c <= '~');
    return isPlain ? text : UNPRINTABLE.matcher(text).replaceAll("\uFFFD");
  }

  public static String oneLine(String text) {
    return printable(text).strip().replaceAll("\\s+", " ");
  }
}
