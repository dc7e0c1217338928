package ringside.reports.analysis.links;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ringside.fault.BadInput;
import ringside.plan.LinkPlan;
import ringside.plan.Links;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.analysis.results.Axes;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.RankInfo;
import ringside.run.RunInfo.PlannedExperiment;
import ringside.run.StoredRun;

/** Gathers the stored rounds of one series of links into a profile. */
final class ProfileReader {
  /** Below this many alphas, a pair's longest time is more start-up than transfer. */
  private static final int LARGE_ALPHAS = 4;

  private record Key(String experiment, Settings settings) {}

  private record Reading(Cost cost, Ways ways) {}

  private record Pair(int from, int to) {
    // The default would put half a million pairs of small numbers into 32,000 buckets.
    @Override
    public int hashCode() {
      return from * 65_599 + to;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Pair(int a, int b) && a == from && b == to;
    }
  }

  private final PlannedExperiment experiment;
  private final LinkPlan series;

  /** A cost from each launch. */
  private final Map<Pair, List<Reading>> costs = new HashMap<>();

  private final List<LinkRound.Fault> faults = new ArrayList<>();
  private final Rechecks rechecks;
  private final double limit;
  private final LaunchInfo launch;
  private double cpuWaitShare;
  private int rungs;
  private int largeLessSmall;

  private ProfileReader(PlannedExperiment experiment, LinkPlan series, LaunchInfo launch) {
    this.launch = launch;
    this.experiment = experiment;
    this.series = series;
    limit = 1 - series.settings().get(Links.TOLERANCE);
    rechecks = new Rechecks(limit);
  }

  static List<LinkProfile> profiles(StoredRun run) {
    Map<Key, ProfileReader> all = new LinkedHashMap<>();
    run.forEachLinkRound(round -> {
      Key key = new Key(round.experiment(), round.settings().with(Links.PASS, Links.Pass.PROFILE));
      Links.Pass pass =
          round
              .settings()
              .find(Links.PASS)
              .orElseThrow(() -> damaged(run, "a round of links names no pass"));
      LaunchInfo launch =
          run.info().launches().stream()
              .filter(one -> one.number() == round.launch())
              .findAny()
              .orElseThrow(() -> damaged(run, "it has links of a launch that it does not list"));
      ProfileReader readings = all.get(key);
      if (readings != null && hosts(readings.launch).equals(hosts(launch))) {
        readings.add(round);
      } else if (pass == Links.Pass.PROFILE) {
        // A run that was resumed on other hosts has other links behind the same ranks.
        start(run, key, launch)
            .ifPresent(fresh -> {
              fresh.add(round);
              all.put(key, fresh);
            });
      }
    });
    boolean severalExperiments = run.info().plan().size() > 1;
    return all.values().stream()
        .map(readings -> readings.profile(run, readings.label(severalExperiments)))
        .toList();
  }

  /** Empty for a profile that was given up, to begin again without a sick host. */
  private static Optional<ProfileReader> start(StoredRun run, Key key, LaunchInfo launch) {
    for (PlannedExperiment experiment : run.info().plan()) {
      for (LinkPlan series : experiment.links()) {
        if (key.equals(new Key(experiment.name(), series.settings()))) {
          return Optional.of(new ProfileReader(experiment, series, launch));
        }
      }
    }
    if (run.info().wasRefitted(key.experiment)) {
      return Optional.empty();
    }
    throw damaged(run, "it has links that its plan lacks");
  }

  private static List<String> hosts(LaunchInfo launch) {
    return launch.ranks().stream().map(RankInfo::host).toList();
  }

  private void add(LinkRound round) {
    Links.Pass pass = round.settings().get(Links.PASS);
    faults.addAll(round.faults());
    cpuWaitShare = Math.max(cpuWaitShare, round.cpuWaitShare());
    for (int at = 0; at < round.from().length; at++) {
      Pair pair = new Pair(round.from()[at], round.to()[at]);
      double[] nanos = round.medianNanos()[at];
      Cost cost = Cost.of(round.sizes(), nanos).orElse(null);
      double[][] oneWay = round.oneWayNanos();
      Ways ways =
          cost == null || oneWay == null
              ? Ways.UNKNOWN
              : Ways.of(round.sizes().subList(0, nanos.length), oneWay[at]);
      if (cost != null && pass != Links.Pass.PROFILE) {
        rechecks.add(pass, pair.from, pair.to, cost, ways);
      } else if (cost != null) {
        costs.computeIfAbsent(pair, _ -> new ArrayList<>(1)).add(new Reading(cost, ways));
        rungs = Math.max(rungs, nanos.length);
        largeLessSmall += nanos[nanos.length - 1] >= LARGE_ALPHAS * nanos[0] ? 1 : -1;
      }
    }
  }

  private String label(boolean severalExperiments) {
    List<String> axes = Axes.swept(experiment.links().stream().map(LinkPlan::settings).toList());
    String values = Axes.label(Axes.valuesOn(axes, series.settings()));
    return !severalExperiments
        ? values
        : experiment.name() + (values.isEmpty() ? "" : ", " + values);
  }

  private LinkProfile profile(StoredRun run, String label) {
    Set<Integer> chosen =
        series.groups().stream().flatMap(List::stream).collect(Collectors.toSet());
    List<Endpoint> ends = Endpoint.allOf(run.info(), launch, chosen, series.wiring());
    List<Link> links =
        Tiers.classify(readings(run, ends), ends.size(), limit, rechecks::allowsLoneReference);
    Rechecks.Settlement judgement = rechecks.judge(Blames.of(links, ends), links);
    Map<Pair, Link> judged = new HashMap<>();
    judgement.suspects().forEach(link -> judged.put(pair(link), link));
    List<Link> settled =
        Tiers.settle(links.stream().map(link -> judged.getOrDefault(pair(link), link)).toList())
            .stream()
            .sorted(Link.BY_RANKS)
            .toList();
    return new LinkProfile(
        experiment.name(),
        label,
        series.settings(),
        experiment.settings().get(Words.UNIT),
        launch.number(),
        series.sizes().stream().limit(rungs).toList(),
        ends,
        series.pairs(),
        settled,
        LinkProfile.classesOf(settled),
        List.copyOf(judgement.blames()),
        List.copyOf(faults),
        largeLessSmall >= 0,
        cpuWaitShare);
  }

  /** In the order of the ends, so that the same run always has the same findings. */
  private List<PairCost> readings(StoredRun run, List<Endpoint> ends) {
    faults.stream()
        .filter(fault -> fault.check() == Check.WRONG)
        .forEach(fault ->
            costs.remove(
                new Pair(Math.min(fault.from(), fault.to()), Math.max(fault.from(), fault.to()))));
    List<PairCost> readings = new ArrayList<>(costs.size());
    for (Endpoint a : ends) {
      for (Endpoint b : ends) {
        List<Reading> ofLaunches =
            a.rank() < b.rank() ? costs.remove(new Pair(a.rank(), b.rank())) : null;
        if (ofLaunches != null) {
          readings.add(
              new PairCost(
                  a,
                  b,
                  Cost.median(ofLaunches.stream().map(Reading::cost).toList()),
                  Ways.median(ofLaunches.stream().map(Reading::ways).toList())));
        }
      }
    }
    if (!costs.isEmpty()) {
      throw damaged(run, "it has links between ranks that its launch lacks");
    }
    return readings;
  }

  private static Pair pair(Link link) {
    return new Pair(link.a().rank(), link.b().rank());
  }

  private static BadInput damaged(StoredRun run, String why) {
    return new BadInput(run.folder() + " is damaged: " + why + ". Restore the run from a copy.");
  }
}
