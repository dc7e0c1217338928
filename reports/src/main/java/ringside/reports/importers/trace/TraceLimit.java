package ringside.reports.importers.trace;

import java.util.Locale;
import ringside.fault.LimitExceeded;

/** The limits on what is kept in memory while traces are read. docs/traces.md lists them. */
enum TraceLimit {
  CALLS(1_000_000, "calls in all traces", "Profile fewer steps, or give fewer ranks."),
  STEPS(100_000, "ProfilerStep events in one trace", "Profile fewer steps."),
  TOTAL_STEPS(1_000_000, "steps in all traces", "Profile fewer steps, or give fewer ranks."),
  DESCRIPTION_BYTES(
      64 << 20, "bytes of distinct call names and arguments in one trace", "Profile fewer steps."),
  GROUP_MEMBERS(4_000_000, "members in all distinct process groups", "Give fewer ranks."),
  HEADER_TOKENS(2_000_000, "JSON tokens in distributedInfo", "Export the trace again."),
  ARGUMENT_TOKENS(200_000, "JSON tokens in one event's args", "Profile without record_shapes."),
  VALUE_CHARACTERS(16 << 20, "characters in one JSON value", "Export the trace again."),
  ARCHIVE_ENTRIES(100_000, "entries in one archive", "Archive only the traces."),
  ENTRY_HEADER_BYTES(256 << 10, "bytes of headers for one tar entry", "Create the archive again."),
  ENTRY_NAME_CHARACTERS(4_096, "characters in a tar entry's name", "Create the archive again."),
  SKIPPED_FILES(10_000, "files that are not traces", "Give only the traces.");

  private final int maximum;
  private final String unit;
  private final String fix;

  TraceLimit(int maximum, String unit, String fix) {
    this.maximum = maximum;
    this.unit = unit;
    this.fix = fix;
  }

  int getMaximum() {
    return maximum;
  }

  void checkCount(long count, String file) {
    if (count > maximum) {
      throw new LimitExceeded(formatMessage(file));
    }
  }

  String formatMessage(String file) {
    return String.format(
        Locale.ROOT, "%s exceeds the limit of %,d %s. %s", file, maximum, unit, fix);
  }
}
