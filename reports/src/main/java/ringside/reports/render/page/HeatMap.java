package ringside.reports.render.page;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Endpoint;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.text.Figures;

/**
 * One figure of every link, as a square with the ranks in the order of their hosts. The cells are
 * the pixels of one image, so a page holds a million of them with ease.
 */
public final class HeatMap {
  /** The square's side, in the drawing's units. */
  public static final int SIDE = 480;

  private static final int MOST_WITH_FIGURES = 8;
  private static final int MOST_LABELS = 32;
  private static final int LONGEST_LABEL = 16;
  private static final int LONGEST_LARGE_LABEL = 12;
  private static final int MOST_RINGS = 40;

  /** Text at a place in the square, or beside it. */
  public record Caption(double x, double y, String text, boolean onDark) {}

  private final String title;
  private final LinkProfile profile;
  private final DoubleFunction<String> text;
  private final double[][] values;
  private final Shades shades;
  private final int count;

  private HeatMap(
      String title,
      LinkProfile profile,
      ToDoubleFunction<Link> figure,
      DoubleFunction<String> text,
      boolean higherIsBetter) {
    this.title = title;
    this.profile = profile;
    this.text = text;
    values = profile.matrix(figure);
    shades = Shades.of(values, higherIsBetter);
    count = values.length;
  }

  public static HeatMap ofBandwidth(LinkProfile profile) {
    return new HeatMap(
        "Bandwidth",
        profile,
        link -> link.cost().bandwidthGBps(),
        rate -> Figures.bandwidth(rate, profile.unit()),
        true);
  }

  public static HeatMap ofAlpha(LinkProfile profile) {
    return new HeatMap("Alpha", profile, link -> link.cost().alphaNanos(), Figures::time, false);
  }

  public String title() {
    return title;
  }

  public String svg() {
    return Templates.render("heatmap.jte", this);
  }

  /** What the page's script needs to say which cell the pointer is on. */
  public String pointerData() {
    List<String> texts =
        IntStream.range(0, Shades.LEVELS)
            .mapToObj(step ->
                text.apply(
                    shades.best()
                        * Math.pow(shades.worst() / shades.best(), step / (Shades.LEVELS - 1.0))))
            .toList();
    return JsonNodeFactory.instance
        .objectNode()
        .putPOJO("ends", profile.ends().stream().map(Endpoint::name).toList())
        .put("title", title)
        .putPOJO("hosts", profile.ends().stream().map(Endpoint::host).toList())
        .putPOJO("texts", texts)
        .toString();
  }

  public String cellsImage() {
    byte[] levels = new byte[count * count];
    for (int cell = 0; cell < levels.length; cell++) {
      levels[cell] = (byte) shades.level(values[cell / count][cell % count]);
    }
    return Shades.image(levels, count);
  }

  public String scaleImage() {
    byte[] levels = new byte[Shades.LEVELS];
    IntStream.range(0, levels.length).forEach(at -> levels[at] = (byte) (at + 1));
    return Shades.image(levels, levels.length);
  }

  /** At the start, the middle and the end of the scale. */
  public List<String> scaleLabels() {
    return List.of(
        text.apply(shades.best()),
        text.apply(Math.sqrt(shades.best() * shades.worst())),
        text.apply(shades.worst()));
  }

  /** In each cell, where cells are large enough. */
  public List<Caption> figures() {
    List<Caption> marks = new ArrayList<>();
    for (int cell = 0; count <= MOST_WITH_FIGURES && cell < count * count; cell++) {
      double value = values[cell / count][cell % count];
      if (value > 0) {
        int row = cell / count;
        marks.add(
            new Caption(
                middle(cell % count),
                middle(row),
                text.apply(value),
                2 * shades.level(value) > Shades.LEVELS));
      }
    }
    return marks;
  }

  /** Along an edge: each rank where they are few, else hosts, as many as fit. */
  public List<Caption> labels() {
    List<Endpoint> ends = profile.ends();
    List<Caption> marks = new ArrayList<>();
    boolean oneHost = hostStarts().isEmpty();
    for (Endpoint end : ends) {
      boolean startsHost = end.place() == 0 || hostStarts(end.place());
      double at = middle(end.place());
      if (count <= MOST_LABELS) {
        marks.add(
            new Caption(
                at,
                at,
                end.isHost()
                    ? tail(end.host())
                    : (oneHost ? "rank" : tail(end.host())) + " " + end.rank(),
                false));
      } else if ((startsHost || oneHost)
          && (marks.isEmpty() || at - marks.getLast().x >= (double) SIDE / MOST_LABELS - 0.1)) {
        marks.add(new Caption(at, at, oneHost ? "rank " + end.rank() : tail(end.host()), false));
      }
    }
    return marks;
  }

  /** Whether they have room for the larger letters of a phone. */
  public boolean hasShortLabels() {
    return labels().stream().allMatch(label -> label.text.length() <= LONGEST_LARGE_LABEL);
  }

  /** Where to rule lines between hosts; nowhere if they would hide the cells. */
  public List<Double> borders() {
    List<Integer> starts = hostStarts();
    return starts.size() < MOST_LABELS
        ? starts.stream().map(place -> place * cell()).toList()
        : List.of();
  }

  /** One link of each blame: a lone slow link can be smaller than a pixel. */
  public List<Caption> rings() {
    return profile.blames().stream()
        .filter(Blame::isConfirmed)
        .limit(MOST_RINGS)
        .flatMap(blame -> blame.links().stream().limit(count <= MOST_LABELS ? Long.MAX_VALUE : 1))
        .map(link ->
            new Caption(middle(link.b().place()), middle(link.a().place()), link.name(), false))
        .toList();
  }

  public double cell() {
    return (double) SIDE / count;
  }

  private List<Integer> hostStarts() {
    return IntStream.range(1, count).filter(this::hostStarts).boxed().toList();
  }

  private boolean hostStarts(int place) {
    return !profile.ends().get(place).host().equals(profile.ends().get(place - 1).host());
  }

  private double middle(int place) {
    return Math.round((place + 0.5) * cell() * 10) / 10.0;
  }

  // Host names differ at the end of their first part.
  private static String tail(String host) {
    String name = host.matches("[0-9.]+") ? host : host.replaceFirst("\\..*", "");
    return name.length() <= LONGEST_LABEL
        ? name
        : "…" + name.substring(name.length() - LONGEST_LABEL + 1);
  }
}
