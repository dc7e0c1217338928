package ringside.reports.analysis.links;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Slow links that have one likely cause.
 *
 * @param subject the cause by name, such as {@code rank 5 on node-b}
 * @param rechecks what some of the links did alone; empty while they are only suspects
 */
public record Blame(Culprit kind, String subject, List<Link> links, List<Remeasurement> rechecks) {
  /** What the links have in common. */
  public enum Culprit {
    RAIL,
    HOST,
    RANK,
    /** One pair of ranks, or all the pairs between two hosts. */
    LINK
  }

  /** The recheck in the middle, of a confirmed blame. */
  public Remeasurement typical() {
    return rechecks.stream()
        .sorted(Comparator.comparingDouble(one -> -one.cost().bandwidthGBps()))
        .toList()
        .get(rechecks.size() / 2);
  }

  /** The end of one of its links that is, or lies in, the cause. None for a link or a rail. */
  public Optional<Endpoint> culprit(Link link) {
    return Stream.of(link.a(), link.b())
        .filter(end ->
            (kind == Culprit.HOST && end.host().equals(subject))
                || (kind == Culprit.RANK && end.name().equals(subject)))
        .findFirst();
  }

  /** As most rechecks show it, seen from the culprit; for a link, from its first end. */
  public Direction direction() {
    long sends =
        rechecks.stream()
            .filter(one -> isAtFirstEnd(one) ? one.isSlowOut() : one.isSlowBack())
            .count();
    long receives =
        rechecks.stream()
            .filter(one -> isAtFirstEnd(one) ? one.isSlowBack() : one.isSlowOut())
            .count();
    boolean slowToSend = 2 * sends > rechecks.size();
    if (slowToSend == 2 * receives > rechecks.size()
        || kind == Culprit.RAIL
        || (kind == Culprit.HOST && !links.getFirst().crossesHosts())) {
      return Direction.BOTH;
    }
    return slowToSend ? Direction.SEND : Direction.RECEIVE;
  }

  /** The typical recheck's bandwidth in the slow direction, or by its op if both are slow. */
  public double slowGBps() {
    Remeasurement typical = typical();
    if (direction() == Direction.BOTH) {
      return typical.cost().bandwidthGBps();
    }
    return (direction() == Direction.SEND) == isAtFirstEnd(typical)
        ? typical.ways().outGBps()
        : typical.ways().backGBps();
  }

  private boolean isAtFirstEnd(Remeasurement recheck) {
    return culprit(recheck.link()).map(recheck.link().a()::equals).orElse(true);
  }

  public boolean isConfirmed() {
    return !rechecks.isEmpty();
  }
}
