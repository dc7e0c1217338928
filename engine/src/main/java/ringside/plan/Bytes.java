package ringside.plan;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;

/** Reads and writes byte counts. {@code K M G} are binary, as in nccl-tests. */
public final class Bytes {
  public static final long KIB = 1L << 10;
  public static final long MIB = 1L << 20;
  public static final long GIB = 1L << 30;

  /** Far above any device's memory, and low enough that sums of sizes cannot overflow. */
  public static final long LARGEST = 1L << 44;

  private static final Pattern TEXT = Pattern.compile("(-?\\d{1,20}(?:\\.\\d{1,20})?) *([a-z]*)");
  private static final List<String> BINARY_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");
  private static final Map<String, Long> UNITS =
      Map.ofEntries(
          Map.entry("", 1L),
          Map.entry("b", 1L),
          Map.entry("k", KIB),
          Map.entry("m", MIB),
          Map.entry("g", GIB),
          Map.entry("kib", KIB),
          Map.entry("mib", MIB),
          Map.entry("gib", GIB),
          Map.entry("kb", 1_000L),
          Map.entry("mb", 1_000_000L),
          Map.entry("gb", 1_000_000_000L));

  private Bytes() {}

  public static long parse(String text) {
    Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
    Long unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
    if (unit == null) {
      throw new BadInput(
          "'" + text + "' is not a size; write a number and one of B KiB MiB GiB K M G KB MB GB");
    }
    BigDecimal bytes = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
    if (bytes.compareTo(BigDecimal.ONE) < 0 || bytes.compareTo(BigDecimal.valueOf(LARGEST)) > 0) {
      throw new BadInput("a size must lie between 1 B and " + text(LARGEST) + ", not " + text);
    }
    if (unit == 1 && bytes.stripTrailingZeros().scale() > 0) {
      throw new BadInput(
          "a size is a whole number of bytes, not " + text + "; is its unit missing?");
    }
    return bytes.longValue();
  }

  /** For people: {@code 64 MiB}, or four digits where the size is not round. */
  public static String text(long bytes) {
    int power = Math.min(BINARY_UNITS.size() - 1, (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
    BigDecimal amount =
        BigDecimal.valueOf(bytes)
            .divide(BigDecimal.valueOf(1L << (10 * power)), new MathContext(4));
    return amount.stripTrailingZeros().toPlainString() + " " + BINARY_UNITS.get(power);
  }
}
