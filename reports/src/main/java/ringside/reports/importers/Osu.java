package ringside.reports.importers;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Timing;
import ringside.plan.Traffic;
import ringside.plan.Words;
import ringside.run.Check;

/** Reads the output of the OSU Micro-Benchmarks. */
final class Osu {
  private static final List<String> KEYWORDS = List.of("OSU ", "(us)", "MB/s");
  private static final Pattern TITLE =
      Pattern.compile("^#?\\s*OSU ([^\\s-]+)(?:-(\\w+))? (.*?) ?Test(?: v(\\S+))?");
  private static final Pattern HEADING =
      Pattern.compile(
          "^#?\\s*(?:(?:(?<=#\\s)\\S+\\s+)?Size\\s+(?=[A-Za-z]).*(?:\\(us\\)|MB/s)|Avg Latency ?\\(us\\)|Overall\\(us\\))");
  private static final Pattern COLUMN =
      Pattern.compile("Size|Iterations|Validation|MB/s|Messages/s|[A-Za-z][^()]*\\([^()]*\\)|\\S+");
  private static final Pattern COLUMN_GAP = Pattern.compile("\\s{2,}");
  private static final Pattern KNOWN_COLUMN =
      Pattern.compile(
          "Size|Iterations|Validation|MB/s|Messages/s|Bandwidth\\(MB/s\\)|Overlap\\(%\\)"
              + "|(?:(?:Avg|Min|Max)?Latency|P\\d+TailLat|Overall|Compute|PureComm\\.)\\(us\\)");
  private static final Pattern DATATYPE = Pattern.compile("^#?\\s*Datatype: MPI_(\\w+)");
  private static final Pattern BUFFERS =
      Pattern.compile("Send Buffer on (\\w+) .*Receive Buffer on (\\w+)");

  private static final Pattern PAIRS = Pattern.compile("\\[ pairs: (\\d{1,7}) ]");
  private static final List<String> BANDWIDTHS = List.of("Bandwidth(MB/s)", "MB/s");
  private static final String MESSAGE_RATE = "Messages/s";
  private static final String BOTH_WAYS = "bi-directional bandwidth";
  private static final String MANY_PAIRS = "multiple bandwidth / message rate";
  private static final List<String> TIMES =
      List.of("AvgLatency(us)", "Latency(us)", "PureComm.(us)");
  private static final String NON_BLOCKING = "non-blocking ";
  private static final Map<String, Op> OPS =
      Map.ofEntries(
          Map.entry("latency", Op.PT2PT),
          Map.entry("bandwidth", Op.PT2PT),
          Map.entry(BOTH_WAYS, Op.SENDRECV),
          Map.entry(MANY_PAIRS, Op.PT2PT),
          Map.entry("all-to-allv personalized exchange latency", Op.ALL_TO_ALL_V),
          Map.entry("allreduce latency", Op.ALL_REDUCE),
          Map.entry("allgather latency", Op.ALL_GATHER),
          Map.entry("all-to-all latency", Op.ALL_TO_ALL),
          Map.entry("all-to-all personalized exchange latency", Op.ALL_TO_ALL),
          Map.entry("reduce_scatter latency", Op.REDUCE_SCATTER),
          Map.entry("reduce_scatter_block latency", Op.REDUCE_SCATTER),
          Map.entry("broadcast latency", Op.BROADCAST),
          Map.entry("reduce latency", Op.REDUCE),
          Map.entry("gather latency", Op.GATHER),
          Map.entry("scatter latency", Op.SCATTER),
          Map.entry("barrier latency", Op.BARRIER));

  private final List<LogTable> tables = new ArrayList<>();
  private @Nullable MatchResult title;
  private @Nullable MatchResult buffers;
  private @Nullable Integer pairs;
  private Settings datatype = Settings.NONE;

  private Osu() {}

  static boolean begins(LogLine line) {
    return line.containsAny(KEYWORDS) && (line.has(TITLE) || line.has(HEADING));
  }

  static List<LogTable> read(List<LogLine> lines) {
    Osu osu = new Osu();
    for (List<LogLine> part : LogLine.parts(Osu::begins, lines)) {
      osu.readPart(part);
    }
    return osu.tables;
  }

  private void readPart(List<LogLine> part) {
    LogLine first = part.getFirst();
    if (first.has(TITLE)) {
      title = first.find(TITLE).orElseThrow();
      buffers = null;
      pairs = null;
      datatype = Settings.NONE;
    } else {
      readTable(first, part.subList(1, part.size()));
    }
    // With several datatypes, the next one is named after this table's rows.
    for (LogLine line : part) {
      line.find(BUFFERS).ifPresent(found -> buffers = found);
      line.find(PAIRS).ifPresent(found -> pairs = Integer.valueOf(found.group(1)));
      line.find(DATATYPE)
          .ifPresent(
              found -> datatype = ToolNames.withType(Settings.NONE, found.group(1), line.number()));
    }
  }

