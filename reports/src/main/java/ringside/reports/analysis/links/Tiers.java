package ringside.reports.analysis.links;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Puts links into classes: by their path, and then by speed, but only into tiers that most ranks
 * share. A machine's design repeats from rank to rank, and a fault does not.
 */
final class Tiers {
  /** Links count as faster or slower than the middle one beyond this share of its bandwidth. */
  private static final double ALIKE_WITHIN = 0.8;

  /** GPU models are equally fast if their fastest links reach this fraction of each other. */
  private static final double SAME_TOP_SPEED = 0.9;

  /** The fast tail of plain noise lies nearer to the middle than this. */
  private static final double TIERS_APART = 1.4;

  /** Fewer expected links among the fast ranks cannot show that these are fast with each other. */
  private static final int MIN_EXPECTED_LINKS = 5;

  private final int places;
  private final List<PairCost> alike;
  private final long ranks;
  private final boolean allPairs;
  private final BiPredicate<PairCost, List<PairCost>> acceptsLoneReference;

  private Tiers(
      int places,
      List<PairCost> alike,
      boolean allPairs,
      BiPredicate<PairCost, List<PairCost>> acceptsLoneReference) {
    this.places = places;
    this.alike = alike;
    this.allPairs = allPairs;
    this.acceptsLoneReference = acceptsLoneReference;
    ranks = touched(alike);
  }

  /**
   * @param places the number of ends
   * @param limit a link with less than this share of its class's bandwidth is a suspect
   * @param acceptsLoneReference whether a single fast link may be the reference of the slower ones
   */
  static List<Link> classify(
      List<PairCost> readings,
      int places,
      double limit,
      BiPredicate<PairCost, List<PairCost>> acceptsLoneReference) {
    List<Link> links = new ArrayList<>(readings.size());
    boolean allPairs = readings.size() == places * (places - 1L) / 2;
    readings.stream()
        .collect(inOrder(one -> one.a().pathTo(one.b())))
        .forEach((path, samePath) ->
            splitByGpuModel(path, samePath)
                .forEach((name, peers) ->
                    new Tiers(places, peers, allPairs, acceptsLoneReference)
                        .classify(name, limit, links)));
    return links;
  }

  /**
   * Returns the links by class name. GPU models that reach the same top speed on this path share a
   * class, as a larger class shows the network's tiers more reliably.
   */
  private static Map<String, List<PairCost>> splitByGpuModel(String path, List<PairCost> links) {
    Map<String, Double> minBetaByModel = new HashMap<>();
    for (PairCost link : links) {
      minBetaByModel.merge(link.a().gpuModel(), link.beta(), Math::min);
      minBetaByModel.merge(link.b().gpuModel(), link.beta(), Math::min);
    }
    Collection<Double> minBetas = minBetaByModel.values();
    return Collections.min(minBetas) >= SAME_TOP_SPEED * Collections.max(minBetas)
        ? Map.of(path, links)
        : links.stream()
            .collect(inOrder(link -> path + ", " + String.join(" to ", link.getGpuModels())));
  }

  private void classify(String path, double limit, List<Link> into) {
    List<Double> standards = standards(alike);
    double fastest = Collections.min(standards);
    // A host with no fast link is slow, even if a tier is as slow. Among a few peers it may just
    // have met none.
    Set<String> fastHosts =
        hosts(alike.stream().filter(one -> nearest(standards, one) == fastest).toList());
    Predicate<PairCost> ofSlowHost =
        one ->
            allPairs
                && isNetwork()
                && !(fastHosts.contains(one.a().host()) && fastHosts.contains(one.b().host()));
    Map<Double, List<PairCost>> tiers =
        alike.stream()
            .collect(
                groupingBy(
                    one -> ofSlowHost.test(one) ? fastest : nearest(standards, one),
                    TreeMap::new,
                    toList()));
    int number = 0;
    for (Map.Entry<Double, List<PairCost>> tier : tiers.entrySet()) {
      double alpha =
          Cost.median(tier.getValue().stream().map(PairCost::cost).toList()).alphaNanos();
      Stream<PairCost> usual =
          tier.getValue().stream().filter(one -> tier.getKey() / one.beta() >= ALIKE_WITHIN);
      LinkClass linkClass =
          new LinkClass(
              tiers.size() == 1 ? path : path + ", tier " + ++number,
              new Cost(alpha, tier.getKey()),
              Ways.standardGBps(usual.map(PairCost::ways)));
      for (PairCost one : tier.getValue()) {
        Link link =
            new Link(one.a(), one.b(), linkClass, one.cost(), one.ways(), Link.Verdict.OK, false);
        into.add(link.share() < limit ? link.judged(Link.Verdict.SUSPECT) : link);
      }
    }
  }

