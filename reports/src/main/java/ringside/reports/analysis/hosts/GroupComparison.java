package ringside.reports.analysis.hosts;

import ringside.reports.analysis.results.Result;

/**
 * A group of ranks compared with the groups of the same shape and GPU models.
 *
 * @param point its result at the largest compared size
 * @param referenceNanos the time at that size that it was compared with
 */
public record GroupComparison(Result point, double referenceNanos, PeerResult peerResult) {
  /** The result of the comparison. */
  public enum PeerResult {
    MATCHES,
    SLOW,
    /** Slower than a single group whose speed no repeated measurement confirms. */
    UNCONFIRMED
  }
}
