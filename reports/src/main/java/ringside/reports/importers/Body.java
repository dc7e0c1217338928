package ringside.reports.importers;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The lines under a table's heading: rows, among whatever else the job printed. */
final class Body {
  private static final Pattern LIKE_A_FIGURE = Pattern.compile("[\"'(]?[-+\\u2212]?\\.?\\d.*|N/A");
  private static final Pattern STARTS_AS_ROW = Pattern.compile("^\\d+(?:\\s+\\d|\\s\\s|$)");
  private static final Pattern ENDS_AS_ROW = Pattern.compile("(?:^|\\s)\\d+\\s+\\d+\\.\\d+$");

  private static final Pattern SIZE = Pattern.compile("^\\d{1,18}(?= |$)");

  private Body() {}

  /** Such a line is read or refused, but never passed over. */
  static boolean looksLikeRow(LogLine line) {
    if (line.has(STARTS_AS_ROW)) {
      return true;
    }
    if (line.text().startsWith("#") || NcclMessages.isIn(line)) {
      return false;
    }
    List<String> cells = line.cells();
    long figures = cells.stream().filter(cell -> LIKE_A_FIGURE.matcher(cell).matches()).count();
    return 2 * figures > cells.size() || line.has(ENDS_AS_ROW);
  }

  /**
   * The rows of the table that these lines begin with. It ends at a blank line or a remark, and
   * goes on past other text only with a row like its last.
   */
  static List<LogLine> rows(List<LogLine> lines) {
    List<LogLine> rows = new ArrayList<>();
    boolean blank = false;
    boolean ended = false;
    for (LogLine line : lines) {
      boolean isRow =
          ended
              ? continues(rows.getLast(), line)
              : looksLikeRow(line) && (rows.isEmpty() || !isStrayFigure(rows.getLast(), line));
      if (isRow) {
        rows.add(line);
        blank = false;
        ended = false;
      } else if (line.text().isEmpty()) {
        blank = true;
      } else if (!rows.isEmpty() && !NcclMessages.isIn(line)) {
        ended |= blank || line.text().startsWith("#");
      }
    }
    return rows;
  }

  // Such as what is left of "version: 1.5". No row that starts with a size can be cut to that.
  private static boolean isStrayFigure(LogLine last, LogLine line) {
    return size(last) >= 0 && line.cells().size() == 1 && size(line) < 0;
  }

  private static boolean continues(LogLine last, LogLine line) {
    return looksLikeRow(line)
        && line.cells().size() == last.cells().size()
        && (size(last) < 0 ? size(line) < 0 : size(line) > size(last));
  }

  /** Of a row whose first cell is a plain whole number; else -1. */
  static long size(LogLine row) {
    return row.find(SIZE).map(found -> Long.parseLong(found.group())).orElse(-1L);
  }

  /**
   * Gives {@code reader} each row's cells by the names of the columns. A kill can cut the last row
   * anywhere, so a fault there ends the table, where any other is thrown.
   */
  static void read(
      List<LogLine> lines,
      List<String> heading,
      Predicate<String> isKnownColumn,
      LogTable table,
      BiConsumer<Integer, Map<String, String>> reader) {
    List<LogLine> rows = rows(lines);
    List<String> columns =
        rows.isEmpty()
            ? heading
            : fitColumns(heading, isKnownColumn, rows.getFirst().cells().size());
    for (LogLine row : rows) {
      table.rowLines.add(row.number());
      boolean mayBeCut = rows.size() > 1 && row.equals(rows.getLast());
      try {
        if (mayBeCut && isKnownColumn.test(columns.getLast())) {
          requireAllDecimals(row, rows.subList(0, rows.size() - 1));
        }
        reader.accept(row.number(), nameCells(row.number(), row.cells(), columns));
      } catch (BadLine fault) {
        if (!mayBeCut) {
          throw fault;
        }
        table.cutOff = fault;
      }
    }
  }

  /**
   * The name or the cells of an unknown column can hold spaces. If all unknown names are adjacent,
   * they take as many of the {@code cellCount} cells as the known columns leave.
   */
  private static List<String> fitColumns(
      List<String> heading, Predicate<String> isKnown, int cellCount) {
    int start = (int) heading.stream().takeWhile(isKnown).count();
    int end = heading.size() - (int) heading.reversed().stream().takeWhile(isKnown).count();
    int width = cellCount - heading.size() + end - start;
    if (cellCount == heading.size()
        || start >= end
        || width < 0
        || heading.subList(start, end).stream().anyMatch(isKnown)) {
      return heading;
    }
    String name = String.join(" ", heading.subList(start, end));
    List<String> columns = new ArrayList<>(heading.subList(0, start));
    IntStream.rangeClosed(1, width)
        .forEach(number -> columns.add(width == 1 ? name : name + " " + number));
    columns.addAll(heading.subList(end, heading.size()));
    return columns;
  }

  /** Of two columns with the same name, the first is kept. */
  static Map<String, String> nameCells(int line, List<String> cells, List<String> columns) {
    if (cells.size() != columns.size()) {
      throw new BadLine(
          line,
          "this row does not fit its heading: %s columns are named, and it has %s"
              .formatted(columns.size(), cells.size()));
    }
    ImportBudget.charge(ImportBudget.Resource.CELLS, cells.size());
    Map<String, String> named = new LinkedHashMap<>();
    for (int index = 0; index < cells.size(); index++) {
      named.putIfAbsent(columns.get(index), cells.get(index));
    }
    return named;
  }

  // 1234.56 that was cut to 123 is still a number.
  private static void requireAllDecimals(LogLine last, List<LogLine> earlier) {
    if (earlier.stream().allMatch(row -> decimals(row) > decimals(last))) {
      throw new BadLine(
          last.number(), "'" + last.cells().getLast() + "' has fewer decimals than the rows above");
    }
  }

  private static int decimals(LogLine row) {
    String cell = row.cells().getLast();
    return cell.contains(".") ? cell.length() - cell.indexOf('.') : 0;
  }
}
