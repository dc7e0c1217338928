package ringside.reports.analysis.hosts;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Endpoint;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.run.Check;
import ringside.run.LinkRound;

/** What the profiles of links say of each host, by host name. */
final class LinkEvidence {
  private static final class Tallies {
    int healthy;
    int unexplained;
    boolean hasPeerLinks;
    final DescriptiveStatistics networkGBps = new DescriptiveStatistics();
    final Set<String> wrongWith = new HashSet<>();
  }

  private final Map<String, Tallies> hosts = new HashMap<>();
  private final Map<String, Evidence> slow = new HashMap<>();
  private final Set<String> suspects = new HashSet<>();

  LinkEvidence(List<LinkProfile> profiles) {
    for (LinkProfile profile : profiles) {
      profile.links().forEach(this::count);
      profile.links().stream()
          .filter(Link::crossesHosts)
          .collect(inOrder(Link::linkClass))
          .values()
          .forEach(this::markHostsWithPeers);
      Map<Integer, String> hostOfRank = new HashMap<>();
      profile.ends().forEach(end -> hostOfRank.put(end.rank(), end.host()));
      for (LinkRound.Fault fault : profile.faults()) {
        if (fault.check() == Check.WRONG) {
          String from = hostOfRank.getOrDefault(fault.from(), "");
          String to = hostOfRank.getOrDefault(fault.to(), "");
          of(from).wrongWith.add(to);
          of(to).wrongWith.add(from);
        }
      }
    }
    profiles.forEach(profile -> profile.blames().forEach(blame -> assign(profile, blame)));
  }

  private Tallies of(String host) {
    return hosts.computeIfAbsent(host, _ -> new Tallies());
  }

  /** A host is compared only if its class also has a link between two other hosts. */
  private void markHostsWithPeers(List<Link> classLinks) {
    classLinks.stream()
        .flatMap(link -> Stream.of(link.a().host(), link.b().host()))
        .collect(groupingBy(host -> host, counting()))
        .forEach((host, linkCount) -> of(host).hasPeerLinks |= linkCount < classLinks.size());
  }

  private void count(Link link) {
    if (link.crossesHosts()) {
      for (Endpoint end : List.of(link.a(), link.b())) {
        of(end.host()).healthy += link.verdict() == Link.Verdict.OK ? 1 : 0;
        of(end.host()).networkGBps.addValue(link.cost().bandwidthGBps());
      }
    }
  }

  private void assign(LinkProfile profile, Blame blame) {
    Link first = blame.links().getFirst();
    Optional<Endpoint> culprit =
        blame
            .culprit(first)
            .or(() -> Optional.of(first.a()).filter(_ -> !first.crossesHosts()))
            .or(() -> neverFast(blame, first));
    if (blame.kind() == Blame.Culprit.RAIL) {
      blame.links().forEach(link -> Collections.addAll(suspects, link.a().host(), link.b().host()));
    } else if (culprit.isEmpty()) {
      for (Link link : blame.kind() == Blame.Culprit.LINK ? blame.links() : List.<Link>of()) {
        of(link.a().host()).unexplained++;
        of(link.b().host()).unexplained++;
      }
    } else if (!blame.isConfirmed()) {
      suspects.add(culprit.get().host());
    } else {
      // Seen from the host, so that its direction is the host's.
      Blame seen =
          blame.kind() == Blame.Culprit.LINK
              ? new Blame(Blame.Culprit.HOST, culprit.get().host(), blame.links(), blame.rechecks())
              : blame;
      slow.putIfAbsent(culprit.get().host(), new Evidence.SlowLinks(profile, seen));
    }
  }

  /** The end of a slow link that has no fast one, where the other end has. */
  private Optional<Endpoint> neverFast(Blame blame, Link link) {
    boolean a = of(link.a().host()).healthy == 0;
    return blame.kind() != Blame.Culprit.LINK || a == (of(link.b().host()).healthy == 0)
        ? Optional.empty()
        : Optional.of(a ? link.a() : link.b());
  }

  /** Wrong with all that it met, two or more of which were right with others. */
  Optional<Evidence> wrong(String host) {
    Tallies own = of(host);
    long witnesses = own.wrongWith.stream().filter(peer -> of(peer).healthy > 0).count();
    return witnesses >= 2 && own.healthy == 0
        ? Optional.of(new Evidence.WrongWithPeers(own.wrongWith.size()))
        : Optional.empty();
  }

  Set<String> wrongWith(String host) {
    return of(host).wrongWith;
  }

  /** NaN without links over the network. */
  double medianGBps(String host) {
    return of(host).networkGBps.getPercentile(50);
  }

  Optional<Evidence> slow(String host) {
    return Optional.ofNullable(slow.get(host));
  }

  /** Empty for a host without network links, or if these are healthy and have no peers. */
  Optional<Evidence> otherwise(String host) {
    Tallies own = of(host);
    boolean hasLinks = own.networkGBps.getN() > 0;
    if (suspects.contains(host)
        || own.unexplained > own.healthy
        || (hasLinks && own.healthy == 0)) {
      return Optional.of(Evidence.Plain.AMONG_SLOW_LINKS);
    }
    return own.hasPeerLinks
        ? Optional.of(new Evidence.KeptUp(own.healthy + own.unexplained, own.unexplained))
        : Optional.empty();
  }
}
