package ringside.reports.analysis.compare;

import java.util.List;

/** A mean square of an analysis of variance. With no freedom it says nothing. */
record MeanSquare(double meanSquare, double freedom) {
  /** Neighbouring sizes share much of their noise, so they add at most this multiple of freedom. */
  private static final double MOST_BORROWED = 2;

  static MeanSquare of(double sumOfSquares, double freedom) {
    return freedom > 0 ? new MeanSquare(sumOfSquares / freedom, freedom) : new MeanSquare(0, 0);
  }

  boolean isKnown() {
    return freedom > 0;
  }

  /** Drawn towards its neighbours', as a few launches can agree by luck at one size of many. */
  MeanSquare steadiedBy(List<MeanSquare> neighbours) {
    double theirs = neighbours.stream().mapToDouble(MeanSquare::freedom).sum();
    if (!isKnown() || theirs == 0) {
      return this;
    }
    double pooled =
        neighbours.stream().mapToDouble(one -> one.meanSquare * one.freedom).sum() / theirs;
    double borrowed = Math.min(MOST_BORROWED * freedom, theirs / 2);
    return of(meanSquare * freedom + pooled * borrowed, freedom + borrowed);
  }
}
