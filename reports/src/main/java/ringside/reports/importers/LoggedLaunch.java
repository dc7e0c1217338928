package ringside.reports.importers;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Groups;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.TrafficMatrix;
import ringside.plan.Words;
import ringside.reports.text.Figures;
import ringside.run.Measurement;

/**
 * A table in Ringside's terms, once its op and ranks are settled.
 *
 * @param members the group that printed it
 */
record LoggedLaunch(LogTable table, Op op, int ranks, List<Integer> members) {
  /** nccl-tests does not say how alltoallv divided its data, and by default that is not even. */
  private static final String UNKNOWN_TRAFFIC = TrafficMatrix.of("not-logged", List.of()).name();

  /** The arguments fill in what the table leaves out. Its printed bandwidths must bear them out. */
  static LoggedLaunch of(LogTable table, @Nullable Op givenOp, @Nullable Integer givenRanks) {
    Op op = table.op == null ? givenOp : table.op;
    Integer ranks =
        table.ranks != null ? table.ranks : op == Op.PT2PT ? Integer.valueOf(2) : givenRanks;
    List<Op> fitting = op == null && ranks != null ? fittingOps(table, ranks) : List.of();
    if (fitting.size() == 1) {
      op = fitting.getFirst();
      table.warn(
          table.line,
          "the log names no op, and its rows fit only " + Names.of(op),
          "If it is another, give it with --op.");
    }
    if (op == null) {
      throw new BadLine(
          table.line,
          "the log does not name this table's op",
          "Give it with --op" + suggestion(fitting, ranks));
    }
    if (ranks == null) {
      throw new BadLine(
          table.line,
          "the log does not say how many ranks ran " + Names.of(op),
          "Give their number with --ranks.");
    }
    LogTable.requireValidRankCount(ranks, table.line);
    ImportBudget.charge(ImportBudget.Resource.MEMBERS, (long) ranks * table.rows.size());
    LoggedLaunch launch =
        new LoggedLaunch(table, op, ranks, members(table, op == Op.PT2PT ? 2 : ranks));
    table.rows.forEach(launch::requireFit);
    return launch;
  }

  /** An incomplete list of ranks gives way to {@code --ranks}, and no longer tells the hosts. */
  static void recount(LogTable table, @Nullable Op givenOp, @Nullable Integer givenRanks) {
    if (table.ranks == null || table.listed.isEmpty()) {
      return;
    }
    table.ranksAreElided |= table.listed.size() < table.ranks;
    if (table.ranksAreCounted && givenRanks != null && givenRanks > table.ranks) {
      Op op = table.op == null ? givenOp : table.op;
      // Without MPI, the output of rank 0's host looks like that of a job on this host alone.
      boolean mayBeOneHostOfJob =
          table.supportsLaunchWithoutMpi
              && table.listed.values().stream().map(LogTable.ListedRank::host).distinct().count()
                  == 1;
      if (table.ranksAreElided
          || (op != null
              && (mayBeOneHostOfJob || !fittingOps(table, table.ranks).contains(op))
              && fittingOps(table, givenRanks).contains(op))) {
        table.ranks = givenRanks;
        table.ranksAreElided = true;
      }
    }
    if (table.ranksAreElided) {
      table.warn(
          table.line,
          "the list of ranks is shortened or from only some processes, and %s ranks are assumed"
              .formatted(table.ranks),
          table.ranks.equals(givenRanks) || !table.ranksAreCounted
              ? "Import the text output of all processes as one file to keep each rank's host."
              : "If there were more, give their number with --ranks.");
      if (table.listed.size() < table.ranks && groups(table).size() < 2) {
        table.listed.clear();
      }
    }
  }

  /** Whether the list has no gap, and the bus bandwidths rule out one more rank. */
  static boolean provesAllRanksListed(LogTable table) {
    int count = table.listed.size();
    return table.op != null
        && table.ranks != null
        && table.ranks == count
        && fittingOps(table, count).contains(table.op)
        && !fittingOps(table, count + 1).contains(table.op);
  }

  private static List<Op> fittingOps(LogTable table, int ranks) {
    List<Integer> members = members(table, Math.clamp(ranks, 1, LogTable.MAX_RANKS));
    return Stream.of(Op.values())
        .filter(op -> op != Op.PT2PT && !op.has(Op.Trait.NO_DATA) && !op.has(Op.Trait.UNEVEN))
        .filter(
            op -> table.rows.stream().allMatch(new LoggedLaunch(table, op, ranks, members)::fits))
        .toList();
  }

  private static String suggestion(List<Op> fitting, @Nullable Integer ranks) {
    if (ranks == null) {
      return ", and the number of ranks with --ranks.";
    }
    return fitting.isEmpty()
        ? "."
        : fitting.stream().map(Names::of).collect(joining(", ", "; the rows fit ", "."));
  }

