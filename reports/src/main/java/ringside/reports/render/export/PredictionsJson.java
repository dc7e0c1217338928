package ringside.reports.render.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;
import ringside.reports.analysis.predict.Prediction;
import ringside.reports.render.words.PredictionWords;

/** What {@code predict --json} prints. */
public final class PredictionsJson {
  private PredictionsJson() {}

  public static String of(List<Prediction> predictions) {
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    for (Prediction one : predictions) {
      list.addObject()
          .put("series", PredictionWords.series(one))
          .put("size_bytes", one.sizeBytes())
          .put("time_us", micros(one.nanos().value()))
          .put("low_us", micros(one.nanos().low()))
          .put("high_us", micros(one.nanos().high()))
          .put("extrapolated", one.extrapolated());
    }
    return list.toPrettyString();
  }

  /** With the digits of results.csv, so that a measured size reads the same in both. */
  private static @Nullable Double micros(double nanos) {
    return Double.isFinite(nanos) ? Double.valueOf(Sheet.sixDigits(nanos / 1000)) : null;
  }
}
