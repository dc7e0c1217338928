package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.compare.Judgement.Change;
import ringside.reports.analysis.compare.SeriesMatcher.SeriesIdentity;
import ringside.reports.analysis.compare.SlowdownTest.Rules;
import ringside.reports.analysis.compare.Summary.SeriesTimes;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.Point;
import ringside.run.StoredRun;
import ringside.run.StoredRuns;

/** Holds a run against a baseline. */
public final class Comparer {
  private record Held(
      Track track,
      Readings own,
      RollingBaseline past,
      RollingBaseline.SeriesEvaluation evaluation) {}

  private final Baseline baseline;
  private final ComparedRun run;
  private final SeriesMatcher matcher;
  private final Rules rules;
  private final List<Held> curves = new ArrayList<>();
  private final LinkMatches links;
  private final List<PointStatus> statuses = new ArrayList<>();
  private final Optional<Sensitivity> sensitivity;

  /** {@code tolerance} is the least change that counts, as a share. */
  public Comparer(Baseline baseline, StoredRun stored, double tolerance) {
    this.baseline = baseline;
    run = ComparedRun.of(stored);
    List<SeriesTimes> series = run.curves().stream().map(run::timesOf).toList();
    matcher = baseline.nights().matcher(run.keys());
    rules = Nights.rules(series, tolerance);
    Map<SeriesIdentity, RollingBaseline> pasts =
        baseline.nights().replay(matcher, tolerance, (_, _, _, _) -> {});
    for (int at = 0; at < series.size(); at++) {
      Readings own = series.get(at).readings();
      RollingBaseline past =
          pasts.getOrDefault(matcher.identify(series.get(at).key()), new RollingBaseline());
      RollingBaseline.SeriesEvaluation evaluation = past.evaluate(own, rules);
      Track track = Track.ofTimes(run.curves().get(at), own, evaluation.test);
      curves.add(new Held(track, own, past, evaluation));
      SeriesKey key = track.curve().key();
      List<Row> rows = track.rows().toList();
      for (int index = 0; index < rows.size(); index++) {
        Row row = rows.get(index);
        Point point = new Point(key.experiment(), key.settings(), row.sizeBytes());
        statuses.add(PointStatus.of(point, row, track.test(), index));
      }
    }
    links =
        new LinkMatches(
            run.links().isEmpty() ? List.of() : baseline.profiles(), run.links(), tolerance);
    statuses.addAll(links.getStatuses());
    sensitivity = Sensitivity.findShortfall(statuses);
  }

  /** The points that look slower, and those that keep the gate from detecting a doubling. */
  public List<PointStatus> findPointsToRemeasure() {
    boolean lacksSensitivity = sensitivity.filter(Sensitivity::enforced).isPresent();
    return statuses.stream()
        .filter(status -> status.looksSlower() || (lacksSensitivity && status.isInsensitive()))
        .toList();
  }

  /** Call it once, and last: it takes the run into its baselines, to see whether those drift. */
  public Judgement judgement() {
    List<Track> tracks = curves.stream().map(Held::track).toList();
    List<Row> fits =
        curves.stream()
            .flatMap(
                one -> one.track.fits(one.evaluation.getReadings(), one.own, rules.tolerance()))
            .flatMap(Track::rows)
            .toList();
    TreeSet<Integer> used = new TreeSet<>(links.nights());
    curves.forEach(one -> used.addAll(one.evaluation.getRunNumbers()));
    int undecided =
        (int)
            curves.stream()
                .flatMap(one -> one.past.getUndecidedRunNumbers().stream())
                .distinct()
                .filter(number -> !used.contains(number))
                .count();
    // What was dropped nights ago has been reported since, so the latest night alone counts.
    Optional<ComparedRun> latest = baseline.latest(used);
    List<Unmatched> onlyInBaseline = new ArrayList<>();
    List<Unmatched> onlyInRun = new ArrayList<>();
    latest.ifPresent(night -> {
      onlyInBaseline.addAll(night.lackingIn(run, curve -> matcher.identify(curve.key())));
      onlyInBaseline.addAll(LinkMatches.lacking(night.links(), run.links()));
      tracks.forEach(track -> Unmatched.of(track).ifPresent(onlyInRun::add));
      onlyInRun.addAll(links.onlyInRun());
    });
    Judgement.Earlier earlier =
        new Judgement.Earlier(
            used.size(),
            baseline.leftOut(used) - undecided,
            undecided,
            MissingPoints.findAll(
                Stream.concat(latest.stream(), baseline.streamDistinctRuns(used, matcher)),
                run,
                matcher,
                !StoredRuns.isRun(baseline.folder())),
            sensitivity,
            curves.stream().flatMap(this::drifts).toList(),
            MachineChanges.newHosts(baseline.infos(used), run.info()),
            latest
                .map(night -> MachineChanges.between(night.info(), run.info()))
                .orElse(List.of()));
    return Judgement.of(rules.tolerance(), tracks, fits, links, onlyInBaseline, onlyInRun, earlier);
  }

  private Stream<Change> drifts(Held held) {
    if (held.track.test().where(Outcome.SLOWER).findAny().isPresent()) {
      return Stream.empty();
    }
    held.past.add(
        baseline.nights().runs().size(), held.own, RollingBaseline.Standing.PASSED, rules);
    return held.past.drifts(rules).stream()
        .flatMap(drift ->
            Track.ofTimes(held.track.curve(), held.own, drift.test()).stretches(Outcome.SLOWER));
  }
}
