package ringside.reports.analysis.findings;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.reports.analysis.hosts.GroupComparison;
import ringside.reports.analysis.hosts.GroupComparison.PeerResult;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.LoggedTest;
import ringside.reports.analysis.results.PeerReference;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.run.Median;
import ringside.run.RunInfo;

/** Compares groups with their peers, by the same rule for measured runs and imported logs. */
final class GroupComparator {
  /** A group is slow below this fraction of the reference's speed. */
  private static final double MIN_SPEED_RATIO = 0.8;

  /** A measured group must be slow at each of this many largest sizes. */
  private static final int SIZE_COUNT = 3;

  /** The peers at one size. */
  private record Ranking(Result fastest, Result reference, int peerCount) {}

  private final Map<Long, Ranking> rankingsBySize = new HashMap<>();

  private GroupComparator(Stream<Result> peerPoints) {
    peerPoints
        .filter(Result::isSound)
        .sorted(Comparator.comparingDouble(Result::medianNanos))
        .collect(inOrder(Result::sizeBytes))
        .forEach((size, sorted) ->
            rankingsBySize.put(
                size,
                new Ranking(
                    sorted.getFirst(),
                    PeerReference.selectReference(sorted, MIN_SPEED_RATIO),
                    sorted.size())));
  }

  /** Compares the groups that ran side by side in an experiment. */
  static List<GroupComparison> compareCurves(RunInfo run, Sweep sweep) {
    List<GroupComparison> comparisons = new ArrayList<>();
    for (List<Curve> peers :
        sweep.curves().stream()
            .filter(curve -> curve.coordinates().containsKey("group"))
            .collect(inOrder(curve -> createPeerKey(run, curve.points().getFirst())))
            .values()) {
      GroupComparator comparator =
          new GroupComparator(peers.stream().flatMap(curve -> curve.points().stream()));
      for (Curve curve : peers) {
        comparator
            .compare(curve.sound().reversed().stream().limit(SIZE_COUNT).toList())
            .ifPresent(comparisons::add);
      }
    }
    return comparisons;
  }

  /** Compares the sets of hosts that ran the same imported test. Pairs are compared as links. */
  static List<GroupComparison> compareLogs(RunInfo run, List<Result> results) {
    List<GroupComparison> comparisons = new ArrayList<>();
    for (LoggedTest test : LoggedTest.findGrouped(run, results)) {
      List<Result> points =
          test.byHosts().keySet().stream()
              .flatMap(hosts -> test.at(hosts, test.sizeBytes()).stream())
              .toList();
      GroupComparator comparator = new GroupComparator(points.stream());
      points.forEach(point -> comparator.compare(List.of(point)).ifPresent(comparisons::add));
    }
    return comparisons;
  }

  private static List<Object> createPeerKey(RunInfo run, Result point) {
    return List.of(
        point.series().settings(),
        point.series().members().size(),
        point.hosts(run).size(),
        point.getGpuModels(run));
  }

  /** Empty without a peer, or if the sizes disagree. {@code points} start with the largest size. */
  private Optional<GroupComparison> compare(List<Result> points) {
    if (points.isEmpty() || getRanking(points.getFirst()).peerCount < 2) {
      return Optional.empty();
    }
    Result largest = points.getFirst();
    Ranking ranking = getRanking(largest);
    double referenceNanos = ranking.reference.medianNanos();
    if (isSlow(largest, ranking.reference)) {
      if (points.stream().allMatch(point -> isSlow(point, getRanking(point).reference))) {
        return Optional.of(new GroupComparison(largest, referenceNanos, PeerResult.SLOW));
      }
      // A gross slowdown at the largest size alone proves nothing, but must not clear the group.
      boolean isGross =
          largest.medianNanos() >= PeerReference.GROSS_RATIO * referenceNanos
              && largest.cpuWaitShare() <= CurveFindings.MOST_CPU_WAIT;
      return isGross
          ? Optional.of(new GroupComparison(largest, referenceNanos, PeerResult.UNCONFIRMED))
          : Optional.empty();
    }
    double fastestNanos = ranking.fastest.medianNanos();
    boolean isUnconfirmed =
        isSlow(ranking.reference, ranking.fastest)
            && PeerReference.needsConfirmation(referenceNanos / fastestNanos, ranking.peerCount)
            && points.stream().allMatch(point -> isSlow(point, getRanking(point).fastest));
    return Optional.of(
        isUnconfirmed
            ? new GroupComparison(largest, fastestNanos, PeerResult.UNCONFIRMED)
            : new GroupComparison(largest, referenceNanos, PeerResult.MATCHES));
  }

  private Ranking getRanking(Result point) {
    return Objects.requireNonNull(rankingsBySize.get(point.sizeBytes()));
  }

  private static boolean isSlow(Result point, Result peer) {
    Median own = point.times().orElseThrow().median();
    Median reference = peer.times().orElseThrow().median();
    // Groups share their launches, so the noise between launches, in wider intervals, cancels out.
    boolean overlaps = point.launches().size() == 1 && own.low() <= reference.high();
    // If the peer also waited for a CPU, the waiting time is noise and is subtracted.
    double runningFraction =
        peer.cpuWaitShare() > CurveFindings.MOST_CPU_WAIT ? 1 - point.cpuWaitShare() : 1;
    return runningFraction * own.value() * MIN_SPEED_RATIO >= reference.value() && !overlaps;
  }
}
