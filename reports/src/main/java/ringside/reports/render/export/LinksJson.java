package ringside.reports.render.export;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Names;
import ringside.reports.analysis.links.Cost;
import ringside.reports.analysis.links.Endpoint;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkClass;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.Mesh;

/** {@code links.json}: the profiles for a planner, in seconds and seconds per byte. */
public final class LinksJson {
  private static final int FORMAT = 1;

  private LinksJson() {}

  public static void write(List<LinkProfile> profiles, Writer out) throws IOException {
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    ArrayNode described = root.putArray("profiles");
    profiles.forEach(profile -> describe(profile, described.addObject()));
    new ObjectMapper().disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).writeValue(out, root);
    out.write('\n');
  }

  private static void describe(LinkProfile profile, ObjectNode json) {
    json.put("experiment", profile.experiment()).putPOJO("settings", profile.settings());
    ArrayNode ranks = json.putArray("ranks");
    for (Endpoint end : profile.ends()) {
      ranks.addObject().put("rank", end.rank()).put("host", end.host()).put("gpu", end.gpu());
    }
    ArrayNode classes = json.putArray("classes");
    for (LinkProfile.Tier tier : profile.classes()) {
      LinkClass its = tier.linkClass();
      put(its.cost(), classes.addObject().put("name", its.name()).put("links", tier.links()));
    }
    for (Link.Verdict verdict : List.of(Link.Verdict.SLOW, Link.Verdict.SUSPECT)) {
      json.putPOJO(
          Names.of(verdict),
          profile.links().stream()
              .filter(one -> one.verdict() == verdict)
              .map(Link::ranks)
              .toList());
    }
    Mesh.best(profile)
        .ifPresent(mesh -> {
          // Axis 0 runs down a column, as in an array of this shape.
          ArrayNode axes = json.putObject("mesh").putPOJO("ranks", mesh.rows()).putArray("axes");
          put(mesh.withinColumns().orElse(Cost.NONE), axes.addObject());
          put(mesh.withinRows(), axes.addObject());
        });
    json.putPOJO("alpha_s", matrix(profile, link -> link.cost().alphaNanos()));
    json.putPOJO("beta_s_per_byte", matrix(profile, link -> link.cost().betaNanosPerByte()));
  }

  private static void put(Cost cost, ObjectNode json) {
    json.put("alpha_s", seconds(cost.alphaNanos()))
        .put("beta_s_per_byte", seconds(cost.betaNanosPerByte()));
  }

  /** Its rows are made as they are written, since it can have millions of cells. */
  private static Iterable<List<@Nullable Float>> matrix(
      LinkProfile profile, ToDoubleFunction<Link> nanos) {
    return () ->
        Stream.of(profile.matrix(nanos))
            .map(row -> Arrays.stream(row).<@Nullable Float>mapToObj(LinksJson::seconds).toList())
            .iterator();
  }

  /** A float has more digits than a timing, and half as many as a double. */
  private static @Nullable Float seconds(double nanos) {
    return Double.isNaN(nanos) ? null : (float) (nanos / 1e9);
  }
}
