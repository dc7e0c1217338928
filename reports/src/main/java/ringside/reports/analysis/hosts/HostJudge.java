package ringside.reports.analysis.hosts;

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
import java.util.stream.Stream;
import ringside.plan.Host;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.LoggedFailure;
import ringside.reports.analysis.results.Result;
import ringside.run.Check;
import ringside.run.GpuInfo;
import ringside.run.HostRecord;
import ringside.run.Port;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * Gives each host of a run its verdict. A host is good only if it was measured in full, matched its
 * peers or a nominal rate, and took part in no unexplained fault.
 */
public final class HostJudge {
  private final RunInfo run;
  private final LinkEvidence links;
  private final FaultEvidence faults;
  private final SpeedEvidence speeds;
  private final Map<String, Evidence> wrongAlone = new HashMap<>();
  private final Set<String> measuredHosts = new HashSet<>();

  /** The hosts of each group that gave wrong data. */
  private final Set<Set<String>> wrongGroups = new HashSet<>();

  public HostJudge(RunInfo run, List<Result> results, List<LinkProfile> profiles, Ceiling ceiling) {
    this.run = run;
    links = new LinkEvidence(profiles);
    faults = new FaultEvidence(run);
    speeds = new SpeedEvidence(run, ceiling);
    GpuCounts.findMissingGpus(run, results, profiles).forEach(faults::addProven);
    addMissingGpuLinks();
    faults.addSlowCycles(SlowCycles.findAll(run, results));
    readChecks(LoggedFailure.excludeAborted(run, results));
    for (LinkProfile profile : profiles) {
      speeds.addProfile(profile);
      profile.links().stream()
          .flatMap(link -> Stream.of(link.a().host(), link.b().host()))
          .forEach(measuredHosts::add);
    }
  }

  /** Different GPU models have different links by design. */
  private void addMissingGpuLinks() {
    long modelCount =
        run.launches().stream()
            .flatMap(launch -> launch.ranks().stream())
            .map(RankInfo::device)
            .filter(Objects::nonNull)
            .map(GpuInfo::model)
            .distinct()
            .count();
    SlowPort.allOf(run).stream()
        .filter(slow -> modelCount == 1 && slow.port().medium() == Port.Medium.GPU_LINK)
        .forEach(slow -> faults.addProven(slow.hostname(), new Evidence.FewerGpuLinks(slow)));
  }

  public void addBurnIn(BurnIn burnIn) {
    faults.addBurnIn(burnIn);
  }

  /** A group of one rank only copies memory, so it is ignored. */
  public void addGroup(GroupComparison group) {
    Result point = group.point();
    if (point.series().members().size() == 1) {
      return;
    }
    if (group.peerResult() == GroupComparison.PeerResult.SLOW) {
      faults.add(point.hosts(run), new Evidence.SlowAlone(point, group.referenceNanos()));
    } else {
      speeds.addGroup(group);
    }
  }

  /**
   * Returns the verdicts in the order that the script names the hosts.
   *
   * @param isComplete whether the run measured all that it planned
   */
  public List<HostVerdict> createVerdicts(boolean isComplete) {
    List<HostRecord> hosts = roster(run);
    Set<String> faulty = new HashSet<>();
    Map<String, Evidence> badHosts = new HashMap<>();
    for (HostRecord host : hosts) {
      fault(host).ifPresent(_ -> faulty.add(host.hostname()));
      findWorstFault(host).ifPresent(fault -> badHosts.put(host.hostname(), fault));
    }
    return hosts.stream()
        .map(host ->
            createVerdict(
                host,
                findWorstFault(host)
                    .orElseGet(() -> withoutFault(host.hostname(), faulty, badHosts, isComplete))))
        .toList();
  }

  // Older runs name their hosts only as their ranks saw them.
  private static List<HostRecord> roster(RunInfo run) {
    return !run.hosts().isEmpty()
        ? run.hosts()
        : run.launches().stream()
            .flatMap(launch -> launch.ranks().stream())
            .map(rank -> HostRecord.of(rank.host(), rank.host()))
            .distinct()
            .toList();
  }

