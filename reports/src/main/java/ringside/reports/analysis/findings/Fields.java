package ringside.reports.analysis.findings;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Names;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.history.TrendStep;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.hosts.SlowPort;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Cost;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.SeriesKey;
import ringside.reports.analysis.steps.Breakdown;
import ringside.run.BurnInCoverage;
import ringside.run.Check;
import ringside.run.Slice;

/** What a program reads of each finding. */
record Fields(FindingKind kind, Map<String, String> subject, Map<String, Double> figures) {
  private Fields(FindingKind kind) {
    this(kind, new LinkedHashMap<>(), new LinkedHashMap<>());
  }

  static Fields of(Finding finding) {
    return switch (finding) {
      case Finding.Diagnostic it -> new Fields(it.kind(), it.subject(), it.figures());
      case Finding.Unfinished it ->
          new Fields(FindingKind.UNFINISHED)
              .with("stored", it.stored())
              .with("planned", it.planned());
      case Finding.RunWarned _, Finding.RunSkipped _ -> new Fields(FindingKind.WARNING);
      case Finding.WrongData it ->
          curves(FindingKind.WRONG_DATA, List.of(it.curve()))
              .about("check", "wrong")
              .with("points", it.points().size());
      case Finding.BusyMachine it ->
          curves(FindingKind.BUSY_MACHINE, it.disturbed().stream().map(Map.Entry::getKey).toList())
              .with("points", it.disturbed().size())
              .with("cpu_wait_percent", 100 * it.worstShare());
      case Finding.Imprecise it -> new Fields(FindingKind.IMPRECISE).with("points", it.wide());
      case Finding.Unsettled it -> curves(FindingKind.UNSETTLED, it.curves());
      case Finding.Qualified it ->
          switch (it.caveat()) {
            case EMULATED -> curves(FindingKind.EMULATED, it.curves());
            case STAGED -> curves(FindingKind.STAGED, it.curves());
          };
      case Finding.NotSupported it ->
          curves(FindingKind.UNSUPPORTED, it.curves())
              .about("check", "unsupported")
              .with("points", it.curves().size());
      case Finding.Modelled it ->
          new Fields(FindingKind.MODEL)
              .about(it.curve().key().columns())
              .with("alpha_us", it.fit().alphaNanos().value() / 1000)
              .with("beta_ns_per_byte", it.fit().betaNanosPerByte().value())
              .with("median_error_percent", 100 * it.fit().errors().median())
              .with("leave_one_out_error_percent", 100 * it.fit().leaveOneOut().median())
              .with("alpha_from_bytes", it.fit().pieces().getFirst().fromBytes())
              .with("alpha_to_bytes", it.fit().pieces().getFirst().toBytes())
              .with("alpha_error_percent", 100 * it.fit().pieces().getFirst().errors().median())
              .with("beta_from_bytes", it.fit().pieces().getLast().fromBytes())
              .with("beta_to_bytes", it.fit().pieces().getLast().toBytes())
              .with("beta_error_percent", 100 * it.fit().pieces().getLast().errors().median())
              .with("busbw_GBps", it.peak().busbwGBps().orElse(Double.NaN));
      case Finding.Unmodelled it -> point(FindingKind.TIME, it.point());
      case Finding.StepTimed(Breakdown it) ->
          point(FindingKind.STEP, it.whole()).with("compute_us", it.computeNanos() / 1000);
      case Finding.NothingHidden it ->
          point(FindingKind.NO_OVERLAP, it.breakdown().whole())
              .with("overlaps", it.overlaps().size())
              .with("hidden_percent", 100 * it.overlaps().getFirst().hiddenShare());
      case Finding.Winners it ->
          new Fields(FindingKind.WINNERS)
              .about("experiment", it.sweep().name())
              .about(it.held())
              .sizes(it.ranges().getFirst().fromBytes(), it.ranges().getLast().toBytes());
      case Finding.LaunchNoise _ -> new Fields(FindingKind.LAUNCH_NOISE);
      case Finding.Lagging it ->
          point(FindingKind.SLOW_GROUP, it.series().getFirst().point())
              .about(
                  it.series().getFirst().site().hosts().isEmpty()
                      ? Map.of()
                      : Map.of("hosts", String.join(" ", it.series().getFirst().site().hosts())))
              .with("peer_median_us", it.series().getFirst().peerNanos() / 1000);
      case Finding.Straggling it -> straggler(it, it.series().getFirst());
      case Finding.SharedCpus it ->
          new Fields(FindingKind.SHARED_CPUS).with("hosts", it.hosts().size());
      case Finding.StrayThreads it ->
          new Fields(FindingKind.STRAY_THREADS).with("ranks", it.ranks().size());
      case Finding.SamePlacement it ->
          new Fields(FindingKind.SAME_PLACEMENT)
              .about("experiment", it.placements().getFirst().launch().experiment());
      case Finding.Blamed it -> blame(it.profile(), it.blame());
      case Finding.LinkClasses it ->
          links(FindingKind.LINK_CLASSES, it).with("links", it.profile().links().size());
      case Finding.BelowNominal it ->
          links(FindingKind.BELOW_NOMINAL, it)
              .about("class", it.linkClass().name())
              .with("bandwidth_GBps", it.linkClass().cost().bandwidthGBps())
              .with("efficiency_percent", 100 * it.efficiency());
      case Finding.HostsJudged it ->
          new Fields(
                  !it.bad().isEmpty()
                      ? FindingKind.BAD_HOSTS
                      : it.open().isEmpty() ? FindingKind.GOOD_HOSTS : FindingKind.UNTESTED_HOSTS)
              .with("good", it.good())
              .with("bad", it.bad().size())
              .with("untested", it.all().size() - it.good() - it.bad().size());
      case Finding.BadHost(HostVerdict it) ->
          new Fields(FindingKind.BAD_HOST)
              .about("host", it.host())
              .about("verdict", Names.of(it.health()))
              .about(it.direction().map(way -> Map.of("direction", Names.of(way))).orElse(Map.of()))
              .with("bandwidth_GBps", it.bandwidthGBps());
      case Finding.CameUpSlow(SlowPort it) ->
          new Fields(FindingKind.SLOW_PORT)
              .about("hostname", it.hostname())
              .about("port", it.port().device())
              .with("rate_GBps", it.port().rateGBps())
              .with("peer_rate_GBps", it.usual().rateGBps());
      case Finding.BurnedIn(BurnIn it) ->
          new Fields(FindingKind.BURN_IN)
              .about("experiment", it.experiment())
              .with("seconds", BurnInCoverage.sumCoveredTime(it.slices()).toMillis() / 1000.0)
              .with("passes", it.passes());
      case Finding.Troubled(BurnIn burnIn, List<Slice.Incident> incidents) ->
          new Fields(
                  incidents.getFirst().what() == Slice.Happening.THROTTLING
                      ? FindingKind.THROTTLING
                      : FindingKind.STALL)
              .about("experiment", burnIn.experiment())
              .about("hosts", String.join(" ", incidents.getFirst().hosts()))
              .with("incidents", incidents.size())
              .with("first_unix_seconds", incidents.getFirst().atMillis() / 1000)
              .with(
                  "longest_seconds",
                  incidents.stream().mapToDouble(Slice.Incident::seconds).max().orElseThrow());
      case Finding.Declined it ->
          new Fields(FindingKind.DECLINE)
              .about(it.decline().course().curve().key().columns())
              .about("hosts", String.join(" ", it.hosts()))
              .about("size_bytes", it.decline().sizeBytes())
              .with("ratio", it.decline().ratio())
              .with("first_unix_seconds", it.decline().sinceMillis() / 1000);
      case Finding.SmallLinkSizes it -> links(FindingKind.SMALL_LINK_SIZES, it);
      case Finding.BusyLinks it ->
          links(FindingKind.BUSY_LINKS, it)
              .with("cpu_wait_percent", 100 * it.profile().cpuWaitShare());
      case Finding.FaultyLinks it ->
          links(
              it.check() == Check.WRONG ? FindingKind.WRONG_LINKS : FindingKind.UNSUPPORTED_LINKS,
              it);
      case Finding.ExpectationMissed it ->
          new Fields(FindingKind.EXPECTATION_MISSED)
              .about("experiment", it.result().experiment())
              .with("missed", it.result().misses().size())
              .with("cases", it.result().cases().size());
      case Finding.ExpectationsMet it ->
          new Fields(FindingKind.EXPECTATIONS_MET).with("expectations", it.count());
      case Finding.Moved(Comparison.Stretch it) ->
          stretch(it.outcome() == Outcome.SLOWER ? FindingKind.SLOWER : FindingKind.FASTER, it);
      case Finding.Drifted(Comparison.Stretch it) -> stretch(FindingKind.DRIFTED, it);
      case Finding.NothingMatched _ -> new Fields(FindingKind.NOTHING_MATCHED);
      case Finding.Compared it ->
          counts(it.comparison())
              .with("ratio", it.ratio())
              .with(
                  "detectable_percent",
                  it.detectable().isEmpty()
                      ? null
                      : 100 * it.detectable().get(it.detectable().size() / 2));
      case Finding.BaselineWarned _ -> new Fields(FindingKind.BASELINE_WARNING);
      case Finding.HostsMoved(double ratio) ->
          new Fields(ratio > 1 ? FindingKind.SLOWER_HOSTS : FindingKind.FASTER_HOSTS)
              .with("ratio", ratio);
      case Finding.MachineChanged _ -> new Fields(FindingKind.MACHINE_CHANGED);
      case Finding.OnlyInBaseline _ -> new Fields(FindingKind.ONLY_IN_BASELINE);
      case Finding.OnlyInRun _ -> new Fields(FindingKind.ONLY_IN_RUN);
      case Finding.Steady it -> new Fields(FindingKind.STEADY).with("runs", it.runs());
      case Finding.LatestUnsound it ->
          night(
              it.night().wrongPoints() > 0 ? FindingKind.WRONG_DATA : FindingKind.LATEST_UNFINISHED,
              it);
      case Finding.Regressed it ->
          night(it.until().isEmpty() ? FindingKind.SLOWER_SINCE : FindingKind.WAS_SLOWER, it);
      case Finding.Rebaselined it -> night(FindingKind.REBASELINED, it);
      case Finding.Stepped it -> step(it, it.steps().getFirst());
    };
  }

