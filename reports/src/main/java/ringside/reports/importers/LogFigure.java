package ringside.reports.importers;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * A number as a log prints it.
 *
 * @param slack how far the tool's own value may have been rounded
 */
record LogFigure(double value, double slack) {
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,20}(\\.\\d{1,20})?([eE][-+]?\\d{1,2})?");

  // No tool pads with zeros, so 024 is the end of a number that was torn apart.
  private static final Pattern WHOLE = Pattern.compile("0|[1-9]\\d{0,13}");

  /** A figure is coarse if rounding may have moved it by more than this share. */
  private static final double COARSEST = 0.005;

  static LogFigure parse(String text, String name, int line) {
    if (!NUMBER.matcher(text).matches()) {
      throw new BadLine(line, name + " is '" + text + "', not a plain number such as 1234.56");
    }
    BigDecimal number = new BigDecimal(text);
    return new LogFigure(number.doubleValue(), number.ulp().doubleValue() / 2);
  }

  static long whole(String text, String name, int line) {
    if (!WHOLE.matcher(text).matches()) {
      throw new BadLine(line, name + " is '" + text + "', not a plain whole number such as 1024");
    }
    return Long.parseLong(text);
  }

  LogFigure times(double factor) {
    return new LogFigure(value * factor, slack * factor);
  }

  /** The time that {@code bytes} take at this many 10^9 B/s, which must not be 0. */
  LogFigure nanosFor(double bytes) {
    return new LogFigure(bytes / value, bytes / (value - slack) - bytes / value);
  }

  boolean isCoarse() {
    return slack > COARSEST * value;
  }

  /**
   * This time, or the one that a printed bandwidth gives, where that bears it out with more digits.
   */
  LogFigure sharpenedBy(LogFigure rate, double bytes) {
    boolean helps =
        isCoarse()
            && rate.value > 0
            && rate.isRateOf(bytes, this)
            && rate.nanosFor(bytes).slack < slack;
    return helps ? rate.nanosFor(bytes) : this;
  }

  /** Whether this many 10^9 B/s can be {@code bytes} in {@code nanos}, before both were rounded. */
  boolean isRateOf(double bytes, LogFigure nanos) {
    double arithmetic = 1 + 1e-6;
    return (value - slack) * Math.max(0, nanos.value - nanos.slack) <= bytes * arithmetic
        && (value + slack) * (nanos.value + nanos.slack) >= bytes / arithmetic;
  }
}
