package ringside.reports.render.words;

import static java.util.stream.Collectors.joining;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Direction;
import ringside.reports.analysis.links.Endpoint;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkClass;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.LinkProfile.Tier;
import ringside.reports.analysis.links.Remeasurement;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.Check;
import ringside.run.LinkRound;

/** Words what a profile of links shows. */
record LinkWords(LinkProfile profile) {
  static String sentence(Finding.OfLinks finding) {
    LinkProfile profile = finding.profile();
    LinkWords words = new LinkWords(profile);
    return switch (finding) {
      case Finding.Blamed it ->
          it.blame().isConfirmed() ? words.slow(it.blame()) : words.suspect(it.blame());
      case Finding.LinkClasses _ -> words.classes();
      case Finding.BelowNominal it ->
          "Evenly slow: the healthy links of the class '%s' reach %s, which is %s of their nominal rate. Look for a setting that all hosts share; where ranks share a NIC, try 'concurrent false'."
              .formatted(
                  it.linkClass().name(),
                  words.rate(it.linkClass().cost().bandwidthGBps()),
                  Figures.percent(it.efficiency()));
      case Finding.SmallLinkSizes _ ->
          "The links' largest size, %s, takes little longer than the smallest, so their bandwidths are unsure. Give links larger sizes."
              .formatted(Bytes.text(profile.sizes().getLast()));
      case Finding.BusyLinks _ ->
          "While links were timed, a rank waited for a CPU for up to %s of the time, so their figures may show the CPUs' load. Give each rank a core with no other work."
              .formatted(Figures.percent(profile.cpuWaitShare()));
      case Finding.FaultyLinks it ->
          it.check() == Check.WRONG
              ? "Wrong data " + words.between(it.faults()) + ". These links have no figures."
              : "Unsupported, so not measured, " + words.between(it.faults()) + ".";
    };
  }

  static List<String> details(Finding.OfLinks finding) {
    if (finding instanceof Finding.Blamed(LinkProfile profile, Blame blame)
        && blame.isConfirmed()) {
      LinkWords words = new LinkWords(profile);
      return Stream.concat(
              blame.rechecks().stream().filter(one -> one.peersOneWayGBps() > 0).map(words::alone),
              Stream.of(words.others(blame.typical().link().linkClass())))
          .toList();
    }
    return List.of();
  }

  private String slow(Blame blame) {
    Remeasurement typical = blame.typical();
    return "Slow %s: %s reaches %s%s, where its peers reach %s%s."
        .formatted(
            Names.of(blame.kind()),
            blame.subject(),
            rate(typical.cost().bandwidthGBps()),
            extent(blame),
            rate(typical.peersGBps()),
            direction(blame));
  }

  private String suspect(Blame blame) {
    Link first = blame.links().getFirst();
    return "Suspect %s: %s reached %s%s, where its class reaches %s. It was not measured again alone, so other traffic may be the cause."
        .formatted(
            Names.of(blame.kind()),
            blame.subject(),
            rate(first.cost().bandwidthGBps()),
            extent(blame),
            rate(first.linkClass().cost().bandwidthGBps()));
  }

  private static String extent(Blame blame) {
    int links = blame.links().size();
    if (links == 1) {
      return "";
    }
    long crossing = blame.links().stream().filter(Link::crossesHosts).count();
    String kind = crossing == 0 ? " within the host" : crossing == links ? " over the network" : "";
    return blame.kind() == Blame.Culprit.LINK
        ? " in " + links + " pairs of ranks"
        : " on " + links + " links" + kind;
  }

  private String direction(Blame blame) {
    Direction way = blame.direction();
    Link link = blame.typical().link();
    if (way == Direction.BOTH) {
      return "";
    }
    return "; it is slow only %s, at %s"
        .formatted(
            blame.kind() == Blame.Culprit.LINK
                ? "from " + (way == Direction.SEND ? link.a() : link.b()).name()
                : "to " + Names.of(way),
            rate(blame.slowGBps()));
  }

  private String alone(Remeasurement recheck) {
    return "Alone, %s reaches %s, and %s back; healthy links reach %s one way."
        .formatted(
            recheck.link().name(),
            rate(recheck.ways().outGBps()),
            rate(recheck.ways().backGBps()),
            rate(recheck.peersOneWayGBps()));
  }

  private String others(LinkClass linkClass) {
    DoubleSummaryStatistics healthy =
        profile.classes().stream()
            .filter(tier -> tier.linkClass().name().equals(linkClass.name()))
            .findAny()
            .orElseThrow()
            .healthy();
    return "In the profile, the class '%s' has %s at %s."
        .formatted(
            linkClass.name(),
            Figures.count(healthy.getCount(), "healthy link"),
            Phrases.span(rate(healthy.getMin()), rate(healthy.getMax())));
  }

  private String classes() {
    List<Tier> tiers = profile.classes();
    String classes =
        tiers.stream()
            .map(tier ->
                "%s (%s): %s%s"
                    .formatted(
                        tier.linkClass().name(),
                        Figures.count(tier.links(), "link"),
                        tier.linkClass().cost().alphaNanos() >= 0
                            ? "alpha " + Figures.time(tier.linkClass().cost().alphaNanos()) + ", "
                            : "",
                        rate(tier.linkClass().cost().bandwidthGBps())))
            .collect(joining("; "));
    String verdict =
        tiers.stream().allMatch(tier -> tier.links() == 1)
            ? " No link has a peer to be held against."
            : profile.blames().isEmpty() ? " None is slow for its class." : "";
    return "%s%s among %s, by class. %s.%s"
        .formatted(
            profile.links().size() == profile.pairs()
                ? ""
                : "Only " + profile.links().size() + " of ",
            Figures.count(profile.pairs(), "link"),
            Figures.count(
                profile.ends().size(), profile.ends().getFirst().isHost() ? "host" : "rank"),
            Character.toUpperCase(classes.charAt(0)) + classes.substring(1),
            verdict);
  }

  private String between(List<LinkRound.Fault> faults) {
    List<Endpoint> ends = profile.ends();
    boolean ofHosts = ends.getFirst().isHost();
    return "between %s%s (%s at %s)"
        .formatted(
            ofHosts ? "" : "ranks ",
            Phrases.list(
                faults.stream()
                    .map(one ->
                        ofHosts
                            ? ends.get(one.from()).host() + " with " + ends.get(one.to()).host()
                            : one.from() + "-" + one.to())
                    .distinct()
                    .toList()),
            faults.getFirst().note(),
            Bytes.text(faults.getFirst().sizeBytes()));
  }

  private String rate(double gigabytesPerSecond) {
    return Figures.bandwidth(gigabytesPerSecond, profile.unit());
  }
}
