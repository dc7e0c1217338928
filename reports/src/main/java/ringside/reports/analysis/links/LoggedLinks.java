package ringside.reports.analysis.links;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import ringside.plan.BandwidthUnit;
import ringside.plan.Links;
import ringside.plan.Wiring;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.LoggedTest;
import ringside.reports.analysis.results.PeerReference;
import ringside.reports.analysis.results.Result;
import ringside.run.Check;
import ringside.run.LinkRound;
import ringside.run.RunInfo;

/** Makes a profile of another tool's test that ran on pairs of hosts. Each host is one end. */
public final class LoggedLinks {
  /** A time is taken for alpha up to this size. */
  private static final long LARGEST_FOR_ALPHA = 1024;

  private final LoggedTest test;
  private final Map<String, Endpoint> ends = new LinkedHashMap<>();

  /** The ranks of links that are slow only against a single link that was measured once. */
  private final Set<List<Integer>> unconfirmedLinks = new HashSet<>();

  private LoggedLinks(RunInfo run, LoggedTest test) {
    this.test = test;
    Map<String, String> modelsByHost = new TreeMap<>();
    test.byHosts().values().stream()
        .flatMap(points -> points.getFirst().ranks(run).stream())
        .forEach(rank -> modelsByHost.putIfAbsent(rank.host(), Endpoint.getGpuModel(rank)));
    modelsByHost.forEach((host, model) ->
        ends.put(
            host,
            new Endpoint(ends.size(), ends.size(), host, null, Wiring.NONE, model, "", true)));
  }

  public static List<LinkProfile> allOf(RunInfo run, List<Result> results) {
    List<LoggedTest> tests = LoggedTest.findPairwise(run, results);
    List<String> axes = Axes.swept(tests.stream().map(LoggedTest::settings).toList());
    return tests.stream()
        .map(test ->
            new LoggedLinks(run, test).profile(Axes.label(Axes.valuesOn(axes, test.settings()))))
        .toList();
  }

  private LinkProfile profile(String label) {
    List<PairCost> readings = new ArrayList<>();
    List<LinkRound.Fault> faults = new ArrayList<>();
    test.byHosts()
        .forEach((pair, points) -> {
          Endpoint a = Objects.requireNonNull(ends.get(pair.getFirst()));
          Endpoint b = Objects.requireNonNull(ends.get(pair.getLast()));
          points.stream()
              .filter(point -> point.check() == Check.WRONG)
              .findFirst()
              .ifPresentOrElse(
                  point ->
                      faults.add(
                          new LinkRound.Fault(
                              a.rank(),
                              b.rank(),
                              point.sizeBytes(),
                              Check.WRONG,
                              String.join("; ", point.notes()))),
                  () ->
                      cost(pair, points)
                          .ifPresent(cost -> readings.add(new PairCost(a, b, cost, Ways.UNKNOWN))));
        });
    double limit = 1 - test.settings().get(Links.TOLERANCE);
    List<Endpoint> all = List.copyOf(ends.values());
    // A log cannot be measured again, so its suspects are slow if their reference is confirmed.
    List<Link> links =
        Tiers.settle(Tiers.classify(readings, all.size(), limit, this::allowsLoneReference))
            .stream()
            .map(link ->
                link.verdict() == Link.Verdict.OK || unconfirmedLinks.contains(link.ranks())
                    ? link
                    : link.judged(Link.Verdict.SLOW))
            .sorted(Link.BY_RANKS)
            .toList();
    Result first = test.byHosts().values().iterator().next().getFirst();
    return new LinkProfile(
        first.series().experiment(),
        label,
        test.settings(),
        BandwidthUnit.GIGABYTES,
        first.firstLaunch(),
        List.of(test.sizeBytes()),
        all,
        test.byHosts().size(),
        links,
        LinkProfile.classesOf(links),
        Blames.of(links, all).stream().map(blame -> confirmed(blame, limit)).toList(),
        faults,
        true,
        0);
  }

  private boolean allowsLoneReference(PairCost lone, List<PairCost> slower) {
    List<String> pair = List.of(lone.a().host(), lone.b().host());
    if (test.at(pair, test.sizeBytes()).filter(PeerReference::isRepeated).isPresent()) {
      return true;
    }
    double speedup =
        Cost.standard(slower.stream().mapToDouble(PairCost::beta).toArray()) / lone.beta();
    boolean needsConfirmation = PeerReference.needsConfirmation(speedup, slower.size() + 1);
    if (needsConfirmation) {
      slower.forEach(link -> unconfirmedLinks.add(link.getRanks()));
    }
    return needsConfirmation;
  }

  /** Bandwidth is the busbw at the test's size, the figure that people compare such logs by. */
  private Optional<Cost> cost(List<String> pair, List<Result> points) {
    double alpha =
        points.stream()
            .filter(point ->
                point.isSound() && point.sizeBytes() > 0 && point.sizeBytes() <= LARGEST_FOR_ALPHA)
            .min(Comparator.comparingLong(Result::sizeBytes))
            .map(Result::medianNanos)
            .orElse(Double.NaN);
    return test.at(pair, test.sizeBytes())
        .flatMap(Result::busbwGBps)
        .map(busbw -> new Cost(alpha, 1 / busbw));
  }

  private static Blame confirmed(Blame blame, double limit) {
    List<Remeasurement> asLogged =
        blame.links().stream()
            .filter(link -> link.verdict() == Link.Verdict.SLOW)
            .map(link ->
                new Remeasurement(
                    link,
                    link.cost(),
                    Ways.UNKNOWN,
                    link.linkClass().cost().bandwidthGBps(),
                    Double.NaN,
                    limit))
            .toList();
    return new Blame(blame.kind(), blame.subject(), blame.links(), asLogged);
  }
}
