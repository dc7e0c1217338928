package ringside.reports.importers;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ringside.plan.Settings;
import ringside.plan.Timing;
import ringside.plan.Words;
import ringside.run.Check;
import ringside.run.LaunchFailure;

/** What the figures of nccl-tests and rccl-tests mean, in text and in JSON alike. */
final class NcclTests {
  static final String WRONG = "#wrong";
  static final String ERROR = "error";
  static final int MOST_GPUS_OF_A_PROCESS = 1024;
  static final String CPU_TIME = "cputime";

  private static final Pattern AMD =
      Pattern.compile("rccl|RCCL|\\bAMD\\b|Instinct|Radeon|\\bgfx\\d");

  private NcclTests() {}

  static LogTable table(int line) {
    LogTable table = new LogTable("nccl-tests", line);
    table.settings =
        Settings.NONE.with(Words.BACKEND.column(), "nccl").with(Words.TIMING, Timing.PIPELINED);
    return table;
  }

  /** Takes the vendor from text that names a GPU, the library or the tool. */
  static void noteVendor(LogTable table, String text) {
    if (AMD.matcher(text).find()) {
      table.tool = "rccl-tests";
    }
    table.settings =
        table.settings.with(Words.DEVICE.column(), table.tool.startsWith("rccl") ? "hip" : "cuda");
  }

  /** Of a test such as {@code ./build/all_reduce_perf}. Returns whether Ringside has its op. */
  static boolean nameOp(LogTable table, String program) {
    table.op = ToolNames.op(program.replaceAll(".*/|_perf.*", "")).orElse(null);
    return table.op != null;
  }

  /** Such as 22703, which is 2.27.3. */
  static void noteLibrary(LogTable table, int code) {
    int perMajor = code < 10_000 ? 1000 : 10_000;
    table.libraries.put(
        table.tool.startsWith("rccl") ? "RCCL" : "NCCL",
        code / perMajor + "." + code % perMajor / 100 + "." + code % 100);
  }

  static Settings series(String type, String redop, String root, int line) {
    Settings settings = ToolNames.withType(Settings.NONE, type, line);
    if (!redop.isEmpty() && !redop.equals("none")) {
      settings = settings.with(Words.REDUCTION.column(), redop.toLowerCase(Locale.ROOT));
    }
    if (!root.isEmpty() && !root.equals("-1")) {
      settings = settings.with(Words.ROOT.column(), "" + LogFigure.whole(root, "the root", line));
    }
    return settings;
  }

  /** One half of a row, in place or not, from its cells by the names of the text's columns. */
  static Optional<LogRow> row(
      LogTable table, int line, long size, Settings series, Map<String, String> cells) {
    LogFigure algbw = LogFigure.parse(cells.getOrDefault("algbw", ""), "algbw", line);
    LogRow row;
    if (!cells.containsKey(CPU_TIME)) {
      LogFigure printed =
          LogFigure.parse(cells.getOrDefault("time", ""), "the time", line).times(1e3);
      row = new LogRow(line, size, printed.sharpenedBy(algbw, (double) size));
      if (!row.nanos.equals(printed)) {
        row.notes.add("time from algbw, which has more digits");
      }
    } else if (!algbw.isCoarse()) {
      row = new LogRow(line, size, algbw.nanosFor((double) size));
      row.notes.add("time from algbw, as the log gives only the CPU's");
    } else {
      table.warn(
          table.line,
          "the table gives the CPU's time, and small sizes print too few digits of algbw to find the GPU's",
          "They are left out. Run the test without -C 1.");
      return Optional.empty();
    }
    row.settings = series;
    row.cells.putAll(cells);
    row.algbw = algbw;
    row.busbw = LogFigure.parse(cells.getOrDefault("busbw", ""), "busbw", line);
    row.rankMeanNanos = row.nanos.value();
    row.minNanos = nanos(cells.get("i_min"), line);
    row.p99Nanos = nanos(cells.get("i_p99"), line);
    row.maxNanos = nanos(cells.get("i_max"), line);
    readCheck(row);
    String algorithm = cells.getOrDefault("algo", "N/A");
    if (!algorithm.equals("N/A")) {
      row.notes.add("algorithm " + algorithm + ", protocol " + cells.getOrDefault("proto", "N/A"));
    }
    return Optional.of(row);
  }

  private static @Nullable Double nanos(@Nullable String micros, int line) {
    return micros == null ? null : LogFigure.parse(micros, "a time", line).value() * 1e3;
  }

  private static void readCheck(LogRow row) {
    String wrong = row.cells.getOrDefault(WRONG, "N/A");
    String error = row.cells.getOrDefault(ERROR, "N/A");
    if (!wrong.equals("N/A")) {
      if (LogFigure.parse(wrong, WRONG, row.line).value() > 0) {
        row.markWrong(wrong + " wrong elements");
      } else {
        row.check = Check.OK;
      }
    } else if (error.matches(".*\\*|-?nan|inf")) {
      row.markWrong("largest error " + error.replace("*", ""));
    } else if (!error.equals("N/A") && LogFigure.parse(error, ERROR, row.line).value() == 0) {
      row.check = Check.OK;
    }
  }

  /** Records a failure if the summary counts wrong elements that no row shows. */
  static void recordUnattributedErrors(LogTable table, int line, String summary) {
    if (table.failed && table.rows.stream().noneMatch(row -> row.check == Check.WRONG)) {
      table.recordFailure(line, new LaunchFailure(summary, null));
    }
  }

  /**
   * Applies the count under the table. Older releases print each row's largest error, and only this
   * count says whether that was more than rounding.
   */
  static void conclude(LogTable table, boolean failed) {
    table.failed = failed;
    boolean marked = table.rows.stream().anyMatch(row -> row.check == Check.WRONG);
    for (LogRow row : table.rows) {
      String error = row.cells.getOrDefault(ERROR, "N/A");
      if (row.check == Check.OFF && !error.equals("N/A")) {
        if (failed && !marked) {
          row.markWrong("largest error " + error + ", in a test that failed");
        } else {
          row.check = Check.OK;
        }
      }
    }
  }
}
