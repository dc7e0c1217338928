package ringside.reports.render.words;

import static java.util.stream.Collectors.joining;

import java.util.List;
import ringside.plan.BandwidthUnit;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.hosts.Evidence;
import ringside.reports.analysis.hosts.GroupComparison;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.hosts.SlowCycles;
import ringside.reports.analysis.hosts.SlowPort;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Direction;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.Remeasurement;
import ringside.reports.analysis.results.LoggedFailure;
import ringside.reports.analysis.results.Result;
import ringside.reports.text.Figures;
import ringside.reports.text.Phrases;
import ringside.run.Port;
import ringside.run.Sickness;
import ringside.run.Slice;

/** Words what is known of whole hosts. */
public final class HostWords {
  private static final int MOST_LISTED = 32;

  private HostWords() {}

  static String sentence(Finding.OfHosts finding) {
    return switch (finding) {
      case Finding.HostsJudged it -> judged(it);
      case Finding.BadHost(HostVerdict it) ->
          it.host() + " " + predicate(it) + ": " + reason(it) + ".";
      case Finding.CameUpSlow(SlowPort it) ->
          "Slow port: on %s, %s came up at %s, where %s %s. Reseat it, or check its cable and firmware."
              .formatted(
                  it.hostname(),
                  name(it.port()),
                  rate(it.port()),
                  it.isBelowOwnMaximum() ? "it supports" : "its peers have",
                  rate(it.usual()));
    };
  }

  private static String judged(Finding.HostsJudged hosts) {
    String rest =
        Figures.count(hosts.good(), "host")
            + (hosts.good() == 1 ? " is good" : " are good")
            + (hosts.open().isEmpty()
                ? "."
                : ", and there is no verdict on %s (%s: %s)."
                    .formatted(
                        names(hosts.open()),
                        hosts.open().getFirst().host(),
                        reason(hosts.open().getFirst())));
    return hosts.bad().isEmpty()
        ? "No host is known to be bad. " + rest
        : "Exclude " + names(hosts.bad()) + ". " + rest;
  }

  private static String names(List<HostVerdict> hosts) {
    return hosts.stream().limit(MOST_LISTED).map(HostVerdict::host).collect(joining(", "))
        + (hosts.size() > MOST_LISTED ? " and " + (hosts.size() - MOST_LISTED) + " more" : "");
  }

  private static String predicate(HostVerdict host) {
    return switch (host.health()) {
      case HUNG -> "hangs";
      case WRONG_DATA -> "corrupts data";
      case FAILED -> "failed";
      default -> "is " + Names.of(host.health());
    };
  }

  /** The evidence, as a clause of one line. */
  public static String reason(HostVerdict host) {
    return Phrases.oneLine(describeEvidence(host.evidence()));
  }

