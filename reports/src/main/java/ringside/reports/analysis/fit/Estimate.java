package ringside.reports.analysis.fit;

/** A value that is never negative, with its interval. Both ends are NaN where it has none. */
public record Estimate(double value, double low, double high) {
  static Estimate around(double value, double reach) {
    return new Estimate(value, Math.max(0, value - reach), value + reach);
  }

  public static Estimate exactly(double value) {
    return new Estimate(value, value, value);
  }

  public boolean hasInterval() {
    return !Double.isNaN(low);
  }

  Estimate atMost(double limit) {
    return hasInterval()
        ? new Estimate(value, low, Math.min(high, limit))
        : new Estimate(value, 0, limit);
  }

  Estimate including(double other) {
    return new Estimate(value, Math.clamp(other, 0, low), Math.max(high, other));
  }
}
