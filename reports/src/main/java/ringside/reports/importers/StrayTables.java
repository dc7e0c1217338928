package ringside.reports.importers;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import ringside.reports.text.Figures;

/** Finds the tables of a log that no reader took, so that none is dropped without a word. */
final class StrayTables {
  private static final int MOST_WARNINGS = 20;

  private StrayTables() {}

  /** For each, a table without rows that warns of it. */
  static List<LogTable> among(List<LogLine> lines, List<LogTable> read) {
    Set<Integer> taken = new HashSet<>();
    read.forEach(table -> taken.addAll(table.rowLines));
    List<LogLine> printed =
        lines.stream().filter(line -> !line.text().isEmpty() && !NcclMessages.isIn(line)).toList();
    List<Integer> starts = new ArrayList<>();
    int rows = 0;
    for (int at = 0; at < printed.size(); at++) {
      LogLine line = printed.get(at);
      boolean isRow =
          !taken.contains(line.number())
              && Body.size(line) >= 0
              && line.cells().size() > 1
              && Body.looksLikeRow(line);
      rows = isRow ? rows + 1 : 0;
      // One line of numbers is a table only under a heading.
      boolean headed = at >= rows && printed.get(at - rows).text().startsWith("#");
      if (rows == (headed ? 1 : 2)) {
        starts.add(printed.get(at - rows + 1).number());
      }
    }
    return IntStream.range(0, Math.min(starts.size(), MOST_WARNINGS))
        .mapToObj(at -> {
          int more = at + 1 == MOST_WARNINGS ? starts.size() - MOST_WARNINGS : 0;
          LogTable table = new LogTable("", starts.get(at));
          table.warn(
              table.line,
              "these rows are under no heading that Ringside knows, so they are left out"
                  + (more > 0 ? ", as are " + Figures.count(more, "later table") : ""),
              "Read them in the log.");
          return table;
        })
        .toList();
  }
}
