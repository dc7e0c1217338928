package ringside.reports.analysis.findings;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.plan.HostFailure;
import ringside.plan.Metric;
import ringside.plan.Words;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.analysis.hosts.Ceiling;
import ringside.reports.analysis.hosts.Evidence;
import ringside.reports.analysis.hosts.GroupComparison;
import ringside.reports.analysis.hosts.HostJudge;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.hosts.SlowCycles;
import ringside.reports.analysis.hosts.SlowPort;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkClass;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.links.LoggedLinks;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.LoggedFailure;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.analysis.steps.Breakdown;
import ringside.run.BurnInCoverage;
import ringside.run.Check;
import ringside.run.LinkRound;
import ringside.run.StoredRun;

/** All that a stored run's samples show. Making it writes nothing. */
public record Analysis(
    StoredRun run,
    List<Result> results,
    List<Sweep> sweeps,
    List<LinkProfile> links,
    List<HostVerdict> hosts,
    List<SlowGroup> slowGroups,
    Ceiling ceiling,
    List<BurnIn> burnIns,
    List<BurnInCoverage> shortBurnIns,
    List<Breakdown> steps,
    List<ExpectationResult> expectations,
    Optional<Comparison> comparison) {

  public static Analysis of(StoredRun run) {
    List<Result> results = Result.allOf(run);
    List<Sweep> sweeps = Sweep.allOf(run.info(), results);
    List<LinkProfile> links = new ArrayList<>(LinkProfile.allOf(run));
    links.addAll(LoggedLinks.allOf(run.info(), results));
    List<GroupComparison> groups =
        new ArrayList<>(GroupComparator.compareLogs(run.info(), results));
    sweeps.forEach(sweep -> groups.addAll(GroupComparator.compareCurves(run.info(), sweep)));
    List<BurnIn> burnIns = BurnIn.allOf(run, sweeps);
    List<BurnInCoverage> shortBurnIns = BurnInCoverage.findIncomplete(run);
    Ceiling ceiling = new Ceiling(run.info());
    HostJudge judge = new HostJudge(run.info(), results, links, ceiling);
    groups.forEach(judge::addGroup);
    burnIns.forEach(judge::addBurnIn);
    // In an import, an incomplete log affects only its own hosts.
    List<HostVerdict> hosts =
        judge.createVerdicts(
            results.stream().anyMatch(Result::isMean)
                || (shortBurnIns.isEmpty()
                    && new CurveFindings(Curve.allOf(sweeps)).coversPlan(run.info())));
    return new Analysis(
        run,
        results,
        sweeps,
        links,
        hosts,
        SlowGroup.selectSlow(run.info(), groups),
        ceiling,
        burnIns,
        shortBurnIns,
        Breakdown.allOf(run, sweeps),
        ExpectationResult.allOf(run.info(), sweeps, links, hosts, ceiling),
        ComparisonFile.read(run));
  }

  /** Whether it holds another tool's logs. */
  public boolean isImported() {
    return results.stream().anyMatch(Result::isMean);
  }

  /** Whether the script asks how its hosts fare, and not only how fast they are. */
  public boolean asksOfHosts() {
    return run.info().hosts().stream().anyMatch(host -> host.leftOutFrom() != null)
        || run.info().plan().stream()
            .anyMatch(one ->
                one.settings().find(Words.ON_HOST_FAILURE).orElse(HostFailure.STOP)
                        != HostFailure.STOP
                    || one.expectations().stream()
                        .anyMatch(it -> it.metric() == Metric.NO_BAD_HOSTS));
  }

  /** Faults, then results, then what to doubt in them, and the run's own warnings last. */
  public List<Finding> findings() {
    CurveFindings curves = new CurveFindings(Curve.allOf(sweeps));
    List<Finding> found = new ArrayList<>(curves.faults(run.info()));
    shortBurnIns.forEach(coverage -> found.add(new ShortBurnIn(coverage)));
    LoggedFailure.findAll(run.info()).stream()
        .filter(failure -> !failure.isTruncation())
        .forEach(failure -> found.add(new FailedLogTest(failure)));
    curves.busyMachine().ifPresent(found::add);
    links.forEach(profile -> found.addAll(ofLinks(profile)));
    SlowPort.allOf(run.info()).forEach(slow -> found.add(new Finding.CameUpSlow(slow)));
    burnIns.forEach(burnIn -> found.addAll(ofBurnIn(burnIn)));
    found.addAll(SlowGroup.createFindings(slowGroups));
    SlowCycles.findAll(run.info(), results).forEach(test -> found.add(new UnsteadyLogTest(test)));
    // A log has no times by rank, and the search reads all samples again.
    found.addAll(isImported() ? List.of() : Straggler.findings(run));
    found.addAll(AxisRanking.findings(run.info(), sweeps));
    curves.headlines().stream()
        .filter(one ->
            !(one instanceof Finding.Unmodelled it
                && steps.stream().anyMatch(step -> step.curve().key().equals(it.curve().key()))))
        .forEach(found::add);
    for (Breakdown step : steps) {
      found.add(new Finding.StepTimed(step));
      if (!step.stalled().isEmpty()) {
        found.add(new Finding.NothingHidden(step, step.stalled()));
      }
    }
    found.addAll(ObservedPlacement.findings(run.info()));
    found.addAll(curves.doubts());
    List<Finding> gates = new ArrayList<>(ExpectationResult.findings(expectations));
    comparison.ifPresent(one -> ComparisonFindings.of(one).forEach(it -> gates.add(located(it))));
    // Faults of the run itself come first, as they may be why a gate failed.
    found.addAll(
        (int) found.stream().takeWhile(one -> one.severity() == Severity.FAULT).count(), gates);
    found.addAll(0, ofHosts());
    run.info().warnings().forEach(warning -> found.add(new Finding.RunWarned(warning)));
    return found;
  }

  private List<Finding> ofHosts() {
    Finding.HostsJudged judged = new Finding.HostsJudged(hosts);
    List<Finding> found = new ArrayList<>();
    if (asksOfHosts() || (hosts.size() > 1 && !judged.bad().isEmpty())) {
      found.add(judged);
      judged.bad().forEach(bad -> found.add(new Finding.BadHost(bad)));
    }
    return found;
  }

  private List<Finding> ofBurnIn(BurnIn burnIn) {
    List<Finding> found = new ArrayList<>(List.of(new Finding.BurnedIn(burnIn)));
    burnIn.incidents().forEach(alike -> found.add(new Finding.Troubled(burnIn, alike)));
    for (Course.Decline decline : burnIn.declines()) {
      found.add(
          new Finding.Declined(
              burnIn, decline, decline.course().curve().points().getFirst().hosts(run.info())));
    }
    return found;
  }

  // A slower tier of the network is so by design.
  private List<Finding> belowNominal(LinkProfile profile) {
    Map<LinkClass, List<Link>> healthy =
        profile.links().stream()
            .filter(link -> link.verdict() == Link.Verdict.OK)
            .collect(inOrder(Link::linkClass));
    List<Finding> found = new ArrayList<>();
    boolean networkSeen = false;
    for (LinkProfile.Tier tier : profile.classes()) {
      List<Link> alike = healthy.getOrDefault(tier.linkClass(), List.of());
      boolean network = alike.stream().anyMatch(Link::crossesHosts);
      double efficiency =
          StatUtils.percentile(
              alike.stream().mapToDouble(link -> ceiling.efficiency(profile, link)).toArray(), 50);
      if (!(network && networkSeen)
          && efficiency < Evidence.Nominal.getMinEfficiency(profile.settings(), network)) {
        found.add(new Finding.BelowNominal(profile, tier.linkClass(), efficiency));
      }
      networkSeen |= network;
    }
    return found;
  }

  /** An older comparison.json has only the name of a stretch's curve or link. */
  private Finding located(Finding finding) {
    if (!(finding instanceof Finding.Moved(Comparison.Stretch it)) || !it.columns().isEmpty()) {
      return finding;
    }
    Map<String, String> columns =
        Stream.concat(
                Curve.allOf(sweeps).stream()
                    .filter(curve -> curve.name().equals(it.subject()))
                    .map(curve -> curve.key().columns()),
                links.stream()
                    .flatMap(profile ->
                        profile.links().stream()
                            .filter(link -> profile.name(link).equals(it.subject()))
                            .map(profile::columns)))
            .findFirst()
            .orElse(Map.of());
    return new Finding.Moved(
        new Comparison.Stretch(
            it.subject(), it.where(), it.ratio(), it.outcome(), columns, null, null));
  }

  private List<Finding> ofLinks(LinkProfile profile) {
    List<Finding> found = new ArrayList<>();
    faulty(profile, Check.WRONG).ifPresent(found::add);
    profile.blames().stream()
        .sorted(Comparator.comparing(blame -> !blame.isConfirmed()))
        .forEach(blame -> found.add(new Finding.Blamed(profile, blame)));
    found.addAll(belowNominal(profile));
    if (!profile.links().isEmpty()) {
      found.add(new Finding.LinkClasses(profile));
    }
    if (!profile.hasLargeSizes()) {
      found.add(new Finding.SmallLinkSizes(profile));
    }
    if (profile.cpuWaitShare() > CurveFindings.MOST_CPU_WAIT) {
      found.add(new Finding.BusyLinks(profile));
    }
    faulty(profile, Check.UNSUPPORTED).ifPresent(found::add);
    return found;
  }

  private static Optional<Finding> faulty(LinkProfile profile, Check check) {
    List<LinkRound.Fault> faults =
        profile.faults().stream().filter(fault -> fault.check() == check).toList();
    return faults.isEmpty()
        ? Optional.empty()
        : Optional.of(new Finding.FaultyLinks(profile, check, faults));
  }
}