  private static Fields curves(FindingKind kind, List<Curve> curves) {
    List<SeriesKey> series = curves.stream().map(Curve::key).distinct().toList();
    return new Fields(kind)
        .shared(series.stream().map(SeriesKey::columns))
        .with("series", series.size());
  }

  private static Fields point(FindingKind kind, Result point) {
    return new Fields(kind)
        .about(point.series().columns())
        .about("size_bytes", point.sizeBytes())
        .with("median_us", point.medianNanos() / 1000)
        .with("busbw_GBps", point.busbwGBps().orElse(Double.NaN));
  }

  private static Fields straggler(Finding.Straggling finding, Straggler first) {
    Fields fields =
        new Fields(FindingKind.STRAGGLER)
            .shared(finding.series().stream().map(one -> one.series().columns()));
    finding.host().ifPresent(host -> fields.about("host", host));
    return fields
        .about("rank", first.rank())
        .with("last_percent", 100 * first.lastShare())
        .with("ratio", first.slowdown());
  }

  private static Fields links(FindingKind kind, Finding.OfLinks finding) {
    return new Fields(kind).about(finding.profile().columns());
  }

  private static Fields blame(LinkProfile profile, Blame blame) {
    Link first = blame.links().getFirst();
    Cost cost = blame.isConfirmed() ? blame.typical().cost() : first.cost();
    double peers =
        blame.isConfirmed()
            ? blame.typical().peersGBps()
            : first.linkClass().cost().bandwidthGBps();
    return new Fields(blame.isConfirmed() ? FindingKind.SLOW_LINKS : FindingKind.SUSPECT_LINKS)
        .shared(blame.links().stream().map(profile::columns))
        .about(culprit(blame))
        .with("links", blame.links().size())
        .with("bandwidth_GBps", cost.bandwidthGBps())
        .with("peer_bandwidth_GBps", peers);
  }

