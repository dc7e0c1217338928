package ringside.reports.importers;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Timing;
import ringside.plan.Words;
import ringside.run.LaunchFailure;

/** Reads the text that nccl-tests and rccl-tests print, one test after another. */
final class NcclText {
  /** Each line that {@link #readPreamble} parses contains one of these. */
  private static final List<String> PREAMBLE_KEYWORDS =
      List.of(
          "-tests",
          "starting",
          "nThread",
          "Blocking",
          "Rank",
          "Reducing",
          "-place",
          "count",
          "(elements)");

  private static final Pattern RELEASE =
      Pattern.compile("^#?\\s*([nr]ccl-tests) version (\\S+)(?:.*library=(\\d{1,7}))?");
  private static final Pattern PROGRAM = Pattern.compile("Collective test starting: (\\S+)");
  private static final Pattern OPTIONS = Pattern.compile("\\bnThread:? \\d+ nGpus.*");
  private static final Pattern GPUS_OF_A_PROCESS =
      Pattern.compile("nThread:? (\\d{1,3}) nGpus:? (\\d{1,3})\\b");
  private static final Pattern ELISION =
      Pattern.compile("^[#\\s<(]*+(?:\\.\\.|\\u2026|\\u22EE|snip)");
  private static final Pattern RANGE =
      Pattern.compile("maxBytes:? (\\d{1,18}) step: (\\d{1,18})\\((factor|bytes)");
  private static final Pattern RANK =
      Pattern.compile(
          "^#?\\s*Rank +(\\d{1,6})(?: Group +(\\d{1,6}))?(?: Pid +(\\d{1,10}))? on +(\\S+) device +(?:(\\d{1,6}) +\\[([^]]*)] *(.*))?.*");
  private static final Pattern LIBRARY =
      Pattern.compile("([NR]CCL) version (?:: )?(\\d+\\.\\d+\\.\\d+)");
  private static final Pattern HEADING =
      Pattern.compile(
          "\\bsize\\s+(?:\\S++\\s++){0,4}?count\\s+(?:\\S++\\s++){0,4}?type\\s.*(?:time|algbw)");
  private static final Pattern RANK_WITHIN_LINE = Pattern.compile("(?<=.)# +Rank +\\d+ Group ");
  private static final Pattern COMMUNICATOR_SIZE = Pattern.compile(" nranks (\\d{1,9}) cudaDev ");

  /** Releases from 2.22 on, which can run without MPI. */
  private static final Pattern RELEASE_WITHOUT_MPI =
      Pattern.compile("(?:2\\.(?:2[2-9]|[3-9]\\d|\\d{3})|[3-9]\\.\\d+)\\b.*");

  private static final Pattern PIECE = Pattern.compile("^\\d\\S* +\\d\\S* +\\d");
  private static final Pattern FOOTER = Pattern.compile("Out of bounds values *: (\\d+).*");
  private static final Pattern LOW_BANDWIDTH = Pattern.compile("Avg bus bandwidth *: \\S+ +FAILED");
  private static final Pattern REDUCED_MAX_BYTES =
      Pattern.compile("Reducing maxBytes to (\\d{1,18})");

  private final List<LogTable> tables = new ArrayList<>();
  private final NcclMessages messages;

  /** Processes that have called themselves rank 0, and have not ended. */
  private int firstRanks;

  /** Whether the latest of them began before another had ended. */
  private boolean overlapped;

  /** Whether the previous test's summary says FAILED. */
  private boolean summaryFailed;

  /** The previous test, if lines of its other processes may still follow. */
  private @Nullable LogTable incompleteTable;

  private Test test;

  /** What is known of the test being read. */
  private static final class Test {
    final LogTable table;
    final Set<Pattern> seen = new HashSet<>();
    final List<LogLine> rows = new ArrayList<>();
    final NcclFailures failures = new NcclFailures();

    /** The number of the first line of its preamble, or 0 before that line. */
    int firstLine;

    double reducedMaxBytes = Double.POSITIVE_INFINITY;
    String places = "";
    @Nullable String unknownProgram;
    @Nullable NcclLayout layout;

    Test(int line) {
      table = NcclTests.table(line);
    }
  }

  private NcclText(List<LogLine> lines) {
    messages = new NcclMessages(lines);
    test = new Test(lines.getFirst().number());
  }

