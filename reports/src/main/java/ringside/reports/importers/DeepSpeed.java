package ringside.reports.importers;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.plan.Op;
import ringside.plan.Timing;
import ringside.plan.Words;

/** Reads the output of DeepSpeed's communication benchmark. */
final class DeepSpeed {
  private static final List<String> KEYWORDS = List.of("Performance of ", "Size (Bytes)");
  private static final Pattern TITLE =
      Pattern.compile("Performance of (\\w+) on (\\d{1,7}) devices");
  private static final Pattern HEADING =
      Pattern.compile("^(?>.*?Size \\(Bytes\\))(?>.*?Duration).*Throughput \\((G[Bb]ps)\\)");
  private static final Pattern HEADING_UNIT = Pattern.compile(" \\([^()]*\\)");
  private static final Pattern UNIT = Pattern.compile("(?<=\\d) +(?=(?:[KMGT]?B|[um]s)(?: |$))");
  private static final Pattern DESCRIPTION = Pattern.compile("([1-9]\\d{0,11}|0)x(\\d\\d?)");
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?)(?:([KMGT]?)B)?");
  private static final List<String> COLUMNS =
      List.of("Size", "Description", "Duration", "Throughput", "BusBW");

  private DeepSpeed() {}

  static boolean begins(LogLine line) {
    return line.containsAny(KEYWORDS) && (line.has(TITLE) || line.has(HEADING));
  }

  static List<LogTable> read(List<LogLine> lines) {
    return LogLine.parts(line -> line.has(TITLE) || line.equals(lines.getFirst()), lines).stream()
        .map(DeepSpeed::table)
        .toList();
  }

  private static LogTable table(List<LogLine> part) {
    LogTable table = new LogTable("DeepSpeed", part.getFirst().number());
    MatchResult title =
        part.getFirst()
            .find(TITLE)
            .orElseThrow(() ->
                new BadLine(
                    table.line,
                    "this table has lost its title",
                    "Import it with the line '---- Performance of ...' above it."));
    table.op = ToolNames.op(title.group(1)).orElse(null);
    if (table.op == null) {
      table.leaveOut(title.group(1), Body.rows(part));
      return table;
    }
    table.ranks = Integer.valueOf(title.group(2));
    table.sizeIsShare = op -> op == Op.ALL_GATHER;
    table.settings = table.settings.with(Words.TIMING, Timing.PIPELINED);
    List<LogLine> body =
        part.stream()
            .skip(1)
            .map(line -> line.withText(UNIT.matcher(line.text()).replaceAll("")))
            .toList();
    boolean bits =
        body.stream()
            .flatMap(line -> line.find(HEADING).stream())
            .anyMatch(heading -> heading.group(1).equals("Gbps"));
    List<String> columns =
        body.stream()
            .filter(line -> line.has(HEADING))
            .findFirst()
            .map(DeepSpeed::parseHeading)
            .orElse(COLUMNS);
    Body.read(
        body,
        columns,
        COLUMNS::contains,
        table,
        (line, cells) -> table.rows.add(row(table, bits, line, cells)));
    return table;
  }

  /** Names are separated by two or more spaces, unless the log's spaces were squeezed. */
  private static List<String> parseHeading(LogLine heading) {
    String names = HEADING_UNIT.matcher(heading.text()).replaceAll("");
    return Stream.of("\\s{2,}", "\\s+")
        .map(separator -> List.of(names.split(separator, -1)))
        .filter(columns -> columns.containsAll(COLUMNS))
        .findFirst()
        .orElse(COLUMNS);
  }

  private static LogRow row(LogTable table, boolean bits, int line, Map<String, String> cells) {
    String duration = cells.getOrDefault("Duration", "");
    LogFigure nanos =
        LogFigure.parse(duration.replaceFirst("[um]s$", ""), "the duration", line)
            .times(duration.endsWith("ms") ? 1e6 : 1e3);
    LogRow row = new LogRow(line, bytes(cells, line), nanos);
    double toBytes = bits ? 1 / 8.0 : 1;
    row.algbw =
        LogFigure.parse(cells.getOrDefault("Throughput", ""), "the throughput", line)
            .times(table.op == Op.ALL_REDUCE ? toBytes / 2 : toBytes);
    row.busbw = LogFigure.parse(cells.getOrDefault("BusBW", ""), "BusBW", line).times(toBytes);
    row.cells.putAll(cells);
    if (table.op == Op.PT2PT) {
      row.notes.add(ToolNames.STREAM);
    }
    return row;
  }

  // The size is printed rounded, but the description is exact: elements x bytes.
  private static long bytes(Map<String, String> cells, int line) {
    Matcher description = DESCRIPTION.matcher(cells.getOrDefault("Description", ""));
    Matcher size = SIZE.matcher(cells.getOrDefault("Size", ""));
    if (description.matches() && size.matches()) {
      long bytes = Long.parseLong(description.group(1)) * Long.parseLong(description.group(2));
      String prefix = size.group(2) == null || size.group(2).isEmpty() ? "B" : size.group(2);
      double units = bytes / Math.pow(1024, "BKMGT".indexOf(prefix));
      if (Math.abs(units - new BigDecimal(size.group(1)).doubleValue()) < 0.00501) {
        return bytes;
      }
    }
    throw new BadLine(line, "the size and the description (elements x bytes) do not agree");
  }
}
