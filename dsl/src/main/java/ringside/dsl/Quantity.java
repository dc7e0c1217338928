package ringside.dsl;

import java.math.BigDecimal;

/** A time, a rate or a percentage. Sizes need no type: they are plain numbers of bytes. */
record Quantity(BigDecimal amount, String unit) {
  /** The text that words parse: {@code 250 ms}, {@code 2%}. */
  @Override
  public String toString() {
    return amount.stripTrailingZeros().toPlainString()
        + (unit.equals(Units.PERCENT) ? "%" : " " + unit);
  }
}
