package ringside.reports.importers;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import ringside.fault.Warning;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.reports.text.Phrases;
import ringside.run.GpuInfo;
import ringside.run.LaunchFailure;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;

/**
 * One run of one test in a log, which becomes a launch for each cycle. Its reader fills in what the
 * log says.
 */
final class LogTable {
  static final int MAX_RANKS = 1 << 16;

  /** A rank as the log lists it. */
  record ListedRank(int group, long pid, String host, @Nullable GpuInfo gpu) {
    /** An unlisted rank of the same process, whose device index is {@code offset} higher. */
    ListedRank withGpuOffset(int offset) {
      return gpu == null || offset == 0
          ? this
          : new ListedRank(group, pid, host, createGpu(gpu.index() + offset, gpu.model(), ""));
    }

    /** Returns null if {@code model} is blank. */
    static @Nullable GpuInfo createGpu(int index, String model, String pci) {
      return model.isBlank()
          ? null
          : new GpuInfo(index, Phrases.oneLine(model), "", pci, 0, "", 0, 0, 0, List.of(), null);
    }
  }

  final int line;
  final List<LogRow> rows = new ArrayList<>();
  final Map<Integer, ListedRank> listed = new TreeMap<>();
  final Map<String, String> libraries = new LinkedHashMap<>();
  final Map<String, String> variables = new TreeMap<>();
  final List<Warning> warnings = new ArrayList<>();

  /** The lines that were read as its rows, or that a warning speaks of. */
  final Set<Integer> rowLines = new HashSet<>();

  private final Set<String> listedPids = new HashSet<>();

  String tool;

  /** The tool's name for the test, where the op alone does not tell what was measured. */
  String test = "";

  @Nullable Streams streams;

  Settings settings = Settings.NONE;
  @Nullable Op op;
  @Nullable Integer ranks;
  @Nullable LocalDateTime started;

  /** The tool's own options, which tell a repeat from another experiment. */
  String options = "";

  /** The ops whose size is one rank's block, where ours is the whole buffer. */
  Predicate<Op> sizeIsShare = _ -> false;

  /** Whether the tool's summary reports wrong data, whatever the rows say. */
  boolean failed;

  /** Whether {@code ranks} was counted from a list of them, which people shorten. */
  boolean ranksAreCounted;

  /** Whether that list is seen to be shortened. */
  boolean ranksAreElided;

  /** Whether the release can run without MPI, where each process lists only its own ranks. */
  boolean supportsLaunchWithoutMpi;

  /** Where and how the table ends before its time. */
  @Nullable BadLine cutOff;

  /** The failure that the tool itself reports. */
  private @Nullable LaunchFailure reportedFailure;

  LogTable(String tool, int line) {
    ImportBudget.charge(ImportBudget.Resource.TABLES, 1);
    this.tool = tool;
    this.line = line;
  }

  /** Lists {@code rank}, unless it is listed, and raises {@link #ranks} to include it. */
  void addRank(int rank, ListedRank listedRank, int rankLine) {
    raiseRankCount(rank + 1L, rankLine);
    if (listed.putIfAbsent(rank, listedRank) == null) {
      ImportBudget.charge(ImportBudget.Resource.LISTED_RANKS, 1);
      listedPids.add(Long.toString(listedRank.pid()));
    }
  }

  void raiseRankCount(long count, int countLine) {
    requireValidRankCount(count, countLine);
    ranks = Math.max((int) count, ranks == null ? 0 : ranks);
  }

  static void requireValidRankCount(long count, int countLine) {
    if (count < 1 || count > MAX_RANKS) {
      throw new BadLine(
          countLine,
          "this table claims %s ranks, outside the limit of 1 to %s".formatted(count, MAX_RANKS),
          "Check the log's rank count.");
    }
  }

  boolean listsPid(String pid) {
    return listedPids.contains(pid);
  }

  /** Of its experiment. */
  String name() {
    return test.isEmpty() ? tool : tool + " " + test + (streams == null ? "" : streams.share());
  }

  /** Whether the test decides how many ranks take part, whatever the job has. */
  boolean hasOwnRanks() {
    return op == Op.PT2PT || streams != null;
  }

  /** Records a failure that the tool reports at {@code failureLine}. Only the first one is kept. */
  void recordFailure(int failureLine, LaunchFailure failure) {
    if (reportedFailure == null) {
      String message = Phrases.oneLine(failure.message());
      reportedFailure = new LaunchFailure(message, failure.host());
      String location = failure.host() == null ? "" : " on " + Phrases.oneLine(failure.host());
      warn(
          failureLine,
          "the test failed%s: \"%s\"".formatted(location, message),
          "Its complete rows are kept.");
    }
  }

  boolean hasReportedFailure() {
    return reportedFailure != null;
  }

  /** The failure that the tool reports; else the truncation of its output; else null. */
  @Nullable LaunchFailure getFailure() {
    return reportedFailure != null || cutOff == null
        ? reportedFailure
        : new LaunchFailure(
            "the log stops at line %s, before the end of the test".formatted(cutOff.line()), null);
  }

  LaunchInfo createLaunchInfo(
      int number, String experiment, Settings launchSettings, @Nullable LaunchFailure failure) {
    Map<String, Integer> rankCounts = new HashMap<>();
    listed.values().forEach(one -> rankCounts.merge(one.host(), 1, Integer::sum));
    Map<String, Integer> seenCounts = new HashMap<>();
    List<RankInfo> rankInfos = new ArrayList<>();
    listed.forEach((rank, one) ->
        rankInfos.add(
            new RankInfo(
                rank,
                seenCounts.merge(one.host(), 1, Integer::sum) - 1,
                rankCounts.getOrDefault(one.host(), 1),
                one.host(),
                one.pid(),
                "",
                "",
                List.of(),
                null,
                null,
                one.gpu())));
    List<LaunchInfo.Library> libraryInfos =
        libraries.entrySet().stream()
            .map(library -> new LaunchInfo.Library(library.getKey(), library.getValue(), ""))
            .toList();
    return new LaunchInfo(
        number,
        experiment,
        launchSettings,
        List.of(),
        libraryInfos,
        List.of(),
        rankInfos,
        variables,
        failure);
  }

  void warnOfNoRate(int at) {
    warn(at, "a bandwidth of 0 gives no time", "The row is left out.");
  }

  void warn(int at, String what, String fix) {
    ImportBudget.charge(ImportBudget.Resource.WARNINGS, 1);
    warnings.add(new Warning("Line " + at + " of the log: " + what + ".", fix));
  }

  /** For a test that measures something for which Ringside has no op. */
  void leaveOut(String other, List<LogLine> lines) {
    lines.forEach(covered -> rowLines.add(covered.number()));
    rows.clear();
    cutOff = null;
    warn(line, "Ringside has no op like " + other + ", so it is left out", "Read it in the log.");
  }
}