  /** Gives each class the cost of its healthy links, which a recheck may have added to. */
  static List<Link> settle(List<Link> links) {
    Map<LinkClass, LinkClass> settled = new HashMap<>();
    links.stream()
        .filter(link -> link.verdict() == Link.Verdict.OK)
        .collect(groupingBy(Link::linkClass))
        .forEach((old, healthy) ->
            settled.put(
                old,
                new LinkClass(
                    old.name(),
                    Cost.median(healthy.stream().map(Link::cost).toList()),
                    Ways.standardGBps(healthy.stream().map(Link::ways)))));
    return links.stream()
        .map(link -> link.in(settled.getOrDefault(link.linkClass(), link.linkClass())))
        .toList();
  }

  private static double nearest(List<Double> standards, PairCost link) {
    return standards.stream()
        .min(Comparator.comparingDouble(beta -> Math.abs(Math.log(beta / link.beta()))))
        .orElseThrow();
  }

  /** The beta of each tier. */
  private List<Double> standards(List<PairCost> links) {
    double middle = standard(links);
    Split faster = Split.at(middle * ALIKE_WITHIN, links);
    if ((2 * touched(faster.fast) > ranks || partsHosts(faster))
        && standard(faster.fast) * TIERS_APART <= middle
        && (faster.fast.size() > 1
            || acceptsLoneReference.test(faster.fast.getFirst(), faster.slow))) {
      // Where the slower majority is no tier, it is the links of a few slow ranks.
      return isTier(faster) ? both(faster) : standards(faster.fast);
    }
    Split slower = Split.at(middle / ALIKE_WITHIN, links);
    return isTier(slower) ? both(slower) : List.of(middle);
  }

  private List<Double> both(Split split) {
    return Stream.concat(standards(split.fast).stream(), standards(split.slow).stream()).toList();
  }

  /** Whether some ranks are fast among themselves, and some hosts have no fast link. */
  private boolean partsHosts(Split split) {
    // Where pairs are sampled, a few fast links may be the only ones that lie within a leaf.
    double fastFraction = (double) touched(split.fast) / ranks;
    return isNetwork()
        && !split.fast.isEmpty()
        && (allPairs
            || 4 * fastFraction >= 1
            || alike.size() * fastFraction * fastFraction >= MIN_EXPECTED_LINKS)
        && 10 * mixed(split).size() <= split.fast.size()
        && hosts(split.fast).size() < hosts(alike).size();
  }

  private boolean isNetwork() {
    return !alike.getFirst().a().sharesHostWith(alike.getFirst().b());
  }

  private static Set<String> hosts(List<PairCost> links) {
    Set<String> hosts = new HashSet<>();
    links.forEach(link -> Collections.addAll(hosts, link.a().host(), link.b().host()));
    return hosts;
  }

  /** The slow links between ranks that both have fast ones. */
  private List<PairCost> mixed(Split split) {
    int[] fast = degrees(split.fast);
    return split.slow.stream()
        .filter(one -> fast[one.a().place()] > 0 && fast[one.b().place()] > 0)
        .toList();
  }

  /** Whether the slow links are many, and spread evenly over ranks that have fast links too. */
  private boolean isTier(Split split) {
    if (3 * split.slow.size() < split.fast.size()) {
      return false;
    }
    List<PairCost> mixed = mixed(split);
    int[] slow = degrees(mixed);
    int[] usual = Arrays.stream(slow).filter(count -> count > 0).sorted().toArray();
    int most = usual.length == 0 ? 0 : 2 * usual[(usual.length - 1) / 2];
    List<PairCost> even =
        mixed.stream()
            .filter(one -> slow[one.a().place()] <= most && slow[one.b().place()] <= most)
            .toList();
    return 3 * touched(even) > 2 * touched(split.fast);
  }

  private long touched(List<PairCost> links) {
    return Arrays.stream(degrees(links)).filter(count -> count > 0).count();
  }

  private int[] degrees(List<PairCost> links) {
    int[] degrees = new int[places];
    for (PairCost link : links) {
      degrees[link.a().place()]++;
      degrees[link.b().place()]++;
    }
    return degrees;
  }

  private static double standard(List<PairCost> links) {
    return Cost.standard(links.stream().mapToDouble(PairCost::beta).toArray());
  }

  private record Split(List<PairCost> fast, List<PairCost> slow) {
    static Split at(double beta, List<PairCost> links) {
      Map<Boolean, List<PairCost>> sides =
          links.stream().collect(partitioningBy(one -> one.beta() <= beta));
      return new Split(
          Objects.requireNonNull(sides.get(true)), Objects.requireNonNull(sides.get(false)));
    }
  }
}
