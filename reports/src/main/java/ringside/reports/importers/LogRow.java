package ringside.reports.importers;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import ringside.plan.Settings;
import ringside.run.Check;
import ringside.run.Logged;

/** One timing in a log, in the tool's own terms. Its reader fills in what the log says. */
final class LogRow {
  final int line;
  final long size;
  final LogFigure nanos;
  final Map<String, String> cells = new LinkedHashMap<>();
  final List<String> notes = new ArrayList<>();
  Settings settings = Settings.NONE;
  Check check = Check.OFF;
  @Nullable Double rankMeanNanos;
  @Nullable Double minNanos;
  @Nullable Double p99Nanos;
  @Nullable Double maxNanos;

  /** The bandwidths that the log prints, as our algbw and busbw. They prove the reading right. */
  @Nullable LogFigure algbw;

  @Nullable LogFigure busbw;

  LogRow(int line, long size, LogFigure nanos) {
    ImportBudget.charge(ImportBudget.Resource.POINTS, 1);
    this.line = line;
    this.size = size;
    this.nanos = nanos;
  }

  void markWrong(String note) {
    check = Check.WRONG;
    notes.add(note);
  }

  Logged logged() {
    return new Logged(nanos.value(), rankMeanNanos, minNanos, p99Nanos, maxNanos, line, cells);
  }
}
