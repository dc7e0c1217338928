package ringside.reports.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import ringside.plan.BandwidthUnit;

/** Writes numbers for people: three digits, a fitting unit, and a point in every locale. */
public final class Figures {
  /** Stands for a figure that does not exist. */
  public static final String NONE = "-";

  private static final List<String> TIME_UNITS = List.of("ns", "µs", "ms", "s");
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Figures() {}

  /** Such as {@code 280 ns} or {@code 1.20 ms}. */
  public static String time(double nanos) {
    if (!Double.isFinite(nanos)) {
      return NONE;
    }
    int unit = 0;
    double amount = nanos;
    while (amount >= 999.5 && unit < TIME_UNITS.size() - 1) {
      amount /= 1000;
      unit++;
    }
    return number(amount) + " " + TIME_UNITS.get(unit);
  }

  /** Such as {@code 12.5 GB/s} or {@code 100 Gbit/s}. */
  public static String bandwidth(double gigabytesPerSecond, BandwidthUnit unit) {
    return Double.isFinite(gigabytesPerSecond)
        ? number(unit.fromGigabytesPerSecond(gigabytesPerSecond)) + " " + unit.label()
        : NONE;
  }

  /** A share of one, such as {@code 1.2%} or {@code 35%}. */
  public static String percent(double share) {
    if (!Double.isFinite(share)) {
      return NONE;
    }
    long tenths = (long) Math.rint(share * 1000);
    return (Math.abs(tenths) < 100 ? tenths / 10.0 + "" : Math.round(share * 100) + "") + "%";
  }

  /** Three significant digits, with the zeros that they end in. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return NONE;
    }
    if (value == 0) {
      return "0";
    }
    BigDecimal rounded = BigDecimal.valueOf(value).round(THREE_DIGITS);
    return rounded.setScale(rounded.scale() + 3 - rounded.precision()).toPlainString();
  }

  /** Such as {@code 1 rank} or {@code 2 launches}. */
  public static String count(long amount, String noun) {
    return amount + " " + noun + (amount == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
  }
}
