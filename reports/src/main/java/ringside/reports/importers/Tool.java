package ringside.reports.importers;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** A tool whose text Ringside reads: how its output begins, and the reader of what follows. */
record Tool(Predicate<LogLine> begins, Function<List<LogLine>, List<LogTable>> reader) {
  private static final List<Tool> ALL =
      List.of(
          new Tool(NcclText::begins, NcclText::read),
          new Tool(RcclCsv::isHeading, RcclCsv::read),
          new Tool(Osu::begins, Osu::read),
          new Tool(Imb::begins, Imb::read),
          new Tool(DeepSpeed::begins, DeepSpeed::read));

  /** No tool prints such a line, and patterns take long to search one. */
  static final int LONGEST_LINE = 2_000;

  /** One job's log can hold several tools' output. Each reads until another begins. */
  static List<LogTable> tablesOf(List<LogLine> whole) {
    if (NcclJson.isJson(whole)) {
      return NcclJson.read(whole);
    }
    List<LogLine> lines =
        whole.stream()
            .map(line ->
                line.text().length() > LONGEST_LINE
                    ? line.withText(line.text().substring(0, LONGEST_LINE))
                    : line)
            .toList();
    List<Tool> tools = new ArrayList<>();
    List<Integer> starts = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      LogLine line = lines.get(at);
      for (Tool tool : ALL) {
        if ((tools.isEmpty() || !tool.equals(tools.getLast())) && tool.begins.test(line)) {
          tools.add(tool);
          starts.add(at);
          break;
        }
      }
    }
    starts.add(lines.size());
    List<LogTable> tables = new ArrayList<>();
    for (int part = 0; part < tools.size(); part++) {
      tables.addAll(
          tools.get(part).reader.apply(lines.subList(starts.get(part), starts.get(part + 1))));
    }
    tables.addAll(StrayTables.among(lines, tables));
    return tables;
  }
}
