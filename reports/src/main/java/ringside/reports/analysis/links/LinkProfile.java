package ringside.reports.analysis.links;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import ringside.plan.BandwidthUnit;
import ringside.plan.LinkPlan;
import ringside.plan.Links;
import ringside.plan.Settings;
import ringside.reports.analysis.results.Axes;
import ringside.run.LinkRound;
import ringside.run.StoredRun;

/**
 * All the pairs of one series of links, in their classes and with their verdicts.
 *
 * @param label what sets it apart from the run's other profiles; empty for the only one
 * @param launch the first that measured it
 * @param sizes those that any pair got to
 * @param pairs how many it was to measure
 * @param links those that have a cost, by their ranks
 * @param classes the fastest first
 * @param blames the slow links and the suspects, by cause
 * @param hasLargeSizes whether the sizes were large enough to show beta
 * @param cpuWaitShare the largest share of a point during which a rank waited for a CPU
 */
public record LinkProfile(
    String experiment,
    String label,
    Settings settings,
    BandwidthUnit unit,
    int launch,
    List<Long> sizes,
    List<Endpoint> ends,
    int pairs,
    List<Link> links,
    List<Tier> classes,
    List<Blame> blames,
    List<LinkRound.Fault> faults,
    boolean hasLargeSizes,
    double cpuWaitShare) {
  /** A class with the bandwidths of its healthy links, in GB/s. */
  public record Tier(LinkClass linkClass, int links, DoubleSummaryStatistics healthy) {}

  /** In the order that they ran. A profile that the run never came to is left out. */
  public static List<LinkProfile> allOf(StoredRun run) {
    return ProfileReader.profiles(run);
  }

  /** The cells that its rows share in links.csv. */
  public Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>(settings.columns());
    // The list of all hosts in each of their pairs' rows would make the file grow with the cube.
    columns.keySet().removeAll(List.of(Links.PASS.column(), Links.STOPS_EARLY.column(), "hosts"));
    columns.put("experiment", experiment);
    return columns;
  }

  /** Likewise for one link's row. */
  public Map<String, String> columns(Link link) {
    Map<String, String> columns = columns();
    columns.put("rank_a", Integer.toString(link.a().rank()));
    columns.put("rank_b", Integer.toString(link.b().rank()));
    columns.put("host_a", link.a().host());
    columns.put("host_b", link.b().host());
    return columns;
  }

  /** Tells a link from all others of its run. */
  public String name(Link link) {
    return Axes.tag(label) + "link " + link.name();
  }

  public boolean hasAllPairs() {
    return !links.isEmpty() && links.size() == ends.size() * (ends.size() - 1) / 2;
  }

  /** A figure of each link, by the places of its ends; NaN where there is no link. */
  public double[][] matrix(ToDoubleFunction<Link> figure) {
    double[][] matrix = new double[ends.size()][ends.size()];
    Arrays.stream(matrix).forEach(row -> Arrays.fill(row, Double.NaN));
    for (Link link : links) {
      double value = figure.applyAsDouble(link);
      matrix[link.a().place()][link.b().place()] = value;
      matrix[link.b().place()][link.a().place()] = value;
    }
    return matrix;
  }

  static List<Tier> classesOf(List<Link> links) {
    Map<LinkClass, List<Link>> members = links.stream().collect(inOrder(Link::linkClass));
    return members.entrySet().stream()
        .map(one ->
            new Tier(
                one.getKey(),
                one.getValue().size(),
                one.getValue().stream()
                    .filter(link -> link.verdict() == Link.Verdict.OK)
                    .mapToDouble(link -> link.cost().bandwidthGBps())
                    .summaryStatistics()))
        .sorted(Comparator.comparingDouble(tier -> tier.linkClass.cost().betaNanosPerByte()))
        .toList();
  }

  /**
   * Times the suspects that were not yet timed alone, beside healthy links to hold them against.
   */
  public Optional<LinkPlan> recheck(Settings launched) {
    List<Link> chosen =
        Rechecks.choose(blames.stream().filter(blame -> !blame.isConfirmed()).toList(), links);
    return chosen.isEmpty()
        ? Optional.empty()
        : Optional.of(
            LinkPlan.recheck(
                launched, sizes, Rechecks.inRounds(chosen, settings.get(Links.CONCURRENT))));
  }
}
