package ringside.reports.analysis.hosts;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Result;
import ringside.run.RunInfo;

/** Records what each host's speed was compared with: its peers, or a nominal rate. */
final class SpeedEvidence {
  private final Map<String, Evidence> matchedPeers = new HashMap<>();
  private final Map<String, Evidence> inconclusive = new HashMap<>();

  /** By host, the highest fraction of a nominal rate that it reached. */
  private final Map<String, Evidence.Nominal> networkEfficiency = new HashMap<>();

  private final Map<String, Evidence.Nominal> localEfficiency = new HashMap<>();
  private final Map<String, Evidence.Nominal> copyEfficiency = new HashMap<>();
  private final RunInfo run;
  private final Ceiling ceiling;

  SpeedEvidence(RunInfo run, Ceiling ceiling) {
    this.run = run;
    this.ceiling = ceiling;
  }

  /** Adds a group that is not slow. */
  void addGroup(GroupComparison group) {
    List<String> hosts = group.point().hosts(run);
    for (String host : hosts) {
      if (group.peerResult() == GroupComparison.PeerResult.UNCONFIRMED) {
        inconclusive.putIfAbsent(host, new Evidence.UnconfirmedReference(group));
      } else {
        matchedPeers.putIfAbsent(
            host,
            hosts.size() == 1 ? Evidence.Plain.KEPT_UP_ALONE : Evidence.Plain.MATCHED_IN_GROUP);
      }
    }
  }

  void addPoint(Result point) {
    double efficiency = ceiling.efficiency(point);
    if (efficiency > 0) {
      List<String> hosts = point.hosts(run);
      Map<String, Evidence.Nominal> path =
          point.series().op().has(Op.Trait.COPIES)
              ? copyEfficiency
              : hosts.size() > 1 ? networkEfficiency : localEfficiency;
      Evidence.Nominal reached =
          createNominal(
              efficiency,
              hosts.size() > 1 && !point.series().op().has(Op.Trait.COPIES),
              point.series().settings());
      hosts.forEach(host -> keepHighest(path, host, reached));
    }
  }

  void addProfile(LinkProfile profile) {
    List<Link> healthyLinks =
        profile.links().stream().filter(link -> link.verdict() == Link.Verdict.OK).toList();
    healthyLinks.stream()
        .collect(inOrder(Link::linkClass))
        .values()
        .forEach(links -> addClass(profile, links));
    boolean hasRequestedRate =
        run.plan().stream()
            .anyMatch(experiment ->
                experiment.name().equals(profile.experiment())
                    && experiment.settings().find(Words.LINK_RATE).isPresent());
    // Peers that all miss the script's own linkRate do not clear each other.
    if (hasRequestedRate) {
      profile.ends().stream()
          .map(end -> networkEfficiency.get(end.host()))
          .filter(Objects::nonNull)
          .max(Comparator.comparingDouble(Evidence.Nominal::efficiency))
          .filter(best -> !best.isMet())
          .ifPresent(best -> profile.ends().forEach(end -> inconclusive.put(end.host(), best)));
    }
  }

  private void addClass(LinkProfile profile, List<Link> links) {
    boolean isNetwork = links.getFirst().crossesHosts();
    Map<String, List<Link>> linksByHost = new HashMap<>();
    for (Link link : links) {
      Stream.of(link.a().host(), link.b().host())
          .distinct()
          .forEach(host -> linksByHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(link));
    }
    linksByHost.forEach((host, ownLinks) -> {
      if (!isNetwork && ownLinks.size() < links.size()) {
        matchedPeers.putIfAbsent(host, Evidence.Plain.MATCHED_WITHIN_HOST);
      }
      double[] efficiencies =
          ownLinks.stream().mapToDouble(link -> ceiling.efficiency(profile, link)).toArray();
      keepHighest(
          isNetwork ? networkEfficiency : localEfficiency,
          host,
          createNominal(StatUtils.percentile(efficiencies, 50), isNetwork, profile.settings()));
    });
  }

  private static Evidence.Nominal createNominal(
      double efficiency, boolean isNetwork, Settings settings) {
    return new Evidence.Nominal(efficiency, Evidence.Nominal.getMinEfficiency(settings, isNetwork));
  }

  private static void keepHighest(
      Map<String, Evidence.Nominal> path, String host, Evidence.Nominal reached) {
    if (reached.efficiency() > 0) {
      path.merge(
          host,
          reached,
          (first, second) -> first.efficiency() >= second.efficiency() ? first : second);
    }
  }

  /** A comparison that neither clears the host nor proves it bad. */
  Optional<Evidence> findInconclusive(String host) {
    return Optional.ofNullable(inconclusive.get(host));
  }

  /**
   * For a host whose network links have no peers. If {@code hasNetworkLinks}, their nominal rate
   * decides where it is known, as nothing within the host tests the network.
   */
  Optional<Evidence> findComparison(String host, boolean hasNetworkLinks) {
    Evidence network = networkEfficiency.get(host);
    return Stream.<@Nullable Evidence>of(
            hasNetworkLinks ? network : null,
            matchedPeers.get(host),
            network,
            // A fast copy does not clear slow links between GPUs, nor the reverse.
            Stream.of(localEfficiency, copyEfficiency)
                .map(path -> path.get(host))
                .filter(Objects::nonNull)
                .min(Comparator.comparingDouble(Evidence.Nominal::efficiency))
                .orElse(null))
        .flatMap(Stream::ofNullable)
        .findFirst();
  }
}
