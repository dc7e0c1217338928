package ringside.reports.render.page;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/**
 * A table for people, which a terminal, markdown and HTML show alike.
 *
 * @param omitted how many rows were left out to keep the page quick
 * @param lastName the column that names a row together with the first, or else 0
 */
public record Grid(
    String title, List<Heading> headings, List<List<Cell>> rows, int omitted, int lastName)
    implements ReportPart {
  static final int MOST_ROWS = 2000;

  /** A column's name. Figures stand to the right and sort by value. */
  public record Heading(String name, boolean figures) {}

  /** {@code value} is NaN for text, and for a figure that does not exist. Only HTML links. */
  public record Cell(String text, double value, @Nullable String href) {
    Cell(String text, double value) {
      this(text, value, null);
    }
  }

  public static <R> GridBuilder<R> of(String title, List<R> items) {
    return of(title, items, MOST_ROWS);
  }

  public static <R> GridBuilder<R> of(String title, List<R> items, int mostRows) {
    return new GridBuilder<>(title, items, mostRows);
  }

  /** Whether a column stays in view as a page's table scrolls: a row's name and its verdict do. */
  public boolean isPinned(int column) {
    return isName(column) || headings.get(column).name.equals("verdict");
  }

  private boolean isName(int column) {
    return column == 0 || column == lastName;
  }

  /** A cell's classes in HTML, or null for none. */
  public @Nullable String classes(int column, String... more) {
    String pin = isName(column) ? "name" : isPinned(column) ? "verdict" : "";
    String all = (pin + " " + String.join(" ", more)).strip();
    return all.isEmpty() ? null : all;
  }

  public String omission() {
    return Figures.count(omitted, "more row") + " stand only in the run's CSV and JSON files.";
  }

  /** In columns that fit, for a terminal. */
  public String plainText() {
    List<List<String>> lines =
        new ArrayList<>(List.of(headings.stream().map(Heading::name).toList()));
    rows.forEach(row -> lines.add(row.stream().map(cell -> Phrases.oneLine(cell.text)).toList()));
    int[] widths = new int[headings.size()];
    Arrays.setAll(
        widths,
        at ->
            (headings.get(at).figures ? 1 : -1)
                * lines.stream().mapToInt(line -> line.get(at).length()).max().orElse(0));
    return lines.stream().map(line -> line(line, widths, "  ") + "\n").collect(joining())
        + (omitted > 0 ? Figures.count(omitted, "more row") + " are left out.\n" : "");
  }

  /**
   * One row, also of a table that is printed as it grows. A negative width sets text to the left.
   */
  public static String line(List<String> cells, int[] widths, String gap) {
    StringJoiner line = new StringJoiner(gap);
    for (int at = 0; at < widths.length; at++) {
      String padding = " ".repeat(Math.max(0, Math.abs(widths[at]) - cells.get(at).length()));
      line.add(widths[at] > 0 ? padding + cells.get(at) : cells.get(at) + padding);
    }
    return line.toString().stripTrailing();
  }
}
