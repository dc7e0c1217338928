package ringside.reports.render.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.LaunchTimes;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.analysis.results.Times;
import ringside.reports.text.Figures;

/** Each point's time by percentile, which only the page's script draws. */
public record Distributions(Sweep sweep) implements ReportPart {

  public String json() {
    ObjectNode data = JsonNodeFactory.instance.objectNode();
    LaunchTimes.PERCENTS.forEach(data.putArray("percents")::add);
    ArrayNode curves = data.putArray("curves");
    for (Curve curve : sweep.curves()) {
      List<Result> sound = curve.sound();
      if (!sound.isEmpty()) {
        ArrayNode points = curves.addObject().put("label", curve.label()).putArray("points");
        sound.forEach(point -> describe(point, points.addObject()));
      }
    }
    return data.toString();
  }

  private static void describe(Result point, ObjectNode data) {
    List<LaunchTimes> shown = point.launches().stream().limit(Chart.COLOURS.size()).toList();
    Times times = point.times().orElseThrow();
    data.put("bytes", point.sizeBytes())
        .put(
            "summary",
            "%s from %s%s: min %s, median %s, p99 %s, max %s."
                .formatted(
                    Figures.count(times.samples(), "sample"),
                    Figures.count(point.launches().size(), "launch"),
                    shown.size() < point.launches().size() ? " (" + shown.size() + " drawn)" : "",
                    Figures.time(times.minNanos()),
                    Figures.time(point.medianNanos()),
                    Figures.time(times.p99Nanos()),
                    Figures.time(times.maxNanos())));
    ArrayNode launches = data.putArray("launches");
    for (LaunchTimes launch : shown) {
      ArrayNode nanos = launches.addObject().put("number", launch.launch()).putArray("nanos");
      launch.percentileNanos().forEach(time -> nanos.add(Math.round(time)));
    }
  }
}
