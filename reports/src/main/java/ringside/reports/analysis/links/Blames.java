package ringside.reports.analysis.links;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import ringside.reports.analysis.links.Blame.Culprit;

/** Explains suspect links by as few causes as will do. */
final class Blames {
  /** Noise can hide a few of a slow rank's links. */
  private static final double NEARLY_ALL = 0.8;

  private record Cause(Culprit kind, String subject) {}

  private final Map<Cause, List<Link>> causes = new LinkedHashMap<>();

  private Blames() {}

  /** The widest first, and among equals the slowest. */
  static List<Blame> of(List<Link> links, List<Endpoint> ends) {
    Blames blames = new Blames();
    // A bad NIC leaves a rank's NVLinks alone, so each side of a host is judged for itself.
    for (boolean network : List.of(true, false)) {
      blames.explain(links.stream().filter(link -> link.crossesHosts() == network).toList(), ends);
    }
    return blames.causes.entrySet().stream()
        .map(one -> new Blame(one.getKey().kind, one.getKey().subject, one.getValue(), List.of()))
        .sorted(
            Comparator.comparing(Blame::kind)
                .thenComparingDouble(blame -> blame.links().getFirst().share()))
        .toList();
  }

  private void explain(List<Link> side, List<Endpoint> ends) {
    List<Link> suspects = side.stream().filter(Blames::isSuspect).toList();
    if (suspects.isEmpty()) {
      return;
    }
    Map<Integer, Cause> byPlace = ofEnds(side, ends);
    Map<List<String>, List<Link>> byHosts = side.stream().collect(groupingBy(Blames::hosts));
    Map<List<String>, Boolean> wholly = new HashMap<>();
    for (Link link : suspects) {
      Cause cause = byPlace.getOrDefault(link.a().place(), byPlace.get(link.b().place()));
      if (cause == null) {
        boolean allBetweenHosts =
            link.crossesHosts()
                && wholly.computeIfAbsent(
                    hosts(link),
                    key -> nearlyAll(byHosts.getOrDefault(key, List.of()), Blames::isSuspect));
        cause =
            new Cause(
                Culprit.LINK, allBetweenHosts ? String.join(" to ", hosts(link)) : link.name());
      }
      causes.computeIfAbsent(cause, _ -> new ArrayList<>()).add(link);
    }
  }

  /** For each end whose links are nearly all suspects, the widest thing that shares its fault. */
  private static Map<Integer, Cause> ofEnds(List<Link> side, List<Endpoint> ends) {
    boolean[] isSlow = new boolean[ends.size()];
    markSlow(side, isSlow);
    if (side.getFirst().crossesHosts()) {
      // A slow host may still keep up with the slower tier.
      side.stream()
          .collect(groupingBy(Link::linkClass))
          .values()
          .forEach(alike -> markSlow(alike, isSlow));
    }
    Predicate<Endpoint> slow = end -> isSlow[end.place()];
    Map<String, List<Endpoint>> hosts = grouped(ends, Endpoint::host);
    Map<String, List<Endpoint>> rails = grouped(ends, Endpoint::rail);
    Map<Integer, Cause> causes = new HashMap<>();
    for (Endpoint end : ends.stream().filter(slow).toList()) {
      List<Endpoint> host = hosts.getOrDefault(end.host(), List.of());
      Cause cause = new Cause(Culprit.RANK, end.name());
      if (side.getFirst().crossesHosts()
          && !end.rail().isEmpty()
          && nearlyAll(rails.getOrDefault(end.rail(), List.of()), slow)) {
        cause = new Cause(Culprit.RAIL, end.rail());
      } else if (host.size() == 1 || nearlyAll(host, slow)) {
        cause = new Cause(Culprit.HOST, end.host());
      }
      causes.put(end.place(), cause);
    }
    return causes;
  }

  // Over the network a link tells of one end only if the other has shown that it can be fast.
  private static void markSlow(List<Link> links, boolean[] isSlow) {
    boolean[] canBeFast = new boolean[isSlow.length];
    links.stream()
        .filter(link -> !isSuspect(link) || !link.crossesHosts())
        .forEach(link -> {
          canBeFast[link.a().place()] = true;
          canBeFast[link.b().place()] = true;
        });
    int[] all = new int[isSlow.length];
    int[] suspect = new int[isSlow.length];
    for (Link link : links) {
      int[] places = {link.a().place(), link.b().place()};
      for (int end = 0; end < 2; end++) {
        if (canBeFast[places[1 - end]]) {
          all[places[end]]++;
          suspect[places[end]] += isSuspect(link) ? 1 : 0;
        }
      }
    }
    for (int place = 0; place < isSlow.length; place++) {
      isSlow[place] |= nearlyAll(suspect[place], all[place]);
    }
  }

  private static Map<String, List<Endpoint>> grouped(
      List<Endpoint> ends, Function<Endpoint, String> key) {
    return ends.stream().collect(groupingBy(key, toList()));
  }

  private static List<String> hosts(Link link) {
    return link.a().place() < link.b().place()
        ? List.of(link.a().host(), link.b().host())
        : List.of(link.b().host(), link.a().host());
  }

  private static boolean isSuspect(Link link) {
    return link.verdict() != Link.Verdict.OK;
  }

  private static <T> boolean nearlyAll(List<T> items, Predicate<T> test) {
    return nearlyAll(items.stream().filter(test).count(), items.size());
  }

  private static boolean nearlyAll(long some, int all) {
    return some >= 2 && some >= NEARLY_ALL * all;
  }
}
