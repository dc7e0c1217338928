package ringside.reports.analysis.findings;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.List;
import java.util.OptionalInt;
import ringside.plan.Groups;
import ringside.plan.Words;
import ringside.reports.analysis.hosts.GroupComparison;
import ringside.reports.analysis.results.Result;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * A group that is slower than the groups of the same shape and GPU models.
 *
 * @param point its result at the largest size
 * @param peerNanos the reference's median at that size
 */
public record SlowGroup(Whereabouts site, Result point, double peerNanos) {
  /** The rail of a local rank; else some ranks and their hosts; or with no ranks, whole hosts. */
  public record Whereabouts(OptionalInt rail, List<Integer> ranks, List<String> hosts) {}

  /** One for each site, however many series show it. */
  static List<Finding> createFindings(List<SlowGroup> groups) {
    return groups.stream().collect(inOrder(SlowGroup::site)).values().stream()
        .<Finding>map(Finding.Lagging::new)
        .toList();
  }

  static List<SlowGroup> selectSlow(RunInfo run, List<GroupComparison> comparisons) {
    return comparisons.stream()
        .filter(group -> group.peerResult() == GroupComparison.PeerResult.SLOW)
        .map(group ->
            new SlowGroup(locateGroup(run, group.point()), group.point(), group.referenceNanos()))
        .toList();
  }

  private static Whereabouts locateGroup(RunInfo run, Result point) {
    Groups.Partition kind = point.series().settings().get(Words.GROUPS).kind();
    List<RankInfo> members = point.ranks(run);
    if (!members.isEmpty() && (kind == Groups.Partition.PER_HOST || point.isMean())) {
      return new Whereabouts(OptionalInt.empty(), List.of(), point.hosts(run));
    }
    if (!members.isEmpty() && kind == Groups.Partition.ACROSS_HOSTS) {
      return new Whereabouts(OptionalInt.of(members.getFirst().localRank()), List.of(), List.of());
    }
    return new Whereabouts(OptionalInt.empty(), point.series().members(), point.hosts(run));
  }
}
