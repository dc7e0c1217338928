package ringside.reports.importers;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.plan.Groups;
import ringside.plan.Op;
import ringside.plan.Timing;
import ringside.plan.Words;

/**
 * A bandwidth test in which pairs of ranks stream windows of messages, rank r with rank r + pairs.
 * Its tool prints the sum over all pairs and directions, and Ringside keeps one stream's share.
 */
record Streams(int pairs, boolean bothWays) {
  /** Names the table after the test, and gives it the op and the groups that do the same. */
  void describe(LogTable table, String test) {
    if (pairs < 1) {
      throw new BadLine(table.line, "this test claims no pair of ranks");
    }
    table.streams = this;
    table.test = test;
    table.op = bothWays ? Op.SENDRECV : Op.PT2PT;
    table.ranks = 2 * pairs;
    table.settings =
        table.settings.with(Words.TIMING, Timing.PIPELINED).with(Words.NON_BLOCKING, true);
    if (pairs > 1) {
      table.settings =
          table.settings.with(Words.GROUPS, new Groups(Groups.Partition.STRIDE, pairs));
    }
  }

  int count() {
    return bothWays ? 2 * pairs : pairs;
  }

  /**
   * From the printed sums, in 10^6 B/s and in messages a second. Empty where neither gives a time.
   */
  Optional<LogRow> row(int line, long size, LogFigure megabytes, Optional<LogFigure> messages) {
    LogFigure algbw = megabytes.times(1e-3 / count());
    Optional<LogFigure> counted =
        messages
            .filter(rate -> rate.value() > 0)
            .map(rate -> rate.times(1e-9 / count()).nanosFor(1));
    Optional<LogFigure> weighed =
        Optional.of(algbw)
            .filter(rate -> rate.value() > 0)
            .map(rate -> rate.nanosFor((double) size));
    if (counted.isPresent() && !algbw.isRateOf((double) size, counted.get())) {
      throw new BadLine(line, "the size and the message rate do not give this bandwidth");
    }
    return Stream.concat(weighed.stream(), counted.stream())
        .min(Comparator.comparingDouble(LogFigure::slack))
        .map(nanos -> {
          LogRow row = new LogRow(line, size, nanos);
          row.notes.add(note());
          return row;
        });
  }

  private String note() {
    return count() == 1
        ? ToolNames.STREAM
        : "time per message of one of %s streams at once; the log gives their sum"
            .formatted(count());
  }

  /**
   * What an experiment's name adds to the test's, so that nobody takes its figures for the sums.
   */
  String share() {
    return bothWays
        ? (pairs > 1 ? " per pair and direction" : " per direction")
        : pairs > 1 ? " per pair" : "";
  }
}
