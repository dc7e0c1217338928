package ringside.dsl;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.plan.Bytes;
import ringside.plan.Names;

/** The Groovy category that gives numbers their units. Public for Groovy's sake alone. */
public final class Units {
  static final String PERCENT = "percent";

  static final List<String> SIZES =
      List.of("B", "KiB", "MiB", "GiB", "K", "M", "G", "KB", "MB", "GB");
  private static final List<String> OTHERS =
      List.of("ns", "us", "ms", "s", "min", "h", "GBps", "Gbps", PERCENT);
  static final List<String> ALL = Stream.concat(SIZES.stream(), OTHERS.stream()).toList();

  private Units() {}

  /** Groovy calls this for {@code 64.MiB}. */
  public static Object get(Number number, String unit) {
    return find(number, unit).orElseThrow(() -> unknown(unit));
  }

  static Optional<Object> find(Number number, String unit) {
    if (!Double.isFinite(number.doubleValue())) {
      return Optional.empty();
    }
    BigDecimal amount = new BigDecimal(number.toString());
    if (OTHERS.contains(unit)) {
      return Optional.of(new Quantity(amount, unit));
    }
    if (!isUnit(unit)) {
      return Optional.empty();
    }
    BigDecimal bytes = amount.multiply(BigDecimal.valueOf(Bytes.parse("1" + unit)));
    // 0.1.KiB may round down, but 1.5.B stays as it is, for sizes to refuse.
    boolean whole = bytes.stripTrailingZeros().scale() <= 0 || !unit.equalsIgnoreCase("B");
    boolean fits = bytes.toBigInteger().bitLength() < Long.SIZE;
    return Optional.of(whole && fits ? (Object) bytes.longValue() : bytes);
  }

  static boolean isUnit(String name) {
    // Whoever writes 5.m may well mean minutes.
    return OTHERS.contains(name)
        || (!name.equals("m") && SIZES.stream().anyMatch(name::equalsIgnoreCase));
  }

  // Names this short are all near one another, so the list says more than a guess would.
  private static BadValue unknown(String unit) {
    return unit.length() > 3
        ? new BadValue(unit, Names.unknown("unit", unit, ALL))
        : new BadValue(unit, "no unit named '" + unit + "'; choose from " + String.join(" ", ALL));
  }

  static Quantity times(Quantity quantity, Number factor) {
    return new Quantity(
        quantity.amount().multiply(new BigDecimal(factor.toString())), quantity.unit());
  }
}
