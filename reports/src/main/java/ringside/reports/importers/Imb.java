package ringside.reports.importers;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Timing;
import ringside.plan.Traffic;
import ringside.plan.Words;
import ringside.run.Check;

/** Reads the output of the Intel MPI Benchmarks. */
final class Imb {
  private static final List<String> KEYWORDS = List.of("Benchmark", "#repetitions");
  private static final Pattern BANNER =
      Pattern.compile("Intel ?\\(R\\) MPI Benchmarks?(?: Suite)? V?(\\d{1,4})([^,]*)");
  private static final Pattern BENCHMARK = Pattern.compile("^#?\\s*Benchmarking (\\S+)$");
  private static final Pattern HEADING = Pattern.compile("#repetitions\\s");
  private static final Pattern KNOWN_COLUMN =
      Pattern.compile(
          "bytes|repetitions|t(?:_(?:min|max|avg|ovrl|pure|CPU))?\\[usec]|overlap\\[%]|Mbytes/sec|Msg/sec|defects");
  private static final Pattern PROCESSES = Pattern.compile("#processes = (\\d{1,7})\\b");
  private static final Pattern DATE = Pattern.compile("^#?\\s*Date\\s+: (.*)");
  private static final Pattern TYPE = Pattern.compile("for reductions\\s*:\\s*MPI_(\\w+)");
  private static final Pattern END = Pattern.compile("All processes entering MPI_Finalize");
  private static final Pattern GAVE_UP =
      Pattern.compile("^\\d.*?(time-out|out-of-mem|int-overflow)");

  /** From this release on, the size of Reduce_scatter is a rank's share, not the whole. */
  private static final int SCATTERS_SHARES = 2019;

  /** From this release on, a megabyte is sure to be 10^6 bytes. */
  private static final int DECIMAL_MEGA = 2019;

  private static final String MESSAGE_RATE = "Msg/sec";

  /** Older releases count a megabyte as 2^20 bytes. */
  private static final double BINARY_MEGA = 1.048576;

  private final List<LogTable> tables = new ArrayList<>();
  private @Nullable MatchResult release;
  private @Nullable LocalDateTime date;
  private @Nullable String test;
  private @Nullable Integer processes;
  private boolean onGpus;
  private Settings reductionType = Settings.NONE;

  private Imb() {}

  static boolean begins(LogLine line) {
    return line.containsAny(KEYWORDS)
        && (line.has(BANNER) || line.has(BENCHMARK) || line.has(HEADING));
  }

  static List<LogTable> read(List<LogLine> lines) {
    List<LogTable> tables = new ArrayList<>();
    for (List<LogLine> run :
        LogLine.parts(l -> l.has(BANNER) || l.equals(lines.getFirst()), lines)) {
      Imb imb = new Imb();
      LogLine.parts(Imb::begins, run).forEach(imb::readPart);
      if (imb.release != null && !imb.tables.isEmpty() && run.stream().noneMatch(l -> l.has(END))) {
        LogTable last = imb.tables.getLast();
        if (last.streams != null && last.rows.size() == 1) {
          // At 0 bytes, nothing shows whether the message rate has all its digits.
          last.rows.removeIf(row -> row.size == 0);
        }
        if (last.cutOff == null) {
          last.cutOff = new BadLine(run.getLast().number(), "the job never reached MPI_Finalize");
        }
      }
      tables.addAll(imb.tables);
    }
    return tables;
  }

  private void readPart(List<LogLine> part) {
    LogLine first = part.getFirst();
    if (first.has(HEADING)) {
      readTable(first, part.subList(1, part.size()));
      // Each table has a title of its own, and one that lost it is not the last test again.
      test = null;
      return;
    }
    first
        .find(BANNER)
        .ifPresent(found -> {
          release = found;
          onGpus =
              part.stream().anyMatch(line -> line.text().matches(".*(\\(GPU\\)|IMB-MPI1-GPU).*"));
        });
    test = first.find(BENCHMARK).map(found -> found.group(1)).orElse(null);
    processes = null;
    for (LogLine line : part) {
      line.find(PROCESSES).ifPresent(found -> processes = Integer.valueOf(found.group(1)));
      line.find(DATE).ifPresent(found -> date = Dates.parse(found.group(1)).orElse(null));
      line.find(TYPE)
          .ifPresent(found ->
              reductionType = ToolNames.withType(Settings.NONE, found.group(1), line.number()));
    }
  }

  private void readTable(LogLine heading, List<LogLine> lines) {
    LogTable table = new LogTable("IMB", heading.number());
    tables.add(table);
    List<String> columns = heading.withText(heading.text().replace("#", "")).cells();
    boolean nonBlocking = columns.contains("t_pure[usec]");
    if (test != null) {
      table.op = op(nonBlocking ? test.substring(1) : test).orElse(null);
      if (table.op == null) {
        table.leaveOut(test, Body.rows(lines));
        return;
      }
      table.options = test;
    }
    describe(table, nonBlocking);
    // IMB-P2P's round trips have a message rate too, beside their time.
    if (columns.contains(MESSAGE_RATE) && !columns.contains("t[usec]")) {
      if (test == null || processes == null) {
        throw new BadLine(
            table.line,
            "the log does not say over how many streams this bandwidth is summed",
            "Import it with its lines 'Benchmarking' and '#processes'.");
      }
      new Streams(processes / 2, table.op == Op.SENDRECV).describe(table, test);
    }
    List<LogLine> measured = new ArrayList<>();
    for (LogLine line : lines) {
      line.find(GAVE_UP)
          .ifPresentOrElse(
              why -> {
                table.rowLines.add(line.number());
                table.warn(
                    line.number(),
                    "IMB gave no time (" + why.group(1) + ")",
                    "The row is left out.");
              },
              () -> measured.add(line));
    }
    Body.read(
        measured,
        columns,
        KNOWN_COLUMN.asMatchPredicate(),
        table,
        (line, cells) -> addRow(table, line, cells));
  }

