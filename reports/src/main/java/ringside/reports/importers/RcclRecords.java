package ringside.reports.importers;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ringside.plan.Settings;
import ringside.plan.Words;

/** Gathers the flat records of rccl-tests, one for each size and place, into tables. */
final class RcclRecords {
  private final List<LogTable> tables;
  private List<String> test = List.of();

  RcclRecords(List<LogTable> tables) {
    this.tables = tables;
  }

  void beginFile() {
    test = List.of();
  }

  void add(Map<String, String> record, int line) {
    List<String> named =
        Stream.of("name", "ranks", "gpus", "gpusPerRank", "nodes")
            .map(key -> record.getOrDefault(key, ""))
            .toList();
    if (!named.equals(test)) {
      tables.add(table(record, line));
      test = named;
    }
    LogTable table = tables.getLast();
    if (table.op == null) {
      return;
    }
    String inPlace = record.getOrDefault("inPlace", "");
    if (!inPlace.matches("[01]")) {
      throw new BadLine(line, "inPlace is '" + inPlace + "', not 0 or 1");
    }
    Settings series =
        NcclTests.series(
                record.getOrDefault("type", ""), record.getOrDefault("redop", ""), "", line)
            .with(Words.IN_PLACE, inPlace.equals("1"));
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("time", record.getOrDefault("time", ""));
    cells.put("algbw", record.getOrDefault("algBw", ""));
    cells.put("busbw", record.getOrDefault("busBw", ""));
    cells.put(NcclTests.WRONG, record.getOrDefault("wrong", ""));
    Stream.of("algo", "proto")
        .filter(record::containsKey)
        .forEach(key -> cells.put(key, record.getOrDefault(key, "")));
    long size = LogFigure.whole(record.getOrDefault("size", ""), "the size", line);
    NcclTests.row(table, line, size, series, cells).ifPresent(table.rows::add);
  }

  private static LogTable table(Map<String, String> record, int line) {
    String name = record.get("name");
    if (name == null) {
      throw new BadLine(
          line,
          "this record has no 'name', so it is not from rccl-tests",
          "Import the JSON that the test wrote.");
    }
    LogTable table = NcclTests.table(line);
    NcclTests.noteVendor(table, "rccl");
    if (!NcclTests.nameOp(table, name)) {
      table.leaveOut(name, List.of());
    }
    // Its "ranks" are MPI's processes, each of which can drive several GPUs.
    double gpus = 1;
    for (String factor : List.of("ranks", "gpusPerRank", "gpus")) {
      gpus *= (double) LogFigure.whole(record.getOrDefault(factor, "1"), factor, line);
    }
    if (record.containsKey("ranks") || record.containsKey("gpus")) {
      table.raiseRankCount((long) gpus, line);
    }
    return table;
  }
}