  private static String describeEvidence(Evidence evidence) {
    return switch (evidence) {
      case Evidence.Sick(Sickness it) -> it.reason();
      case Evidence.WrongAlone(Result it) ->
          "alone, %s of %s: %s"
              .formatted(
                  Names.of(it.series().op()),
                  Bytes.text(it.sizeBytes()),
                  String.join("; ", it.notes()));
      case Evidence.WrongWithPeers(int peers) -> "wrong data with all of its " + peers + " peers";
      case Evidence.SlowLinks(LinkProfile profile, Blame blame) -> slow(blame, profile.unit());
      case Evidence.SlowAlone(Result point, double peerNanos) ->
          describeTime(point) + ", where its peers take " + Figures.time(peerNanos);
      case Evidence.UnconfirmedReference(GroupComparison group) ->
          "%s, where the fastest peers take %s; repeat the test to confirm that"
              .formatted(describeTime(group.point()), Figures.time(group.referenceNanos()));
      case Evidence.FailedTest(LoggedFailure failure) ->
          failure.isTruncation() ? failure.message() : "the log says \"" + failure.message() + "\"";
      case Evidence.FewerGpus(int gpuCount, int peerGpuCount) ->
          "fewer GPUs than its peers: %s, where they have %s".formatted(gpuCount, peerGpuCount);
      case Evidence.FewerGpuLinks(SlowPort slow) ->
          "%s carry %s, where its peers have %s"
              .formatted(name(slow.port()), rate(slow.port()), rate(slow.usual()));
      case Evidence.Stalled(Slice.Incident incident) ->
          "%s stalled for %s in the burn-in"
              .formatted(incident.detail(), Figures.time(incident.seconds() * 1e9));
      case Evidence.Throttled(String detail) -> "the driver lowered a clock (" + detail + ")";
      case Evidence.Drifting(Course.Decline decline) ->
          "%s takes %s times as long at the end of the burn-in as at its start"
              .formatted(decline.course().curve().name(), Figures.number(decline.ratio()));
      case Evidence.Unsteady(SlowCycles cycles) -> cycles.describeSlowdown();
      case Evidence.Unattributed(List<String> hosts, Evidence fault) ->
          hosts.size() == 1
              ? describeEvidence(fault)
              : "in a test of %s, %s; no single host is shown to be the cause"
                  .formatted(Phrases.list(hosts), describeEvidence(fault));
      case Evidence.Nominal nominal ->
          "it reaches %s of the nominal rate%s"
              .formatted(
                  Figures.percent(nominal.efficiency()),
                  nominal.isMet()
                      ? ""
                      : ", below %s, and no peer is faster"
                          .formatted(Figures.percent(nominal.minEfficiency())));
      case Evidence.KeptUp(int links, int slow) ->
          slow == 0
              ? Figures.count(links, "link") + " as fast as their class"
              : "%s of its %s %s short, but not through this host"
                  .formatted(slow, Figures.count(links, "link"), slow == 1 ? "falls" : "fall");
      case Evidence.Plain.KEPT_UP_ALONE -> "alone, as fast as its peers; no link was measured";
      case Evidence.Plain.MATCHED_IN_GROUP -> "its group of hosts is as fast as the others";
      case Evidence.Plain.MATCHED_WITHIN_HOST -> "its internal links are as fast as its peers'";
      case Evidence.Plain.NOT_COMPARED ->
          "its speed was compared with no peer and no nominal rate; run accept on three or more hosts of its kind, or set linkRate";
      case Evidence.Plain.NOT_MEASURED -> "no test on it was completed";
      case Evidence.Plain.NOT_PLANNED -> "the script needs fewer hosts";
      case Evidence.Plain.RUN_UNFINISHED -> "the run stopped early";
      case Evidence.Plain.AMONG_WRONG_DATA ->
          "it had a part in wrong data that no one host explains";
      case Evidence.Plain.AMONG_SLOW_LINKS ->
          "its links fall short, but it is not shown to be the cause; pair it with a good host";
    };
  }

  private static String describeTime(Result point) {
    return "%s of %s takes %s"
        .formatted(
            Names.of(point.series().op()),
            Bytes.text(point.sizeBytes()),
            Figures.time(point.medianNanos()));
  }

  private static String slow(Blame blame, BandwidthUnit unit) {
    Remeasurement typical = blame.typical();
    boolean both = blame.direction() == Direction.BOTH;
    return "%s %s %s%s, where its peers reach %s"
        .formatted(
            blame.kind() == Blame.Culprit.RANK ? blame.subject() : "it",
            both ? "reaches" : Names.of(blame.direction()) + "s at",
            Figures.bandwidth(blame.slowGBps(), unit),
            typical.link().crossesHosts() ? "" : " within the host",
            Figures.bandwidth(both ? typical.peersGBps() : typical.peersOneWayGBps(), unit));
  }

  static String name(Port port) {
    return switch (port.medium()) {
      case RDMA, ETHERNET -> port.device();
      case PCIE -> "the slot of " + port.device();
      case GPU_LINK -> "the links of the GPU at " + port.device();
    };
  }

  private static String rate(Port port) {
    return Figures.bandwidth(port.rateGBps(), BandwidthUnit.GIGABYTES)
        + (port.state().isEmpty() ? "" : " (" + port.state() + ")");
  }
}