  private void readTable(LogLine heading, List<LogLine> lines) {
    LogTable table = new LogTable("OSU", heading.number());
    tables.add(table);
    List<String> columns =
        COLUMN_GAP
            .splitAsStream(heading.text().replace("#", ""))
            .flatMap(part -> COLUMN.matcher(part).results())
            .map(column -> column.group().replace(" ", ""))
            .toList();
    boolean streams = BANDWIDTHS.stream().anyMatch(columns::contains);
    table.settings =
        datatype
            .with(Words.TIMING, streams ? Timing.PIPELINED : Timing.ISOLATED)
            .with(Words.IN_PLACE, false);
    if (title != null && !describe(title, table)) {
      table.leaveOut(title.group().replaceFirst("^#\\s*", ""), Body.rows(lines));
    } else if (columns.contains("Transmit")) {
      table.leaveOut("a test of derived datatypes", Body.rows(lines));
    } else if (buffers != null && !buffers.group(1).equals(buffers.group(2))) {
      table.leaveOut("a transfer between two kinds of memory", Body.rows(lines));
    } else if (title == null && columns.contains("MB/s")) {
      throw new BadLine(
          table.line, "this table has lost its title", "Import the test's whole output.");
    } else {
      table.sizeIsShare = op -> op != Op.REDUCE_SCATTER;
      Body.read(
          lines,
          columns,
          KNOWN_COLUMN.asMatchPredicate(),
          table,
          (line, cells) -> addRow(table, line, cells));
    }
  }

  /** Returns whether Ringside has the op. */
  private boolean describe(MatchResult found, LogTable table) {
    String library = found.group(1);
    String test = found.group(3).toLowerCase(Locale.ROOT);
    table.op = OPS.get(test.replace(NON_BLOCKING, ""));
    boolean onHost = buffers != null && buffers.group(1).equals("HOST");
    String device =
        switch (onHost ? "MPI" : found.group(2) == null ? library : found.group(2)) {
          case "MPI" -> "host";
          case "ROCM", "RCCL" -> "hip";
          default -> "cuda";
        };
    table.settings =
        table
            .settings
            .with(Words.DEVICE.column(), device)
            .with(Words.BACKEND.column(), library.equals("MPI") ? "mpi" : "nccl")
            .with(Words.NON_BLOCKING, test.startsWith(NON_BLOCKING) || test.equals("bandwidth"));
    table.options = test;
    if (table.op == Op.ALL_TO_ALL_V) {
      table.settings = table.settings.with(Words.TRAFFIC, Traffic.EVEN);
    } else if (test.equals(BOTH_WAYS)) {
      new Streams(1, true).describe(table, "bibw");
    } else if (test.equals(MANY_PAIRS)) {
      if (pairs == null) {
        throw new BadLine(
            table.line,
            "the log does not say over how many pairs this bandwidth is summed",
            "Import it with its line '[ pairs: N ]'.");
      }
      new Streams(pairs, false).describe(table, "mbw_mr");
    }
    if (found.group(4) != null) {
      table.libraries.put("OSU Micro-Benchmarks", found.group(4));
    }
    return table.op != null && List.of("MPI", "NCCL", "RCCL").contains(library);
  }

  private static void addRow(LogTable table, int line, Map<String, String> cells) {
    long size = LogFigure.whole(cells.getOrDefault("Size", "0"), "the size", line);
    if (!table.rows.isEmpty() && size < table.rows.getLast().size) {
      throw new BadLine(line, "OSU's sizes rise, but this one is below the last");
    }
    LogRow row;
    Optional<String> bandwidth =
        BANDWIDTHS.stream().flatMap(column -> Stream.ofNullable(cells.get(column))).findFirst();
    if (bandwidth.isPresent()) {
      Optional<LogRow> streamed =
          Objects.requireNonNullElse(table.streams, new Streams(1, false))
              .row(
                  line,
                  size,
                  LogFigure.parse(bandwidth.get(), "the bandwidth", line),
                  Optional.ofNullable(cells.get(MESSAGE_RATE))
                      .map(rate -> LogFigure.parse(rate, "the message rate", line)));
      if (streamed.isEmpty()) {
        table.warnOfNoRate(line);
        return;
      }
      row = streamed.get();
    } else {
      String time =
          TIMES.stream()
              .flatMap(column -> Stream.ofNullable(cells.get(column)))
              .findFirst()
              .orElseThrow(() ->
                  new BadLine(
                      table.line,
                      "this heading names no latency",
                      "Import the test's whole output."));
      row = new LogRow(line, size, LogFigure.parse(time, "the latency", line).times(1e3));
      row.rankMeanNanos = row.nanos.value();
    }
    String p99 = cells.get("P99TailLat(us)");
    row.p99Nanos = p99 == null ? null : LogFigure.parse(p99, "the p99", line).value() * 1e3;
    switch (cells.getOrDefault("Validation", "")) {
      case "" -> row.check = Check.OFF;
      case "Pass" -> row.check = Check.OK;
      case "Fail" -> row.markWrong("validation failed");
      default -> throw new BadLine(line, "the validation is neither Pass nor Fail");
    }
    row.cells.putAll(cells);
    table.rows.add(row);
  }
}
