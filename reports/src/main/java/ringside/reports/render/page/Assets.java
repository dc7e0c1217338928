package ringside.reports.render.page;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** The styles and scripts that a page holds: those that all pages share, and then its own. */
public final class Assets {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  private Assets() {}

  public static String styles(String... own) {
    return read(UPLOT + "dist/uPlot.min.css", "report.css") + read(own);
  }

  public static String scripts(String... own) {
    return "/* uPlot\n"
        + read(UPLOT + "LICENSE")
        + "*/\n"
        + read(UPLOT + "dist/uPlot.iife.min.js")
        + "const COLOURS = %s, MARKERS = %s;\n".formatted(json(Chart.COLOURS), json(Chart.MARKERS))
        + read("address.js", "controls.js", "axes.js", "plot.js", "charts.js", "tables.js")
        + read(own);
  }

  private static String json(List<String> texts) {
    return JsonNodeFactory.instance.pojoNode(texts).toString();
  }

  private static String read(String... resources) {
    StringBuilder text = new StringBuilder();
    for (String resource : resources) {
      try (InputStream in =
          Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
        text.append(new String(in.readAllBytes(), StandardCharsets.UTF_8)).append('\n');
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return text.toString();
  }
}
