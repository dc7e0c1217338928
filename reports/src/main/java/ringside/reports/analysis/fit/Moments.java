package ringside.reports.analysis.fit;

import java.util.List;

/**
 * The sums that decide a line by relative error. With u = 1 / time and v = size / time, an
 * observation's relative error is alpha u + beta v - 1. Commons Math's regressions neither keep
 * both coefficients from being negative nor add up by ranges, as the search for pieces needs.
 */
record Moments(int count, double u, double v, double uu, double uv, double vv) {
  static final Moments NONE = new Moments(0, 0, 0, 0, 0, 0);

  /** Below this, the sizes are too alike to tell alpha from beta in double precision. */
  private static final double SINGULAR = 1e-12;

  record Coefficients(double alpha, double beta, double squaredError) {
    double errorAt(Observation observation) {
      return Math.abs((alpha + beta * observation.bytes()) / observation.nanos() - 1);
    }
  }

  static Moments of(List<Observation> observations) {
    Moments total = NONE;
    for (Observation observation : observations) {
      double u = 1 / observation.nanos();
      double v = observation.bytes() * u;
      total = total.plus(new Moments(1, u, v, u * u, u * v, v * v));
    }
    return total;
  }

  Moments plus(Moments more) {
    return new Moments(
        count + more.count, u + more.u, v + more.v, uu + more.uu, uv + more.uv, vv + more.vv);
  }

  /** The best line whose alpha and beta are not negative. */
  Coefficients line() {
    double alpha = (u * vv - v * uv) / determinant();
    double beta = (v * uu - u * uv) / determinant();
    if (alpha >= 0 && beta >= 0) {
      return line(alpha, beta);
    }
    Coefficients flat = line(u / uu, 0);
    Coefficients throughZero = line(0, v / vv);
    return flat.squaredError <= throughZero.squaredError ? flat : throughZero;
  }

  private Coefficients line(double alpha, double beta) {
    return new Coefficients(alpha, beta, Math.max(0, count - alpha * u - beta * v));
  }

  /** Alpha's standard error, per unit of an observation's relative standard deviation. */
  double alphaSensitivity() {
    return Math.sqrt(vv / determinant());
  }

  double betaSensitivity() {
    return Math.sqrt(uu / determinant());
  }

  private double determinant() {
    double determinant = uu * vv - uv * uv;
    return determinant > SINGULAR * uu * vv ? determinant : Double.NaN;
  }
}
