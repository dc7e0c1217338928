package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import ringside.reports.analysis.compare.Summary.SeriesTimes;
import ringside.reports.analysis.links.LinkSamples;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.SeriesKey;
import ringside.reports.analysis.results.Sweep;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/** One run's curves that have sound points, or some of them, as a side of a comparison. */
record ComparedRun(RunInfo info, List<Curve> curves, List<LinkSamples> links) {
  static ComparedRun of(StoredRun run) {
    List<Curve> curves = Curve.allOf(Sweep.allOf(run.info(), Result.allOf(run)));
    return new ComparedRun(
        run.info(),
        curves.stream().filter(curve -> !curve.sound().isEmpty()).toList(),
        LinkSamples.readAll(run));
  }

  boolean isImported() {
    return curves.stream().anyMatch(curve -> curve.sound().getFirst().isMean());
  }

  List<SeriesKey> keys() {
    return curves.stream().map(Curve::key).toList();
  }

  SeriesTimes timesOf(Curve curve) {
    return new SeriesTimes(curve.key(), Readings.of(curve.sound(), info));
  }

  /** {@code identity} gives what is equal for curves that match. */
  Map<Object, Curve> index(Function<Curve, Object> identity) {
    return curves.stream().collect(Collectors.toMap(identity, one -> one, (first, _) -> first));
  }

  /** Its points that the other lacks. */
  List<Unmatched> lackingIn(ComparedRun other, Function<Curve, Object> identity) {
    Map<Object, Curve> theirs = other.index(identity);
    List<Unmatched> lacking = new ArrayList<>();
    for (Curve curve : curves) {
      Set<Long> sizes =
          Stream.ofNullable(theirs.get(identity.apply(curve)))
              .flatMap(one -> one.sound().stream())
              .map(point -> curve.key().alignedSize(point.sizeBytes()))
              .collect(Collectors.toSet());
      Unmatched.of(curve, size -> sizes.contains(curve.key().alignedSize(size)))
          .ifPresent(lacking::add);
    }
    return lacking;
  }
}