  private static List<Integer> groups(LogTable table) {
    return table.listed.values().stream().map(LogTable.ListedRank::group).distinct().toList();
  }

  private static List<Integer> members(LogTable table, int ranks) {
    if (table.streams != null) {
      return List.of(0, table.streams.pairs());
    }
    List<Integer> groups = groups(table);
    return groups.size() < 2
        ? IntStream.range(0, ranks).boxed().toList()
        : table.listed.entrySet().stream()
            .filter(one -> one.getValue().group() == groups.getFirst())
            .map(Map.Entry::getKey)
            .toList();
  }

  private long sizeBytes(LogRow row) {
    return table.sizeIsShare.test(op) ? row.size * op.blocks(members.size()) : row.size;
  }

  private boolean fits(LogRow row) {
    double size = (double) sizeBytes(row);
    double onBus = size * op.busFactor(members.size());
    // Early nccl-tests print busbw as the algbw of all_gather and reduce_scatter.
    boolean early = op.blocks(2) > 1 && row.algbw != null && row.algbw.equals(row.busbw);
    return size >= 0
        && (row.algbw == null || early || row.algbw.isRateOf(size, row.nanos))
        && (row.busbw == null || row.busbw.isRateOf(onBus, row.nanos))
        && !lacksReduction(row);
  }

  private boolean lacksReduction(LogRow row) {
    return row.cells.containsKey("algbw")
        && op.has(Op.Trait.REDUCES)
        && !row.settings.columns().containsKey(Words.REDUCTION.column());
  }

  private void requireFit(LogRow row) {
    if (lacksReduction(row)) {
      throw new BadLine(
          row.line,
          "this row's redop is none, so it is no " + Names.of(op),
          "Check --op" + suggestion(fittingOps(table, ranks), ranks));
    }
    if (!fits(row)) {
      double algbw = sizeBytes(row) / row.nanos.value();
      throw new BadLine(
          row.line,
          "this row does not fit %s on %s, for which its size and time give an algbw of %s and a busbw of %s GB/s"
              .formatted(
                  Names.of(op),
                  Figures.count(members.size(), "rank"),
                  Figures.number(algbw),
                  Figures.number(algbw * op.busFactor(members.size()))),
          table.op == null || table.ranks == null
              ? "Check --op and --ranks, or mend the line"
                  + suggestion(fittingOps(table, ranks), ranks)
              : table.ranksAreCounted
                  ? "If the log does not list every rank, give --ranks; else mend the line."
                  : "Mend the line, or remove it.");
    }
  }

  Settings shared() {
    Settings settings =
        Settings.NONE.with(Words.RANKS.column(), Integer.toString(ranks)).with(table.settings);
    if (op == Op.ALL_TO_ALL_V && !settings.columns().containsKey(Words.TRAFFIC.column())) {
      settings = settings.with(Words.TRAFFIC, UNKNOWN_TRAFFIC);
    }
    if (members.size() < ranks && !table.hasOwnRanks()) {
      int step = members.size() < 2 ? 1 : members.get(1) - members.get(0);
      settings =
          settings.with(
              Words.GROUPS,
              step == 1
                  ? new Groups(Groups.Partition.BLOCKS, members.size())
                  : new Groups(Groups.Partition.STRIDE, step));
    }
    return settings;
  }

  List<Measurement> measurements(List<LogRow> rows, int number, String experiment) {
    Settings shared = shared().with(Words.OP, op);
    List<Measurement> measurements = new ArrayList<>();
    Map<Settings, Settings> series = new HashMap<>();
    for (LogRow row : rows) {
      Settings settings = series.computeIfAbsent(row.settings, own -> applying(shared.with(own)));
      measurements.add(
          new Measurement(
              number,
              experiment,
              settings,
              sizeBytes(row),
              0,
              members,
              row.check,
              row.notes,
              0,
              new double[0],
              new int[0],
              List.of(),
              List.of(),
              row.logged(),
              null,
              List.of()));
    }
    return measurements;
  }

  private Settings applying(Settings all) {
    Settings settings = op.has(Op.Trait.REDUCES) ? all : all.without(Words.REDUCTION);
    return op.has(Op.Trait.ROOTED) ? settings : settings.without(Words.ROOT);
  }

  /** What two runs of the same series must share to count as repeats. */
  List<Object> circumstances() {
    return List.of(
        table.options,
        table.libraries,
        NcclEnvironment.removeLaunchSpecific(table.variables),
        table.listed.values().stream().map(LogTable.ListedRank::host).toList());
  }
}