  private static Optional<Op> op(String name) {
    if (name.equals("Biband")) {
      return Optional.of(Op.SENDRECV);
    }
    return name.startsWith("PingPong") || name.equals("Uniband")
        ? Optional.of(Op.PT2PT)
        : ToolNames.op(name.replace("_block", ""));
  }

  private void describe(LogTable table, boolean nonBlocking) {
    table.ranks = processes;
    table.started = date;
    table.settings =
        (table.op != null && table.op.has(Op.Trait.REDUCES) ? reductionType : Settings.NONE)
            .with(Words.BACKEND.column(), "mpi")
            .with(Words.TIMING, Timing.ISOLATED)
            .with(Words.IN_PLACE, false)
            .with(Words.NON_BLOCKING, nonBlocking);
    table.sizeIsShare = _ -> true;
    if (table.op == Op.ALL_TO_ALL_V) {
      table.settings = table.settings.with(Words.TRAFFIC, Traffic.EVEN);
    }
    if (release != null) {
      table.libraries.put(
          "Intel MPI Benchmarks", release.group(1) + release.group(2).stripTrailing());
      table.settings = onGpus ? table.settings : table.settings.with(Words.DEVICE.column(), "host");
    }
    if (table.op == Op.REDUCE_SCATTER && !table.options.endsWith("_block")) {
      if (release == null) {
        throw new BadLine(
            table.line,
            "the size of Reduce_scatter depends on IMB's release, which the log does not give",
            "Import the whole output, with its first lines.");
      }
      boolean shares = Integer.parseInt(release.group(1)) >= SCATTERS_SHARES;
      table.sizeIsShare = _ -> shares;
    }
  }

  private void addRow(LogTable table, int line, Map<String, String> cells) {
    cells.entrySet().stream()
        .filter(cell -> KNOWN_COLUMN.matcher(cell.getKey()).matches())
        .forEach(cell -> LogFigure.parse(cell.getValue(), cell.getKey(), line));
    long size = LogFigure.whole(cells.getOrDefault("bytes", "0"), "the size", line);
    Optional<LogRow> read =
        table.streams == null
            ? Optional.of(timedRow(table, line, size, cells))
            : streamedRow(table.streams, line, size, cells);
    if (read.isEmpty()) {
      table.warnOfNoRate(line);
      return;
    }
    LogRow row = read.get();
    row.cells.putAll(cells);
    String defects = cells.get("defects");
    if (defects != null && Double.parseDouble(defects) > 0) {
      row.markWrong("defects: " + defects);
    } else if (defects != null) {
      row.check = Check.OK;
    }
    table.rows.add(row);
  }

  private static Optional<LogRow> streamedRow(
      Streams streams, int line, long size, Map<String, String> cells) {
    LogFigure megabytes = LogFigure.parse(cells.getOrDefault("Mbytes/sec", ""), "Mbytes/sec", line);
    LogFigure messages = LogFigure.parse(cells.getOrDefault(MESSAGE_RATE, ""), MESSAGE_RATE, line);
    boolean decimal =
        messages.value() == 0 || megabytes.times(1e6).isRateOf((double) size, messages.nanosFor(1));
    return streams.row(
        line, size, decimal ? megabytes : megabytes.times(BINARY_MEGA), Optional.of(messages));
  }

  private LogRow timedRow(LogTable table, int line, long size, Map<String, String> cells) {
    String megabytes = cells.get("Mbytes/sec");
    // IMB takes a bandwidth from the slowest rank's mean.
    List<String> times =
        List.of("t[usec]", "t_pure[usec]", megabytes == null ? "t_avg[usec]" : "t_max[usec]");
    String time =
        times.stream()
            .filter(cells::containsKey)
            .findFirst()
            .orElseThrow(() -> new BadLine(table.line, "this heading names no time"));
    LogFigure nanos = LogFigure.parse(cells.getOrDefault(time, ""), time, line).times(1e3);
    LogFigure algbw = null;
    if (megabytes != null) {
      // Sendrecv counts both what a rank sends and what it receives.
      boolean bothWays = cells.containsKey("t_max[usec]");
      LogFigure rate =
          LogFigure.parse(megabytes, "Mbytes/sec", line).times(bothWays ? 0.5e-3 : 1e-3);
      algbw = rate.isRateOf((double) size, nanos) ? rate : rate.times(BINARY_MEGA);
      if (release != null && Integer.parseInt(release.group(1)) >= DECIMAL_MEGA) {
        nanos = nanos.sharpenedBy(algbw, (double) size);
      }
    }
    LogRow row = new LogRow(line, size, nanos);
    row.algbw = algbw;
    String average = cells.get("t_avg[usec]");
    row.rankMeanNanos = average == null ? null : Double.parseDouble(average) * 1e3;
    return row;
  }
}
