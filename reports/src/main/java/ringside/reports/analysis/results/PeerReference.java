package ringside.reports.analysis.results;

import java.util.List;

/**
 * Selects the reference among peers: the median of their fastest class, also where most are slower.
 * A single result is no class until a repeated measurement confirms it.
 */
public final class PeerReference {
  /** A gap of this factor is beyond the noise of one measurement. */
  public static final double GROSS_RATIO = 2;

  /** Among so few peers, the slower ones are too few to outvote the fastest. */
  private static final int MAX_PEERS_WITHOUT_MAJORITY = 3;

  private PeerReference() {}

  /**
   * Returns the peer whose time is the reference.
   *
   * @param sortedPeers sound results at one size, the fastest first
   * @param limit the minimum fraction of a class's speed that a member of it reaches
   */
  public static Result selectReference(List<Result> sortedPeers, double limit) {
    int index = sortedPeers.size() <= 2 || isRepeated(sortedPeers.getFirst()) ? 0 : 1;
    // Moving to the class's median until it is stable leaves the fast tail of the noise behind.
    for (int previous = -1; index != previous; ) {
      previous = index;
      double maxNanos = sortedPeers.get(index).medianNanos() / limit;
      long classSize = sortedPeers.stream().filter(peer -> peer.medianNanos() <= maxNanos).count();
      index = Math.max(index, (int) (classSize - 1) / 2);
    }
    return sortedPeers.get(index);
  }

  public static boolean isRepeated(Result point) {
    return point.launches().size() > 1;
  }

  /**
   * Whether a single unconfirmed result, {@code speedup} times as fast as the rest of {@code
   * peerCount} peers, cannot be dismissed as an outlier. The others then have no verdict.
   */
  public static boolean needsConfirmation(double speedup, int peerCount) {
    return speedup >= GROSS_RATIO || peerCount <= MAX_PEERS_WITHOUT_MAJORITY;
  }
}
