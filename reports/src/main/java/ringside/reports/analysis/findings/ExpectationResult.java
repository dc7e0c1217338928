package ringside.reports.analysis.findings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import ringside.plan.BandwidthUnit;
import ringside.plan.Expectation;
import ringside.plan.LinkPlan;
import ringside.plan.Metric;
import ringside.plan.Series;
import ringside.reports.analysis.fit.Estimate;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.hosts.Ceiling;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Axes;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.run.RunInfo;

/** What became of one expectation in one experiment. */
public record ExpectationResult(
    String experiment, Expectation expectation, BandwidthUnit unit, List<Case> cases) {

  /** One point, curve or link. {@code label} is its curve's, or its profile's. */
  public record Case(String label, Observed observed, boolean isMet) {}

  /** Goes by the plan, so that a point which was never measured is a miss. */
  static List<ExpectationResult> allOf(
      RunInfo run,
      List<Sweep> sweeps,
      List<LinkProfile> links,
      List<HostVerdict> hosts,
      Ceiling ceiling) {
    Map<String, Sweep> byName = new HashMap<>();
    sweeps.forEach(sweep -> byName.put(sweep.name(), sweep));
    List<ExpectationResult> all = new ArrayList<>();
    for (RunInfo.PlannedExperiment experiment : run.plan()) {
      Sweep sweep = Objects.requireNonNull(byName.get(experiment.name()));
      for (Expectation expectation : experiment.expectations()) {
        ExpectationResult result =
            new ExpectationResult(experiment.name(), expectation, sweep.unit(), new ArrayList<>());
        List<SlowGroup> slow =
            expectation.metric() == Metric.NO_SLOW_GROUPS
                ? SlowGroup.selectSlow(run, GroupComparator.compareCurves(run, sweep))
                : List.of();
        experiment.series().forEach(series -> result.addSeries(sweep, series, slow, ceiling));
        experiment.links().stream()
            .filter(expectation::coversLinks)
            .forEach(series -> result.addLinks(series, links, ceiling));
        if (expectation.metric() == Metric.NO_BAD_HOSTS
            && all.stream().noneMatch(one -> one.expectation.equals(expectation))) {
          result.addHosts(new Finding.HostsJudged(hosts));
        }
        if (!result.cases.isEmpty()) {
          all.add(result);
        }
      }
    }
    return all;
  }

  static List<Finding> findings(List<ExpectationResult> all) {
    List<Finding> missed =
        all.stream()
            .filter(one -> !one.misses().isEmpty())
            .<Finding>map(Finding.ExpectationMissed::new)
            .toList();
    return missed.isEmpty() && !all.isEmpty()
        ? List.of(new Finding.ExpectationsMet(all.size()))
        : missed;
  }

  public List<Case> misses() {
    return cases.stream().filter(one -> !one.isMet).toList();
  }

  /** Whether a case stands for all the sizes of a curve. */
  public boolean judgesCurves() {
    return expectation.metric().isFitted() || expectation.metric() == Metric.NO_SLOW_GROUPS;
  }

  private void addSeries(Sweep sweep, Series series, List<SlowGroup> slow, Ceiling ceiling) {
    List<Long> sizes = expectation.sizesIn(series);
    for (int group = 0; group < series.groups().size() && !sizes.isEmpty(); group++) {
      if (expectation.coversGroup(group)) {
        Optional<Curve> curve = curve(sweep, series, group);
        String label =
            curve
                .map(Curve::label)
                .orElseGet(() -> Axes.label(Axes.coordinates(sweep.axes(), series.settings())));
        List<Result> points =
            curve.stream()
                .flatMap(one -> one.points().stream())
                .filter(point -> sizes.contains(point.sizeBytes()))
                .toList();
        if (judgesCurves()) {
          cases.add(
              sizes.stream()
                  .flatMap(size -> missing(label, size, points).stream())
                  .findFirst()
                  .orElseGet(() -> ofCurve(label, points, slow)));
        } else {
          for (long size : sizes) {
            cases.add(
                missing(label, size, points)
                    .orElseGet(() -> ofPoint(label, at(size, points).orElseThrow(), ceiling)));
          }
        }
      }
    }
  }

  private static Optional<Case> missing(String label, long size, List<Result> points) {
    Optional<Result> point = at(size, points);
    return point.filter(Result::isSound).isPresent()
        ? Optional.empty()
        : Optional.of(new Case(label, new Observed.NoFigure(size, point), false));
  }

  private Case ofPoint(String label, Result point, Ceiling ceiling) {
    double value =
        switch (expectation.metric()) {
          case P99 -> point.times().orElseThrow().p99Nanos();
          case ALGBW -> point.algbwGBps().orElse(Double.NaN);
          case BUSBW -> point.busbwGBps().orElse(Double.NaN);
          case EFFICIENCY -> ceiling.efficiency(point);
          default -> point.medianNanos();
        };
    return new Case(
        label, new Observed.AtSize(point.sizeBytes(), value), expectation.allows(value));
  }

  private Case ofCurve(String label, List<Result> points, List<SlowGroup> slow) {
    if (expectation.metric() == Metric.NO_SLOW_GROUPS) {
      Optional<SlowGroup> own =
          slow.stream()
              .filter(group -> group.point().series().equals(points.getFirst().series()))
              .findAny();
      return new Case(label, new Observed.OfGroup(own), own.isEmpty());
    }
    // Narrowed to some sizes, the fit is of those alone.
    Fit fit = Curve.fitOf(points).orElseThrow();
    Estimate figure =
        expectation.metric() == Metric.ALPHA
            ? fit.possibleAlphaNanos()
            : fit.possibleBetaNanosPerByte();
    return new Case(label, new Observed.OfFit(figure), allows(figure));
  }

  private boolean allows(Estimate range) {
    return expectation.allows(range.low()) && expectation.allows(range.high());
  }

  private void addHosts(Finding.HostsJudged hosts) {
    Stream.concat(hosts.bad().stream(), hosts.open().stream())
        .forEach(host -> cases.add(new Case("", new Observed.OfHost(host), false)));
    if (hosts.good() > 0 || cases.isEmpty()) {
      cases.add(new Case("", new Observed.GoodHosts(hosts.good()), hosts.good() > 0));
    }
  }

  private void addLinks(LinkPlan series, List<LinkProfile> profiles, Ceiling ceiling) {
    LinkProfile profile =
        profiles.stream()
            .filter(one ->
                one.experiment().equals(experiment) && one.settings().equals(series.settings()))
            .findAny()
            .orElse(null);
    if (profile == null) {
      cases.add(new Case("", new Observed.UnmeasuredLinks(OptionalInt.empty()), false));
      return;
    }
    String label = profile.label();
    int unmeasured = profile.pairs() - profile.links().size();
    if (unmeasured != 0) {
      cases.add(new Case(label, new Observed.UnmeasuredLinks(OptionalInt.of(unmeasured)), false));
    }
    int healthy = 0;
    for (Link link : profile.links()) {
      if (expectation.metric() != Metric.NO_SLOW_LINKS) {
        double value =
            switch (expectation.metric()) {
              case ALPHA -> link.cost().alphaNanos();
              case BANDWIDTH -> link.cost().bandwidthGBps();
              case EFFICIENCY -> ceiling.efficiency(profile, link);
              default -> link.cost().betaNanosPerByte();
            };
        // No call takes no time, so 0 is a value that the measurement could not resolve.
        boolean isMet = value > 0 && expectation.allows(value);
        cases.add(new Case(label, new Observed.OfLink(link, value), isMet));
      } else if (link.verdict() == Link.Verdict.OK) {
        healthy++;
      } else {
        cases.add(new Case(label, new Observed.OfLink(link, link.share()), false));
      }
    }
    if (healthy > 0) {
      cases.add(new Case(label, new Observed.HealthyLinks(healthy), true));
    }
  }

  private static Optional<Result> at(long size, List<Result> points) {
    return points.stream().filter(point -> point.sizeBytes() == size).findAny();
  }

  private static Optional<Curve> curve(Sweep sweep, Series series, int group) {
    return sweep.curves().stream()
        .filter(one -> one.key().settings().equals(series.settings()) && one.key().group() == group)
        .findAny();
  }
}