  // It is at either end of a link, so it has no one column in links.csv.
  private static Map<String, String> culprit(Blame blame) {
    Link link = blame.links().getFirst();
    return switch (blame.kind()) {
      case RAIL, HOST -> Map.of(Names.of(blame.kind()), blame.subject());
      case RANK ->
          blame
              .culprit(link)
              .map(end -> Map.of("host", end.host(), "rank", Integer.toString(end.rank())))
              .orElseThrow();
      case LINK -> Map.of();
    };
  }

  private static Fields stretch(FindingKind kind, Comparison.Stretch stretch) {
    return new Fields(kind)
        .about(stretch.columns())
        .sizes(stretch.fromBytes(), stretch.toBytes())
        .with("ratio", stretch.ratio().value())
        .with("ratio_ci_low", stretch.ratio().low())
        .with("ratio_ci_high", stretch.ratio().high());
  }

  private static Fields counts(Comparison comparison) {
    Fields fields =
        new Fields(
            comparison.count(Outcome.CANNOT_TELL) > 0
                ? FindingKind.INCONCLUSIVE
                : FindingKind.COMPARED);
    Stream.of(Outcome.values()).forEach(one -> fields.with(one.word(), comparison.count(one)));
    return fields.with("tolerance_percent", 100 * comparison.tolerance());
  }

  private static Fields night(FindingKind kind, Finding.OfNight finding) {
    return new Fields(kind).about("run", finding.night().folder());
  }

  private static Fields step(Finding.Stepped finding, TrendStep worst) {
    FindingKind kind =
        switch (worst.kind()) {
          case SLOWER -> FindingKind.SLOWER_SINCE;
          case PERHAPS_SLOWER -> FindingKind.PERHAPS_SLOWER_SINCE;
          case DRIFTED -> FindingKind.DRIFTED;
          case WAS_SLOWER, ACCEPTED -> FindingKind.WAS_SLOWER;
          case FASTER -> FindingKind.FASTER_SINCE;
        };
    return night(kind, finding)
        .about(worst.trend().key().columns())
        .sizes(worst.sizes().getFirst(), worst.sizes().getLast())
        .with("ratio", Math.exp(worst.log()));
  }

  private Fields about(String column, Object cell) {
    return about(Map.of(column, cell.toString()));
  }

  private Fields about(Map<String, String> cells) {
    subject.putAll(cells);
    return this;
  }

  private Fields shared(Stream<Map<String, String>> rows) {
    Iterator<Map<String, String>> each = rows.iterator();
    about(each.next());
    each.forEachRemaining(row -> subject.entrySet().retainAll(row.entrySet()));
    return this;
  }

  private Fields sizes(@Nullable Long fromBytes, @Nullable Long toBytes) {
    return with("from_bytes", fromBytes).with("to_bytes", toBytes);
  }

  /** A figure that does not exist is left out. */
  private Fields with(String name, @Nullable Number figure) {
    if (figure != null && Double.isFinite(figure.doubleValue())) {
      figures.put(name, figure.doubleValue());
    }
    return this;
  }
}
