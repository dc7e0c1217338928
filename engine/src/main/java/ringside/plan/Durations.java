package ringside.plan;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;

/** Reads and writes spans of time, such as {@code 250 ms}. */
public final class Durations {
  private record Unit(String name, long nanos) {}

  private static final List<Unit> LARGEST_FIRST =
      List.of(
          new Unit("h", 3_600_000_000_000L),
          new Unit("min", 60_000_000_000L),
          new Unit("s", 1_000_000_000L),
          new Unit("ms", 1_000_000L),
          new Unit("us", 1_000L),
          new Unit("ns", 1L));
  private static final Pattern TEXT =
      Pattern.compile("(-?\\d{1,20}(?:\\.\\d{1,20})?) *(h|min|s|ms|us|ns)");
  private static final Duration LONGEST = Duration.ofDays(7);

  private Durations() {}

  public static Duration parse(String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (!parts.matches()) {
      throw new BadInput(
          "'" + text + "' is not a time; write a number and one of ns us ms s min h, as in 5.min");
    }
    Unit unit =
        LARGEST_FIRST.stream().filter(u -> u.name.equals(parts.group(2))).findAny().orElseThrow();
    BigDecimal nanos = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit.nanos));
    if (nanos.compareTo(BigDecimal.ONE) < 0
        || nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
      throw new BadInput("a time must lie between 1 ns and a week, not " + text);
    }
    return Duration.ofNanos(nanos.longValue());
  }

  /** Exact, in the largest unit that divides the span. Stored runs spell hours as minutes. */
  public static String text(Duration span) {
    long nanos = span.toNanos();
    Unit unit =
        LARGEST_FIRST.stream().skip(1).filter(u -> nanos % u.nanos == 0).findFirst().orElseThrow();
    return nanos / unit.nanos + " " + unit.name;
  }
}
