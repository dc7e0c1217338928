package ringside.reports.importers;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the CSV file that rccl-tests writes. */
final class RcclCsv {
  private static final Pattern DELIMITER = Pattern.compile("[,;| ]");

  /** The keys of the JSON form, by the CSV form's column names in lower case. */
  private static final Map<String, String> JSON_KEYS =
      Map.of(
          "collective", "name",
          "gpusperrank", "gpusPerRank",
          "inplace", "inPlace",
          "algbw", "algBw",
          "busbw", "busBw",
          "#wrong", "wrong");

  private RcclCsv() {}

  static boolean isHeading(LogLine line) {
    String text = line.text().toLowerCase(Locale.ROOT);
    return text.contains("inplace")
        && Stream.of("collective", "algbw", "busbw").allMatch(text::contains);
  }

  static List<LogTable> read(List<LogLine> lines) {
    List<LogTable> tables = new ArrayList<>();
    LogLine.parts(RcclCsv::isHeading, lines).forEach(part -> tables.addAll(readFile(part)));
    return tables;
  }

  private static List<LogTable> readFile(List<LogLine> lines) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setMaxColumns(Tool.LONGEST_LINE + 1);
    lines
        .getFirst()
        .find(DELIMITER)
        .ifPresent(found -> settings.getFormat().setDelimiter(found.group()));
    CsvParser parser = new CsvParser(settings);
    List<String> heading =
        parseCells(parser, lines.getFirst()).stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .map(name -> JSON_KEYS.getOrDefault(name, name))
            .toList();
    List<LogLine> rows =
        lines.stream().skip(1).filter(line -> parseCells(parser, line).size() > 1).toList();
    List<LogTable> tables = new ArrayList<>();
    RcclRecords records = new RcclRecords(tables);
    List<String> columns = new ArrayList<>(heading);
    // A build with MPI writes the number of nodes before 'ranks', and omits its name.
    if (!rows.isEmpty()
        && heading.contains("ranks")
        && parseCells(parser, rows.getFirst()).size() == heading.size() + 1) {
      columns.add(heading.indexOf("ranks"), "nodes");
    }
    for (LogLine row : rows) {
      try {
        records.add(Body.nameCells(row.number(), parseCells(parser, row), columns), row.number());
        tables.getLast().rowLines.add(row.number());
      } catch (BadLine error) {
        if (tables.isEmpty() || !row.equals(rows.getLast())) {
          throw error;
        }
        tables.getLast().cutOff = error;
      }
    }
    return tables;
  }

  /** Drops trailing empty cells, with which spreadsheets pad short rows. */
  private static List<String> parseCells(CsvParser parser, LogLine line) {
    String[] cells = Objects.requireNonNullElse(parser.parseLine(line.text()), new String[0]);
    int count = cells.length;
    while (count > 0 && cells[count - 1] == null) {
      count--;
    }
    return Arrays.stream(cells, 0, count).map(cell -> Objects.toString(cell, "")).toList();
  }
}