  /** The hosts in the lists of ranks, whether or not the tables after them can be read. */
  static List<String> findHosts(List<LogLine> lines) {
    return lines.stream()
        .filter(line -> line.text().length() <= Tool.LONGEST_LINE)
        .map(line -> RANK.matcher(line.text()))
        .filter(Matcher::matches)
        .map(rank -> rank.group(4))
        .distinct()
        .toList();
  }

  static boolean begins(LogLine line) {
    return isPreamble(line) || NcclFailures.isFailureLine(line);
  }

  private static boolean isPreamble(LogLine line) {
    return line.containsAny(PREAMBLE_KEYWORDS)
        && (line.has(RELEASE)
            || line.has(PROGRAM)
            || line.has(OPTIONS)
            || line.has(RANK)
            || line.has(HEADING)
            || line.text().contains("-place "));
  }

  static List<LogTable> read(List<LogLine> lines) {
    NcclText text = new NcclText(lines);
    lines.forEach(text::splitAndReadLine);
    text.finish(lines.getLast(), Optional.empty());
    return text.tables;
  }

  private void splitAndReadLine(LogLine line) {
    int start =
        line.text().contains("Rank")
            ? line.find(RANK_WITHIN_LINE).map(MatchResult::start).orElse(0)
            : 0;
    if (start > 0) {
      readLine(line.withText(line.text().substring(0, start).strip()));
    }
    readLine(line.withText(line.text().substring(start)));
  }

  private void readMessage(LogLine line) {
    boolean isLate =
        test.firstLine == 0
            && !tables.isEmpty()
            && NcclMessages.isFromListedProcess(line, tables.getLast());
    NcclEnvironment.readMessage(line, isLate ? tables.getLast() : test.table);
    line.find(COMMUNICATOR_SIZE)
        .filter(_ -> test.table.supportsLaunchWithoutMpi)
        .filter(_ -> NcclMessages.isFromListedProcess(line, test.table))
        .ifPresent(
            found -> test.table.raiseRankCount(Long.parseLong(found.group(1)), line.number()));
  }

  private void readLine(LogLine whole) {
    if (NcclMessages.isIn(whole)) {
      readMessage(whole);
    }
    whole
        .find(LIBRARY)
        .ifPresent(found -> {
          NcclTests.noteVendor(test.table, found.group(1));
          test.table.libraries.put(found.group(1), found.group(2));
        });
    LogLine remainder = test.failures.extractFailure(whole, messages);
    if (summaryFailed && test.firstLine == 0) {
      test.failures.discardStackFrames();
    }
    LogLine line = messages.strip(remainder);
    Optional<MatchResult> footer = line.find(FOOTER);
    if (footer.isPresent()) {
      readFooter(line, footer.get());
    } else if (line.has(LOW_BANDWIDTH)) {
      summaryFailed = true;
      LogTable table = test.firstLine == 0 && !tables.isEmpty() ? tables.getLast() : test.table;
      table.recordFailure(
          line.number(), new LaunchFailure(line.find(LOW_BANDWIDTH).orElseThrow().group(), null));
    } else if (incompleteTable != null && isLateRank(line, incompleteTable)) {
      addRank(incompleteTable, line.find(RANK).orElseThrow(), line);
    } else if (readPreamble(line)) {
      test.firstLine = test.firstLine == 0 ? line.number() : test.firstLine;
    } else {
      // A row can also follow a message that lost its line end.
      readRow(line.text().isEmpty() && remainder.has(getRowStart()) ? remainder : line);
    }
  }

  private void readFooter(LogLine line, MatchResult footer) {
    summaryFailed = !footer.group(1).equals("0");
    // This test ran to its end, so a failure line above its preamble is from another test.
    NcclFailures earlierFailures = test.failures.splitBefore(test.firstLine);
    if (!earlierFailures.isEmpty()) {
      tables.add(NcclTests.table(test.table.line));
      earlierFailures.storeCause(tables.getLast());
    }
    if (summaryFailed) {
      test.failures.discardStackFrames();
    }
    finish(line, Optional.of(summaryFailed));
    NcclTests.recordUnattributedErrors(tables.getLast(), line.number(), footer.group());
    firstRanks = Math.max(0, firstRanks - 1);
  }

