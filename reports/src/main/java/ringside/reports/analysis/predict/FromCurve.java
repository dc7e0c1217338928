package ringside.reports.analysis.predict;

import java.util.List;
import java.util.Optional;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.fit.Observation;
import ringside.reports.analysis.fit.Piece;
import ringside.reports.analysis.predict.Prediction.Basis;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.run.Median;

/** Reads a time off a curve: from its medians where they reach, and from its fit beyond them. */
record FromCurve(Curve curve, long bytes) {

  /** Empty beyond the sizes of a curve that has no fit. */
  Optional<Prediction> prediction() {
    List<Result> points = curve.sound();
    Result below =
        points.reversed().stream().filter(one -> one.sizeBytes() <= bytes).findFirst().orElse(null);
    Result above = points.stream().filter(one -> one.sizeBytes() >= bytes).findFirst().orElse(null);
    if (below == null || above == null) {
      return curve.fit().map(this::beyond);
    }
    return Optional.of(below.sizeBytes() == bytes ? measured(below) : between(below, above));
  }

  private Prediction measured(Result point) {
    Median median = point.times().orElseThrow().median();
    Basis basis = new Prediction.AtMeasuredSize(curve, point);
    return median.hasInterval()
        ? new Prediction(bytes, new Estimate(median.value(), median.low(), median.high()), basis)
        : widened(Estimate.exactly(median.value()), basis);
  }

  private Prediction between(Result below, Result above) {
    double early = below.medianNanos();
    double late = above.medianNanos();
    double nanos =
        new Observation(below.sizeBytes(), early)
            .towards(new Observation(above.sizeBytes(), late), bytes);
    boolean straight =
        curve
            .fit()
            .flatMap(fit -> fit.pieceAt(bytes))
            .filter(one -> !one.isInterpolation())
            .isPresent();
    // Elsewhere the curve may jump at any size between the two.
    return widened(
        straight
            ? Estimate.exactly(nanos)
            : new Estimate(nanos, Math.min(early, late), Math.max(early, late)),
        new Prediction.Interpolated(curve, below, above));
  }

  /** The outer piece is scaled to meet the outer median, so that no step parts the two. */
  private Prediction beyond(Fit fit) {
    List<Result> points = curve.plotted();
    boolean larger = bytes > points.getLast().sizeBytes();
    Result edge = larger ? points.getLast() : points.getFirst();
    Piece piece = larger ? fit.pieces().getLast() : fit.pieces().getFirst();
    double scale = edge.medianNanos() / piece.nanosAt(edge.sizeBytes());
    double nanos = scale * piece.nanosAt(bytes);
    Estimate alpha = piece.alphaNanos();
    Estimate beta = piece.betaNanosPerByte();
    double low = scale * (alpha.low() + beta.low() * bytes);
    double high = scale * (alpha.high() + beta.high() * bytes);
    if (!alpha.hasInterval()) {
      low = nanos / (1 + fit.leaveOneOut().worst());
      high = nanos * (1 + fit.leaveOneOut().worst());
    }
    // A larger size takes no less time.
    return widened(
        larger
            ? new Estimate(nanos, Math.max(low, edge.medianNanos()), high)
            : new Estimate(nanos, low, Math.min(high, edge.medianNanos())),
        new Prediction.Extrapolated(curve, piece, larger && !fit.betaHasSettled()));
  }

  /** By the scatter about the fit, or the medians' own if wider; no interval without either. */
  private Prediction widened(Estimate nanos, Basis basis) {
    double[] widths =
        curve.sound().stream()
            .map(point -> point.times().orElseThrow().median())
            .filter(Median::hasInterval)
            .mapToDouble(median -> Math.log1p(median.relativeHalfWidth()))
            .toArray();
    // Unlike Math.max, this one passes over NaN.
    double spread =
        Math.exp(
            StatUtils.max(
                new double[] {
                  StatUtils.percentile(widths, 50),
                  curve.fit().map(this::scatter).orElse(Double.NaN)
                }));
    return new Prediction(
        bytes, new Estimate(nanos.value(), nanos.low() / spread, nanos.high() * spread), basis);
  }

  /** Half a 95% prediction interval of log time, at the sizes that the pieces cover. */
  private double scatter(Fit fit) {
    double[] logs =
        curve.plotted().stream()
            .flatMap(point ->
                fit.pieceAt(point.sizeBytes()).stream()
                    .map(piece -> piece.nanosAt(point.sizeBytes()) / point.medianNanos()))
            .mapToDouble(Math::log)
            .toArray();
    int fitted = 2 * fit.pieces().size();
    int freedom = logs.length - fitted;
    return new TDistribution(null, freedom).inverseCumulativeProbability(0.975)
        * Math.sqrt(StatUtils.sumSq(logs) / freedom * (1 + (double) fitted / logs.length));
  }
}
