package ringside.reports.analysis.links;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.plan.Links.Pass;

/** Chooses the pairs to measure again, and judges the suspects by what they then did. */
final class Rechecks {
  private static final int MOST_BLAMES = 512;
  private static final int LINKS_PER_BLAME = 3;
  private static final int PEERS_PER_CLASS = 2;

  /** Up to so many pairs each have a round of their own. More share rounds, on different hosts. */
  private static final int USUAL_ROUNDS = 24;

  /** Reached only where many pairs lie on the same hosts. */
  private static final int MOST_ROUNDS = 150;

  private final Map<List<Integer>, Cost> costs = new HashMap<>();

  /** By sender and receiver. */
  private final Map<List<Integer>, Double> oneWayGBps = new HashMap<>();

  private final double limit;

  Rechecks(double limit) {
    this.limit = limit;
  }

  void add(Pass pass, int from, int to, Cost cost, Ways ways) {
    if (pass == Pass.ONE_WAY) {
      oneWayGBps.put(List.of(from, to), cost.bandwidthGBps());
    } else {
      costs.put(List.of(from, to), cost);
      oneWayGBps.put(List.of(from, to), ways.outGBps());
      oneWayGBps.put(List.of(to, from), ways.backGBps());
    }
  }

  /**
   * Whether {@code lone} stayed faster than {@code slower} in the recheck. Before the recheck it is
   * accepted, so that the others become suspects and are measured again beside it.
   */
  boolean allowsLoneReference(PairCost lone, List<PairCost> slower) {
    Cost loneCost = costs.get(lone.getRanks());
    List<Cost> slowerCosts =
        slower.stream().flatMap(link -> Stream.ofNullable(costs.get(link.getRanks()))).toList();
    return loneCost == null
        || slowerCosts.isEmpty()
        || Cost.median(slowerCosts).bandwidthGBps() < limit * loneCost.bandwidthGBps();
  }

  /** A few links of each blame, and for each of their classes the most typical healthy ones. */
  static List<Link> choose(List<Blame> unconfirmed, List<Link> links) {
    List<Link> suspects =
        IntStream.range(0, Math.min(MOST_BLAMES, unconfirmed.size()))
            .boxed()
            .flatMap(at -> spread(unconfirmed.get(at).links(), at))
            .toList();
    Stream<Link> peers =
        suspects.stream()
            .map(Link::linkClass)
            .distinct()
            .flatMap(linkClass ->
                selectReferences(linkClass, links).stream()
                    .sorted(Comparator.comparingDouble(link -> Math.abs(link.share() - 1)))
                    .limit(PEERS_PER_CLASS));
    return Stream.concat(peers, suspects.stream()).distinct().toList();
  }

  // Each blame starts elsewhere, or all would wait for the same few partners.
  private static Stream<Link> spread(List<Link> links, int start) {
    int count = Math.min(LINKS_PER_BLAME, links.size());
    return IntStream.range(0, count)
        .mapToObj(at -> links.get((start + at * links.size() / count) % links.size()));
  }

  /** The ranks of each round's pairs, end to end. */
  static List<List<Integer>> inRounds(List<Link> links, boolean concurrent) {
    int width = concurrent ? Math.ceilDiv(links.size(), USUAL_ROUNDS) : 1;
    List<List<Integer>> rounds = new ArrayList<>();
    List<Set<String>> busyHosts = new ArrayList<>();
    for (Link link : links) {
      List<String> hosts = List.of(link.a().host(), link.b().host());
      int round = 0;
      while (round < rounds.size()
          && (rounds.get(round).size() == 2 * width
              || !Collections.disjoint(busyHosts.get(round), hosts))) {
        round++;
      }
      if (round == rounds.size()) {
        rounds.add(new ArrayList<>());
        busyHosts.add(new HashSet<>());
      }
      rounds.get(round).addAll(link.ranks());
      busyHosts.get(round).addAll(hosts);
    }
    return rounds.stream().limit(MOST_ROUNDS).map(List::copyOf).toList();
  }

  /** The healthy links of a class, or its fastest link if all of several are suspects. */
  private static List<Link> selectReferences(LinkClass linkClass, List<Link> links) {
    List<Link> members =
        links.stream().filter(link -> link.linkClass().name().equals(linkClass.name())).toList();
    List<Link> healthy =
        members.stream().filter(link -> link.verdict() == Link.Verdict.OK).toList();
    return healthy.isEmpty() && members.size() > 1
        ? List.of(Collections.max(members, Comparator.comparingDouble(Link::opShare)))
        : healthy;
  }

  /** The blames that stand, and each suspect with its last verdict. */
  record Settlement(List<Blame> blames, List<Link> suspects) {}

  /** A blame stands or falls with most of its rechecked links. */
  Settlement judge(List<Blame> blames, List<Link> links) {
    List<Link> timed = costs.isEmpty() ? List.of() : links.stream().filter(this::isTimed).toList();
    Settlement judgement = new Settlement(new ArrayList<>(), new ArrayList<>());
    for (Blame blame : blames) {
      List<Remeasurement> rechecks =
          blame.links().stream().flatMap(link -> recheck(link, timed).stream()).toList();
      List<Remeasurement> slow = rechecks.stream().filter(Remeasurement::isSlow).toList();
      if (rechecks.isEmpty()) {
        judgement.blames.add(blame);
        continue;
      }
      boolean stands = 2 * slow.size() > rechecks.size();
      List<Link> judged =
          blame.links().stream().map(link -> judged(link, rechecks, stands)).toList();
      judgement.suspects.addAll(judged);
      List<Link> guilty =
          judged.stream().filter(link -> link.verdict() == Link.Verdict.SLOW).toList();
      if (stands) {
        judgement.blames.add(new Blame(blame.kind(), blame.subject(), guilty, slow));
      } else {
        for (int at = 0; at < guilty.size(); at++) {
          Link link = guilty.get(at);
          judgement.blames.add(
              new Blame(Blame.Culprit.LINK, link.name(), List.of(link), List.of(slow.get(at))));
        }
      }
    }
    return judgement;
  }

  private static Link judged(Link link, List<Remeasurement> rechecks, boolean blameStands) {
    return rechecks.stream()
        .filter(recheck -> recheck.link().equals(link))
        .findAny()
        .map(own ->
            new Link(
                link.a(),
                link.b(),
                link.linkClass(),
                own.cost(),
                own.ways(),
                verdict(own.isSlow()),
                true))
        .orElseGet(() -> link.judged(verdict(blameStands)));
  }

  private static Link.Verdict verdict(boolean slow) {
    return slow ? Link.Verdict.SLOW : Link.Verdict.OK;
  }

  private Optional<Remeasurement> recheck(Link suspect, List<Link> timed) {
    if (!isTimed(suspect)) {
      return Optional.empty();
    }
    List<Link> peers = selectReferences(suspect.linkClass(), timed);
    if (peers.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Remeasurement(
            suspect,
            cost(suspect),
            ways(suspect),
            Cost.median(peers.stream().map(this::cost).toList()).bandwidthGBps(),
            Ways.standardGBps(peers.stream().map(this::ways)),
            limit));
  }

  private boolean isTimed(Link link) {
    return costs.containsKey(link.ranks());
  }

  private Cost cost(Link link) {
    return Objects.requireNonNull(costs.get(link.ranks()));
  }

  private Ways ways(Link link) {
    return new Ways(
        oneWayGBps.getOrDefault(link.ranks(), Double.NaN),
        oneWayGBps.getOrDefault(link.ranks().reversed(), Double.NaN));
  }
}