  /** Returns whether the line is one of those above the rows. */
  private boolean readPreamble(LogLine line) {
    test.table.ranksAreElided |=
        test.layout == null && !test.table.listed.isEmpty() && line.has(ELISION);
    if (!line.containsAny(PREAMBLE_KEYWORDS)) {
      return false;
    }
    if (line.text().startsWith("rccl-tests")) {
      NcclTests.noteVendor(test.table, "rccl");
    } else if (line.text().contains("Blocking Enabled")) {
      test.table.settings = test.table.settings.with(Words.TIMING, Timing.ISOLATED);
    } else if (line.text().contains("-place")) {
      if (test.layout != null) {
        finish(line, Optional.empty());
      }
      test.places = line.text();
    }
    once(RELEASE, line)
        .ifPresent(found -> {
          NcclTests.noteVendor(test.table, found.group(1));
          test.table.libraries.put(found.group(1), found.group(2));
          test.table.supportsLaunchWithoutMpi =
              RELEASE_WITHOUT_MPI.matcher(found.group(2)).matches();
          if (found.group(3) != null) {
            NcclTests.noteLibrary(test.table, Integer.parseInt(found.group(3)));
          }
        });
    once(PROGRAM, line)
        .filter(found -> !NcclTests.nameOp(test.table, found.group(1)))
        .ifPresent(found -> test.unknownProgram = found.group(1));
    once(OPTIONS, line).ifPresent(found -> test.table.options = found.group());
    line.find(REDUCED_MAX_BYTES)
        .ifPresent(found -> test.reducedMaxBytes = Double.parseDouble(found.group(1)));
    line.find(RANK).ifPresent(found -> readRank(found, line));
    once(HEADING, line)
        .ifPresent(_ -> {
          requireOneJob(overlapped && test.table.listed.isEmpty(), line.number());
          test.layout = NcclLayout.of(line, test.places);
        });
    if (line.text().contains("(elements)")
        && !(line.text().contains("(us)") && line.text().contains("(GB/s)"))) {
      throw new BadLine(
          line.number(), "the units are not us and GB/s", "Import the table as printed.");
    }
    return isPreamble(line);
  }

  /** A line that a test prints once. If it has been seen, or rows have, the next test has begun. */
  private Optional<MatchResult> once(Pattern pattern, LogLine line) {
    Optional<MatchResult> found = line.find(pattern);
    if (found.isPresent() && (test.seen.contains(pattern) || !test.rows.isEmpty())) {
      finish(line, Optional.empty());
    }
    found.ifPresent(_ -> test.seen.add(pattern));
    return found;
  }

  /** Whether {@code line} lists a rank that {@code previous} lacks, before the next test begins. */
  private boolean isLateRank(LogLine line, LogTable previous) {
    return test.seen.isEmpty()
        && !test.table.listed.containsKey(0)
        && line.find(RANK)
            .map(found -> Integer.parseInt(found.group(1)))
            .filter(rank -> !previous.listed.containsKey(rank))
            .isPresent();
  }

  private static LogTable.ListedRank parseRank(MatchResult found) {
    return new LogTable.ListedRank(
        found.group(2) == null ? 0 : Integer.parseInt(found.group(2)),
        found.group(3) == null ? 0 : Long.parseLong(found.group(3)),
        found.group(4),
        found.group(5) == null
            ? null
            : LogTable.ListedRank.createGpu(
                Integer.parseInt(found.group(5)), found.group(7), found.group(6)));
  }

  private void readRank(MatchResult found, LogLine line) {
    int rank = Integer.parseInt(found.group(1));
    LogTable.ListedRank listed = parseRank(found);
    // A test that follows a failed one prints its options first.
    requireOneJob(
        rank == 0
            && test.layout == null
            && test.seen.contains(OPTIONS)
            && !test.table.listed.getOrDefault(0, listed).equals(listed),
        line.number());
    if (test.table.listed.containsKey(rank)
        || (!test.rows.isEmpty() && !test.table.supportsLaunchWithoutMpi)) {
      finish(line, Optional.empty());
    }
    if (rank == 0) {
      firstRanks++;
      overlapped = firstRanks > 1;
    }
    addRank(test.table, found, line);
  }

  private void addRank(LogTable table, MatchResult found, LogLine line) {
    table.addRank(Integer.parseInt(found.group(1)), parseRank(found), line.number());
    table.ranksAreCounted = true;
    messages.knowHost(found.group(4));
    NcclTests.noteVendor(table, found.group().substring(found.end(4) - found.start()));
  }

  private Pattern getRowStart() {
    return test.layout == null ? NcclLayout.DEFAULT_ROW_START : test.layout.rowStart();
  }

