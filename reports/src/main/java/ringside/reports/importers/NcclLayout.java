package ringside.reports.importers;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;

/**
 * The columns of a table of nccl-tests or rccl-tests, as its heading names them. An unknown column
 * may stand anywhere.
 *
 * @param leading the columns from size up to the first time
 * @param timings the out-of-place columns, the in-place columns, or both
 * @param trailing the columns after the last timing, such as a timestamp or the algorithm
 * @param rowStart matches a row from its size to its type
 */
record NcclLayout(
    List<String> leading, List<TimingColumns> timings, List<String> trailing, Pattern rowStart) {
  /** {@link #rowStart} for a heading that begins with size, count and type. */
  static final Pattern DEFAULT_ROW_START = compileRowStart(0, 0);

  private static final Set<String> TIMING_NAMES =
      Set.of("algbw", "busbw", NcclTests.WRONG, NcclTests.ERROR, "i_min", "i_max", "i_p99");
  private static final String REDOP = "redop";
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\d [\\d:]{8}");

  record TimingColumns(boolean inPlace, List<String> names) {}

  /** {@code places} is the line above, which says "out-of-place", "in-place" or both. */
  static NcclLayout of(LogLine heading, String places) {
    List<String> cells = heading.withText(heading.text().replaceFirst("^#", "")).cells();
    List<String> names = cells.subList(Math.max(0, cells.indexOf("size")), cells.size());
    String time = names.contains("time") ? "time" : NcclTests.CPU_TIME;
    int first = names.indexOf(time);
    int second = names.lastIndexOf(time);
    int count = names.indexOf("count");
    int type = names.indexOf("type");
    boolean namesOnePlace = places.contains("in-place") != places.contains("out-of");
    if (count < 1 || type < count || first < type || (first == second && !namesOnePlace)) {
      throw new BadLine(
          heading.number(),
          "this heading does not say which columns are in place and which are not",
          "Import the table with its whole heading, as printed.");
    }
    List<String> outOfPlace = names.subList(first, second);
    int end =
        1
            + IntStream.range(second, names.size())
                .filter(index ->
                    TIMING_NAMES.contains(names.get(index))
                        || outOfPlace.contains(names.get(index)))
                .max()
                .orElse(second);
    List<String> last = names.subList(second, end);
    return new NcclLayout(
        names.subList(0, first),
        first == second
            ? List.of(new TimingColumns(places.contains("in-place"), last))
            : List.of(new TimingColumns(false, outOfPlace), new TimingColumns(true, last)),
        names.subList(end, names.size()),
        compileRowStart(count - 1, type - count - 1));
  }

  private static Pattern compileRowStart(int cellsBeforeCount, int cellsBeforeType) {
    return Pattern.compile(
        "(?<![^ ])\\d++ ++"
            + "\\S++ ++".repeat(cellsBeforeCount)
            + "\\d++ ++"
            + "\\S++ ++".repeat(cellsBeforeType)
            + "(?:u?int|b?float|fp?8|half|double|char)\\w*(?= |$)");
  }

  /** Whether these are all the timed cells of a row, which is printed in pieces. */
  boolean isWhole(LogLine row) {
    return row.cells().size() >= matchLeadingColumns(row.cells()).size() + countTimingColumns();
  }

  private int countTimingColumns() {
    return timings.stream().mapToInt(timing -> timing.names.size()).sum();
  }

  // Some releases leave the redop cell blank, and some omit its name from the heading.
  private List<String> matchLeadingColumns(List<String> cells) {
    List<String> columns = new ArrayList<>(leading);
    boolean isNamed = leading.contains(REDOP);
    int index = isNamed ? leading.indexOf(REDOP) : leading.indexOf("type") + 1;
    boolean hasCell = cells.size() > index && cells.get(index).matches("[a-z]+");
    if (isNamed && !hasCell) {
      columns.remove(index);
    } else if (!isNamed
        && hasCell
        && (index == leading.size() || leading.get(index).equals("root"))) {
      columns.add(index, REDOP);
    }
    return columns;
  }

  List<LogRow> rows(LogLine line, LogTable table) {
    List<String> cells = line.cells();
    List<String> leadingColumns = matchLeadingColumns(cells);
    int start = leadingColumns.size();
    int end = start + countTimingColumns();
    if (cells.size() < end || (cells.size() > end && trailing.isEmpty())) {
      throw new BadLine(
          line.number(),
          "this row does not fit its heading: it should have %s cells, and has %s"
              .formatted(end, cells.size()));
    }
    Map<String, String> key =
        Body.nameCells(line.number(), cells.subList(0, start), leadingColumns);
    long size = LogFigure.whole(cells.getFirst(), "the size", line.number());
    Settings series =
        NcclTests.series(
            key.getOrDefault("type", ""),
            key.getOrDefault(REDOP, ""),
            key.getOrDefault("root", ""),
            line.number());
    long block =
        LogFigure.whole(key.getOrDefault("count", ""), "the count", line.number())
            * series.get(Words.DTYPE).bytes();
    if (block > 0 && table.op != Op.ALL_TO_ALL_V && (size < block || size % block != 0)) {
      throw new BadLine(
          line.number(),
          "the size is no multiple of the count's " + block + " bytes",
          "Mend the line. If the test is alltoallv, import it with its line 'Collective test starting'.");
    }
    key.keySet().removeAll(List.of("size", "count", "type", REDOP, "root"));
    key.putAll(readTrailingCells(line, cells.subList(end, cells.size()), table));
    List<LogRow> rows = new ArrayList<>();
    for (TimingColumns timing : timings) {
      List<String> timed = cells.subList(start, start + timing.names.size());
      Map<String, String> named = Body.nameCells(line.number(), timed, timing.names);
      key.forEach(named::putIfAbsent);
      NcclTests.row(table, line.number(), size, series.with(Words.IN_PLACE, timing.inPlace), named)
          .ifPresent(rows::add);
      start += timed.size();
    }
    return rows;
  }

  /** If the cells do not match the names one to one, they are kept as one cell. */
  private Map<String, String> readTrailingCells(LogLine line, List<String> cells, LogTable table) {
    if (cells.isEmpty()) {
      return Map.of();
    }
    List<String> values = new ArrayList<>(cells);
    for (int index = 0; index + 1 < values.size(); index++) {
      String pair = values.get(index) + " " + values.get(index + 1);
      if (TIMESTAMP.matcher(pair).matches()) {
        values.set(index, pair);
        values.remove(index + 1);
        table.started = table.started == null ? Dates.parse(pair).orElse(null) : table.started;
      }
    }
    return values.size() == trailing.size()
        ? Body.nameCells(line.number(), values, trailing)
        : Map.of(String.join(" ", trailing), String.join(" ", values));
  }
}