  private void readChecks(List<Result> results) {
    Map<List<Object>, List<Result>> alone = new HashMap<>();
    for (Result point : results) {
      List<String> hosts = point.hosts(run);
      if (point.check() == Check.WRONG) {
        wrongGroups.add(Set.copyOf(hosts));
      } else if (point.isSound()) {
        measuredHosts.addAll(hosts);
        speeds.addPoint(point);
      }
      if (hosts.size() == 1 && point.times().isPresent()) {
        alone
            .computeIfAbsent(
                List.of(point.series().settings(), point.sizeBytes()), _ -> new ArrayList<>())
            .add(point);
      }
    }
    // Where every host is wrong alike, the library is more likely to be than they are.
    for (List<Result> peers : alone.values()) {
      if (peers.stream().anyMatch(point -> point.check() == Check.OK)) {
        peers.stream()
            .filter(point -> point.check() == Check.WRONG)
            .forEach(point ->
                wrongAlone.putIfAbsent(
                    point.hosts(run).getFirst(), new Evidence.WrongAlone(point)));
      }
    }
  }

  private Optional<Evidence> fault(HostRecord host) {
    return Optional.ofNullable(host.sickness())
        .<Evidence>map(Evidence.Sick::new)
        .or(() -> Optional.ofNullable(wrongAlone.get(host.hostname())))
        .or(() -> links.wrong(host.hostname()));
  }

  private Optional<Evidence> findWorstFault(HostRecord host) {
    return fault(host)
        .or(() ->
            Stream.concat(
                    links.slow(host.hostname()).stream(),
                    faults.getProven(host.hostname()).stream())
                .min(Comparator.comparingInt(HostJudge::getPriority)));
  }

  /** Of several faults, the lowest value gives the verdict, as it is the likelier root cause. */
  private static int getPriority(Evidence fault) {
    return switch (fault) {
      case Evidence.FailedTest _ -> 0;
      case Evidence.FewerGpus _, Evidence.FewerGpuLinks _ -> 1;
      case Evidence.SlowLinks _, Evidence.SlowAlone _ -> 2;
      default -> 3;
    };
  }

  private HostVerdict createVerdict(HostRecord host, Evidence evidence) {
    String name = host.hostname();
    double bandwidth =
        evidence instanceof Evidence.SlowLinks(var _, Blame blame)
            ? blame.slowGBps()
            : links.medianGBps(name);
    // Slurm knows no users' names, and no localhost.
    String listed =
        host.host().equals(Host.LOCAL.address()) && !name.isEmpty()
            ? name
            : host.host().replaceFirst("^\\w[\\w.-]*@", "");
    return new HostVerdict(listed, name, evidence, bandwidth);
  }

  private Evidence withoutFault(
      String host, Set<String> faulty, Map<String, Evidence> badHosts, boolean isComplete) {
    if (host.isEmpty()) {
      return run.plan().isEmpty() ? Evidence.Plain.NOT_MEASURED : Evidence.Plain.NOT_PLANNED;
    }
    if (!faulty.containsAll(links.wrongWith(host))
        || wrongGroups.stream()
            .anyMatch(group -> group.contains(host) && Collections.disjoint(group, faulty))) {
      return Evidence.Plain.AMONG_WRONG_DATA;
    }
    Optional<Evidence> unexplained = faults.findUnexplained(host, badHosts);
    if (unexplained.isPresent()) {
      return unexplained.get();
    }
    if (!measuredHosts.contains(host)) {
      return Evidence.Plain.NOT_MEASURED;
    }
    if (!isComplete) {
      return Evidence.Plain.RUN_UNFINISHED;
    }
    return speeds
        .findInconclusive(host)
        .or(() -> links.otherwise(host))
        .or(() -> speeds.findComparison(host, links.medianGBps(host) > 0))
        .orElse(Evidence.Plain.NOT_COMPARED);
  }
}