  private void readRow(LogLine line) {
    Optional<MatchResult> start =
        line.find(getRowStart()).filter(_ -> !line.text().startsWith("#"));
    List<LogLine> rows = test.rows;
    if (test.layout == null) {
      if (start.isPresent()) {
        requireOneJob(overlapped, line.number());
        throw new BadLine(
            line.number(),
            "this row has no heading above it",
            "Import the table with its heading.");
      }
    } else if (start.isPresent()) {
      rows.add(line.withText(line.text().substring(start.get().start())));
    } else if (line.has(PIECE) && !rows.isEmpty() && !test.layout.isWhole(rows.getLast())) {
      test.table.rowLines.add(line.number());
      LogLine begun = rows.removeLast();
      rows.add(begun.withText(begun.text() + " " + line.text()));
    } else if (line.text().contains(".") && line.cells().size() > 3 && Body.looksLikeRow(line)) {
      rows.add(line);
    }
    ImportBudget.requireAvailable(ImportBudget.Resource.POINTS, rows.size());
  }

  /** {@code failed} is empty where the test's last lines are missing. */
  private void finish(LogLine end, Optional<Boolean> failed) {
    LogTable table = test.table;
    test.rows.forEach(row -> table.rowLines.add(row.number()));
    completeLastProcess(table);
    test.failures.storeCause(table);
    if (test.unknownProgram != null) {
      table.leaveOut(test.unknownProgram, List.of());
    } else if (test.layout != null) {
      parseRows(test.layout, failed.isEmpty());
      failed.ifPresent(verdict -> NcclTests.conclude(table, verdict));
    }
    if (failed.isEmpty()
        && table.cutOff == null
        && test.unknownProgram == null
        && (table.hasReportedFailure() || stopsShort(table))) {
      table.cutOff = new BadLine(end.number(), "the test ends before its largest size");
    }
    if (!table.rows.isEmpty() && table.listed.size() > 1 && failed.isEmpty()) {
      firstRanks = 0;
      overlapped = false;
    }
    tables.add(table);
    incompleteTable =
        table.supportsLaunchWithoutMpi && !LoggedLaunch.provesAllRanksListed(table) ? table : null;
    test = new Test(end.number() + (failed.isPresent() ? 1 : 0));
  }

  private void parseRows(NcclLayout layout, boolean mayBeCut) {
    Set<List<Object>> points = new HashSet<>();
    for (LogLine line : test.rows) {
      try {
        for (LogRow row : layout.rows(line, test.table)) {
          if (!points.add(List.of(row.size, row.settings)) && row.size > 0) {
            requireOneJob(firstRanks > 1, line.number());
          }
          test.table.rows.add(row);
        }
      } catch (BadLine fault) {
        requireOneJob(firstRanks > 1, line.number());
        // The output of a crash, such as a backtrace, can look like more rows.
        if (!mayBeCut || !(line.equals(test.rows.getLast()) || test.table.hasReportedFailure())) {
          throw fault;
        }
        test.table.cutOff = fault;
        return;
      }
    }
  }

  /** Each process has as many ranks as the options say, though a pasted list may show fewer. */
  private static void completeLastProcess(LogTable table) {
    int each =
        new LogLine(table.line, table.options)
            .find(GPUS_OF_A_PROCESS)
            .map(found -> Integer.parseInt(found.group(1)) * Integer.parseInt(found.group(2)))
            .orElse(0);
    LogTable.ListedRank last = table.ranks == null ? null : table.listed.get(table.ranks - 1);
    if (table.ranks != null
        && last != null
        && each > 0
        && each <= NcclTests.MOST_GPUS_OF_A_PROCESS) {
      int ranks = Math.ceilDiv(table.ranks, each) * each;
      int lastRank = table.ranks - 1;
      IntStream.range(ranks - each, ranks)
          .forEach(rank -> table.addRank(rank, last.withGpuOffset(rank - lastRank), table.line));
    }
  }

  private static void requireOneJob(boolean interleaved, int line) {
    if (interleaved) {
      throw new BadLine(
          line,
          "tables of several processes are interleaved, and each calls itself Rank 0. The test was built without MPI, so it measured no network",
          "Build it with MPI=1, and run it again.");
    }
  }

  private boolean stopsShort(LogTable table) {
    long lastSize = table.rows.isEmpty() ? 0 : table.rows.getLast().size;
    return new LogLine(table.line, table.options)
        .find(RANGE)
        .filter(range -> {
          double step = Double.parseDouble(range.group(2));
          double next = range.group(3).equals("factor") ? lastSize * step : lastSize + step;
          double maxBytes = Math.min(Double.parseDouble(range.group(1)), test.reducedMaxBytes);
          return table.rows.isEmpty() || next <= maxBytes;
        })
        .isPresent();
  }
}
