package ringside.reports.analysis.findings;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;
import ringside.plan.Op;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Measurement.RankSummary;
import ringside.run.RankInfo;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/**
 * A rank that is last in a collective, point after point and by a clear margin.
 *
 * @param launch one in which it was
 * @param lastShare of the samples, at its usual point
 * @param slowdown its own median over that of the other ranks, at its usual point
 */
public record Straggler(SeriesKey series, int launch, int rank, double lastShare, double slowdown) {
  // Some rank is always last, and barriers favour the same one, so being last alone says nothing.
  private static final double LEAST_SLOWDOWN = 1.25;
  private static final double MOST_SAMPLES = 0.8;
  private static final double MOST_POINTS = 0.75;
  private static final int FEWEST_SAMPLES = 10;

  private record LastAtSize(long sizeBytes, Optional<Straggler> last) {}

  /** One for each rank, however many series show it. */
  static List<Finding> findings(StoredRun run) {
    List<Finding> found = new ArrayList<>();
    allOf(run).stream()
        .collect(inOrder(one -> Map.entry(one.rank, one.host(run.info()))))
        .forEach((rank, alike) -> found.add(new Finding.Straggling(rank.getValue(), alike)));
    return found;
  }

  private Optional<String> host(RunInfo run) {
    return run.ranksOf(launch).stream()
        .filter(one -> one.rank() == rank)
        .map(RankInfo::host)
        .findAny();
  }

  /** At most one for each series and group. */
  private static List<Straggler> allOf(StoredRun run) {
    Map<SeriesKey, List<LastAtSize>> points = new LinkedHashMap<>();
    run.forEachMeasurement(point -> {
      if (treatsRanksAlike(point)) {
        points
            .computeIfAbsent(SeriesKey.of(point), _ -> new ArrayList<>())
            .add(new LastAtSize(point.sizeBytes(), at(point)));
      }
    });
    return points.values().stream().flatMap(series -> throughout(series).stream()).toList();
  }

  // The root of a reduce, or a leaf of a broadcast, is last by design. So is the busiest rank of
  // uneven traffic or of a step.
  private static boolean treatsRanksAlike(Measurement point) {
    Op op = SeriesKey.of(point).op();
    return !op.has(Op.Trait.ROOTED)
        && !op.has(Op.Trait.UNEVEN)
        && op != Op.STEP
        && point.check() != Check.WRONG
        && point.ranks().size() > 1
        && samples(point) >= FEWEST_SAMPLES;
  }

  private static long samples(Measurement point) {
    return point.slowestCounts().values().stream().mapToLong(Long::longValue).sum();
  }

  private static Optional<Straggler> at(Measurement point) {
    RankSummary last =
        point.ranks().stream()
            .max(Comparator.comparingDouble(RankSummary::medianNanos))
            .orElseThrow();
    double others =
        StatUtils.percentile(
            point.ranks().stream()
                .filter(one -> one.rank() != last.rank())
                .mapToDouble(RankSummary::medianNanos)
                .toArray(),
            50);
    double share = point.slowestCounts().getOrDefault(last.rank(), 0L) / (double) samples(point);
    return share >= MOST_SAMPLES && others > 0 && last.medianNanos() >= LEAST_SLOWDOWN * others
        ? Optional.of(
            new Straggler(
                SeriesKey.of(point),
                point.launch(),
                last.rank(),
                share,
                last.medianNanos() / others))
        : Optional.empty();
  }

  // It must hold at the largest size: at small ones, an odd rank out waits for an extra hop.
  private static Optional<Straggler> throughout(List<LastAtSize> points) {
    return points.stream()
        .max(Comparator.comparingLong(LastAtSize::sizeBytes))
        .flatMap(LastAtSize::last)
        .map(atLargest ->
            points.stream()
                .flatMap(point -> point.last.stream())
                .filter(one -> one.rank == atLargest.rank)
                .sorted(Comparator.comparingDouble(Straggler::slowdown))
                .toList())
        .filter(lasts -> lasts.size() >= Math.max(3, MOST_POINTS * points.size()))
        .map(lasts -> lasts.get(lasts.size() / 2));
  }
}
