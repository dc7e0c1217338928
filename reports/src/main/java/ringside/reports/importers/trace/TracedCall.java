package ringside.reports.importers.trace;

/**
 * One rank's part in a call. Times are microseconds on that rank's clock.
 *
 * @param sequence its number in its group, or {@link CallShape#UNKNOWN}
 * @param step the step that issued it, or {@link #NO_STEP}
 * @param micros NaN where the trace holds no kernel for it
 */
public record TracedCall(
    int rank,
    CallShape shape,
    ProcessGroup group,
    long sequence,
    long step,
    double start,
    double micros) {
  public static final long NO_STEP = -1;

  public boolean isTimed() {
    return !Double.isNaN(micros);
  }

  public double end() {
    return start + micros;
  }
}
