package ringside.reports.render.page;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import ringside.plan.Names;
import ringside.plan.Words;
import ringside.reports.analysis.hosts.Ceiling;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Cost;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.LinkProfile.Tier;
import ringside.reports.analysis.links.Mesh;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;

/** One profile's part of a report. */
final class LinkSection {
  private static final int MOST_LINKS_LISTED = 30;

  private LinkSection() {}

  static List<ReportPart> of(LinkProfile profile, Ceiling ceiling) {
    boolean hasAlpha = profile.links().stream().allMatch(link -> link.cost().alphaNanos() >= 0);
    ReportPart maps =
        new ReportPart.HeatMaps(
            "Links" + (profile.label().isEmpty() ? "" : ": " + profile.label()),
            "By %s, at %s. Alpha is the latency. Darker is slower, and a frame marks a slow link. All pairs stand in links.csv and links.json."
                .formatted(
                    Names.of(profile.settings().get(Words.OP)),
                    Phrases.sizes(profile.sizes().getFirst(), profile.sizes().getLast())),
            hasAlpha
                ? List.of(HeatMap.ofBandwidth(profile), HeatMap.ofAlpha(profile))
                : List.of(HeatMap.ofBandwidth(profile)));
    List<ReportPart> parts =
        new ArrayList<>(List.of(maps, classes(profile), slowest(profile, ceiling)));
    Mesh.best(profile).ifPresent(mesh -> parts.addAll(List.of(axes(profile, mesh), rows(mesh))));
    return parts;
  }

  private static Grid classes(LinkProfile profile) {
    GridBuilder<Tier> grid =
        Grid.of("Classes of links", profile.classes())
            .text("class", tier -> tier.linkClass().name())
            .whole("links", Tier::links)
            .whole("slow or suspect", tier -> tier.links() - tier.healthy().getCount());
    costs(grid, profile, tier -> tier.linkClass().cost());
    rate(grid, "slowest healthy", profile, tier -> tier.healthy().getMin());
    rate(grid, "fastest", profile, tier -> tier.healthy().getMax());
    return grid.build();
  }

  private static Grid slowest(LinkProfile profile, Ceiling ceiling) {
    double[] shares = profile.links().stream().mapToDouble(Link::share).sorted().toArray();
    double cut = shares[Math.min(MOST_LINKS_LISTED, shares.length) - 1];
    Map<List<Integer>, String> causes = new HashMap<>();
    Set<List<Integer>> leading = new HashSet<>();
    for (Blame blame : profile.blames()) {
      blame.links().forEach(link -> causes.put(link.ranks(), cause(blame)));
      leading.add(Collections.min(blame.links(), Comparator.comparingDouble(Link::share)).ranks());
    }
    long slow = profile.links().stream().filter(link -> link.verdict() != Link.Verdict.OK).count();
    // One slow rank has enough slow links to crowd out every other cause.
    List<Link> slowest =
        profile.links().stream()
            .filter(link -> link.share() <= cut || link.verdict() != Link.Verdict.OK)
            .sorted(
                Comparator.comparing((Link link) -> !leading.contains(link.ranks()))
                    .thenComparing(Link::verdict, Comparator.reverseOrder())
                    .thenComparingDouble(Link::share))
            .limit(Math.max(MOST_LINKS_LISTED, slow))
            .toList();
    GridBuilder<Link> grid =
        Grid.of(
                "Links, the slowest for their class first",
                slowest,
                Math.clamp(leading.size(), MOST_LINKS_LISTED, Grid.MOST_ROWS))
            .text("from", link -> link.a().name())
            .text("to", link -> link.b().name())
            .namesTheRow();
    rate(grid, "bandwidth", profile, link -> link.cost().bandwidthGBps());
    grid.figure("of its class", Link::share, link -> Figures.percent(link.share()))
        .text("cause", link -> causes.getOrDefault(link.ranks(), ""))
        .text("class", link -> link.linkClass().name());
    coefficients(grid, Link::cost);
    if (slowest.stream().anyMatch(link -> link.ways().outGBps() > 0)) {
      rate(grid, "there", profile, link -> link.ways().outGBps());
      rate(grid, "back", profile, link -> link.ways().backGBps());
    }
    ToDoubleFunction<Link> efficiency = link -> ceiling.efficiency(profile, link);
    if (slowest.stream().mapToDouble(efficiency).anyMatch(Double::isFinite)) {
      grid.figure(
          "of nominal", efficiency, link -> Figures.percent(efficiency.applyAsDouble(link)));
    }
    return grid.text("measured again", link -> link.rechecked() ? "alone" : "")
        .text("verdict", link -> Names.of(link.verdict()))
        .build();
  }

  private static String cause(Blame blame) {
    String links = " (" + Figures.count(blame.links().size(), "link") + ")";
    return blame.kind() == Blame.Culprit.LINK && blame.links().size() == 1
        ? "this link"
        : blame.subject() + links;
  }

  private static Grid axes(LinkProfile profile, Mesh mesh) {
    List<Map.Entry<String, Cost>> axes = new ArrayList<>();
    mesh.withinColumns().ifPresent(cost -> axes.add(Map.entry("0, down a column", cost)));
    axes.add(Map.entry("1, along a row", mesh.withinRows()));
    GridBuilder<Map.Entry<String, Cost>> grid =
        Grid.of(
                "Best mesh, "
                    + mesh.rows().size()
                    + " × "
                    + mesh.rows().getFirst().size()
                    + ": each axis's worst link",
                axes)
            .text("axis", Map.Entry::getKey);
    costs(grid, profile, Map.Entry::getValue);
    return grid.build();
  }

  private static Grid rows(Mesh mesh) {
    return Grid.of("Rows of the mesh", IntStream.range(0, mesh.rows().size()).boxed().toList())
        .text("row", String::valueOf)
        .text(
            "ranks",
            row ->
                mesh.rows().get(row).stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .build();
  }

  private static <R> void costs(GridBuilder<R> grid, LinkProfile profile, Function<R, Cost> cost) {
    coefficients(grid, cost);
    rate(grid, "bandwidth", profile, row -> cost.apply(row).bandwidthGBps());
  }

  private static <R> void coefficients(GridBuilder<R> grid, Function<R, Cost> cost) {
    grid.time("alpha", row -> cost.apply(row).alphaNanos());
    grid.number("beta, ns/B", row -> cost.apply(row).betaNanosPerByte());
  }

  private static <R> void rate(
      GridBuilder<R> grid, String name, LinkProfile profile, ToDoubleFunction<R> rate) {
    grid.figure(name, rate, row -> Figures.bandwidth(rate.applyAsDouble(row), profile.unit()));
  }
}
