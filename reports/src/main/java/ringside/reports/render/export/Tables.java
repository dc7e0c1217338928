package ringside.reports.render.export;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Set;
import ringside.run.RunFiles;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Table;
import tech.tablesaw.io.csv.CsvReadOptions;

/** A CSV file's content as a typed table, so that a program sees just what the file holds. */
public final class Tables {
  private static final Set<String> COUNTS =
      Set.of("ranks", "nodes", "group", "launches", "rank_a", "rank_b", "part", "calls");

  private Tables() {}

  /** Tablesaw scans the whole jar as it starts, which can overlap with reading the samples. */
  public static void prepareInBackground() {
    Thread.ofPlatform().daemon().start(Table::create);
  }

  public static Table of(String name, RunFiles.Content csv) {
    StringWriter text = new StringWriter();
    try {
      csv.writeTo(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Table.read()
        .csv(
            CsvReadOptions.builderFromString(text.toString())
                .tableName(name)
                .columnTypes(Tables::type)
                .missingValueIndicator("")
                .commentPrefix('\0')
                .maxCharsPerColumn(-1)
                .allowDuplicateColumnNames(true));
  }

  // By name, as a guess from the cells would give a script other types on other nights.
  private static ColumnType type(String column) {
    if (COUNTS.contains(column)) {
      return ColumnType.INTEGER;
    }
    if (column.matches("(size|from|to)_bytes|samples")) {
      return ColumnType.LONG;
    }
    if (column.equals("rechecked")) {
      return ColumnType.BOOLEAN;
    }
    return column.matches("\\w+_(us|GBps|ns_per_byte|percent)")
        ? ColumnType.DOUBLE
        : ColumnType.STRING;
  }
}
