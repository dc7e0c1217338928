package ringside.reports.importers;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.reports.text.Phrases;

/** One file of another tool's output, read and checked. */
record ParsedLog(Path file, List<LogTable> tables, List<LoggedLaunch> launches) {
  /** {@code op} and {@code ranks} supply what the log leaves out. A fault names its line. */
  static ParsedLog of(Path file, List<LogTable> tables, @Nullable Op op, @Nullable Integer ranks) {
    List<LogTable> filled = tables.stream().filter(table -> !table.rows.isEmpty()).toList();
    if (filled.isEmpty() && tables.stream().allMatch(table -> table.getFailure() == null)) {
      throw new ParsedLog(file, tables, List.of()).noRows();
    }
    requireNoClash(
        "--op",
        op == null ? null : Names.of(op),
        filled,
        t -> t.op == null ? null : Names.of(t.op));
    filled.forEach(table -> LoggedLaunch.recount(table, op, ranks));
    requireNoClash(
        "--ranks", ranks, filled.stream().filter(t -> !t.hasOwnRanks()).toList(), t -> t.ranks);
    return new ParsedLog(
        file, tables, filled.stream().map(table -> LoggedLaunch.of(table, op, ranks)).toList());
  }

  BadInput noRows() {
    String reasons = warnings().map(Warning::message).collect(joining(" "));
    return new BadInput(
        Phrases.oneLine(
            file
                + " holds no results that Ringside can read. "
                + reasons
                + " Give the output of nccl-tests, rccl-tests, OSU, IMB or DeepSpeed's benchmark, with its headings."));
  }

  // An option that no table needs may only repeat what one says.
  private static <T> void requireNoClash(
      String option,
      @Nullable T given,
      List<LogTable> tables,
      Function<LogTable, @Nullable T> stated) {
    if (given != null
        && !tables.isEmpty()
        && tables.stream().map(stated).allMatch(value -> value != null && !value.equals(given))) {
      throw new BadLine(
          tables.getFirst().line,
          "the log says %s, and %s says %s"
              .formatted(stated.apply(tables.getFirst()), option, given),
          "Leave " + option + " out.");
    }
  }

  boolean isCut() {
    return tables.stream().anyMatch(table -> table.cutOff != null);
  }

  Stream<Warning> warnings() {
    Stream<Warning> cuts =
        tables.stream()
            .filter(table -> !table.hasReportedFailure())
            .flatMap(table -> Stream.ofNullable(table.cutOff))
            .map(cut ->
                new Warning(
                    Phrases.oneLine(
                        "The log is cut off at line " + cut.line() + ": " + cut.what() + "."),
                    "The rows before it are kept, and the run is partial."));
    return Stream.concat(tables.stream().flatMap(table -> table.warnings.stream()), cuts);
  }

  // A history is ordered by this, so it must not be the time of the import.
  Instant started() {
    return tables.stream()
        .map(table -> table.started)
        .filter(Objects::nonNull)
        .map(local -> local.atZone(ZoneId.systemDefault()).toInstant())
        .findFirst()
        .orElseGet(this::lastChanged);
  }

  private Instant lastChanged() {
    try {
      return Files.getLastModifiedTime(file).toInstant();
    } catch (IOException _) {
      return Instant.now();
    }
  }
}
