package ringside.plan;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ringside.fault.BadInput;

/** The unit in which people read bandwidths. CSV files always hold GB/s. */
public enum BandwidthUnit {
  GIGABYTES("GBps", "GB/s", 1),
  GIGABITS("Gbps", "Gbit/s", 8);

  private static final Pattern RATE = Pattern.compile("(\\d{1,20}(?:\\.\\d{1,20})?) *(GBps|Gbps)");

  private final String word;
  private final String label;
  private final int perGigabyte;

  BandwidthUnit(String word, String label, int perGigabyte) {
    this.word = word;
    this.label = label;
    this.perGigabyte = perGigabyte;
  }

  // The two names differ by letter case alone, so here case counts.
  static Word.Values<BandwidthUnit> words() {
    return new Word.Values<>(
        text -> {
          for (BandwidthUnit unit : values()) {
            if (unit.word.equals(text.strip())) {
              return unit;
            }
          }
          throw new BadInput("no unit named '" + text + "'; write GBps for bytes or Gbps for bits");
        },
        unit -> unit.word,
        List.of(GIGABYTES.word, GIGABITS.word));
  }

  /** Reads {@code 400 Gbps} or {@code 50 GBps} as GB/s. {@code owner} is named in the error. */
  public static double parseRate(String owner, String text) {
    Matcher rate = RATE.matcher(text.strip());
    if (!rate.matches()) {
      throw new BadInput(
          owner + " takes a rate with its unit, as in 180.GBps or 400.Gbps, not " + text);
    }
    return Double.parseDouble(rate.group(1)) / words().parse().apply(rate.group(2)).perGigabyte;
  }

  static Word.Values<Double> rates(String owner) {
    return new Word.Values<>(
        text -> {
          double rate = parseRate(owner, text);
          if (rate == 0) {
            throw new BadInput(owner + " must be above 0");
          }
          return rate;
        },
        rate -> BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString() + " GBps",
        List.of());
  }

  public String label() {
    return label;
  }

  public double fromGigabytesPerSecond(double rate) {
    return rate * perGigabyte;
  }
}
