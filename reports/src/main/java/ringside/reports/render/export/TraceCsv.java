package ringside.reports.render.export;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import ringside.reports.analysis.trace.CallSummary;
import ringside.reports.analysis.trace.RankLateness;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.text.Phrases;

/** {@code collectives.csv} and {@code ranks.csv}. What the traces do not tell is an empty cell. */
public final class TraceCsv {
  private TraceCsv() {}

  public static String collectives(List<CallSummary> rows) {
    return "op,dtype,size_bytes,group_size,calls,transfer_us,wait_us,busbw_GBps\n"
        + rows.stream()
            .map(row ->
                line(
                    row.shape().name(),
                    row.shape().dtypeName(),
                    whole(row.shape().bytes()),
                    whole(row.shape().groupSize()),
                    whole(row.calls()),
                    Sheet.sixDigits(row.transferMicros()),
                    Sheet.sixDigits(row.waitMicros()),
                    Sheet.sixDigits(row.busbwGBps())))
            .collect(joining());
  }

  public static String ranks(List<RankLateness> rows) {
    return "rank,host,caused_wait_us,verdict\n"
        + rows.stream()
            .map(row ->
                line(
                    whole(row.rank()),
                    row.host(),
                    Sheet.sixDigits(row.causedMicros()),
                    row.isLate() ? "late" : "ok"))
            .collect(joining());
  }

  private static String whole(long value) {
    return value == CallShape.UNKNOWN ? "" : Long.toString(value);
  }

  private static String line(String... cells) {
    return Stream.of(cells)
        .map(Phrases::printable)
        .map(Sheet::quoted)
        .collect(joining(",", "", "\n"));
  }
}
