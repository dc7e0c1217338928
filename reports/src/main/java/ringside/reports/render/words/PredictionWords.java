package ringside.reports.render.words;

import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.predict.Prediction;
import ringside.reports.analysis.results.Axes;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** Says what a prediction is, what it rests on, and what its interval covers. */
public final class PredictionWords {
  private PredictionWords() {}

  public static String sentence(Prediction prediction) {
    Estimate nanos = prediction.nanos();
    return Phrases.oneLine(
        "%s: %s%s, %s"
            .formatted(
                series(prediction),
                Figures.time(nanos.value()),
                nanos.hasInterval()
                    ? " (%s to %s)".formatted(Figures.time(nanos.low()), Figures.time(nanos.high()))
                    : "",
                basis(prediction.basis())));
  }

  public static String series(Prediction prediction) {
    return switch (prediction.basis()) {
      case Prediction.AtMeasuredSize it -> it.curve().name();
      case Prediction.Interpolated it -> it.curve().name();
      case Prediction.Extrapolated it -> it.curve().name();
      case Prediction.CostModel it ->
          "%s%s on %s ranks, as a %s"
              .formatted(
                  Axes.tag(it.profile().label()),
                  Names.of(it.op()),
                  it.ranks(),
                  Names.of(it.algorithm()));
    };
  }

  private static String basis(Prediction.Basis basis) {
    return switch (basis) {
      case Prediction.AtMeasuredSize it ->
          "the measured " + it.point().times().orElseThrow().statistic() + ".";
      case Prediction.Interpolated it ->
          "interpolated between the measurements at %s and %s."
              .formatted(Bytes.text(it.below().sizeBytes()), Bytes.text(it.above().sizeBytes()));
      case Prediction.Extrapolated it ->
          "an extrapolation from the fit of %s%s."
              .formatted(
                  Phrases.sizes(it.piece().fromBytes(), it.piece().toBytes()),
                  it.isUnsettled() ? ", whose beta has not settled" : "");
      case Prediction.CostModel it -> "an extrapolation from " + links(it);
    };
  }

  private static String links(Prediction.CostModel model) {
    Link worst = model.worst();
    return "%s (alpha %s, %s%s). The interval is the spread of that class, not the model's error.%s"
        .formatted(
            worst.verdict() == Link.Verdict.SLOW
                ? "the slow link from " + worst.name()
                : "links of the class '" + worst.linkClass().name() + "'",
            Figures.time(worst.expectedCost().alphaNanos()),
            Figures.bandwidth(worst.expectedCost().bandwidthGBps(), model.profile().unit()),
            model.rails() > 1 ? " on each of " + model.rails() + " rails" : "",
            model.lacksNetwork()
                ? " No link between hosts was measured, so this holds on one host only."
                : "");
  }
}
