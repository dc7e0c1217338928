package ringside.coordinator.tuning;

import java.util.Optional;
import ringside.plan.Op;
import ringside.reports.analysis.tuning.Candidate;

/** Which NCCL choices are correct for every dtype, reduction and communicator they can reach. */
final class NcclSafety {
  /** Above this, NCCL avoids Ring for float8 ({@code ncclTuningGetTime}). */
  private static final int MAX_FLOAT8_RING_RANKS = 8;

  private NcclSafety() {}

  /**
   * For a row of the tuner file, which matches one rank count and every dtype. The plug-in skips a
   * row that NCCL cannot run, but overrides NCCL's cost penalties.
   */
  static Optional<String> findRowRejectionReason(Op op, int rankCount, Candidate candidate) {
    // A reduce has no other algorithm for NCCL to prefer.
    boolean losesPrecision =
        candidate.algorithm().equals("ring")
            && (op == Op.ALL_REDUCE || op == Op.REDUCE_SCATTER)
            && rankCount > MAX_FLOAT8_RING_RANKS;
    return losesPrecision
        ? Optional.of(
            "a rule also applies to float8, which loses precision in a ring of more than %s ranks"
                .formatted(MAX_FLOAT8_RING_RANKS))
        : Optional.empty();
  }

  /**
   * For NCCL_ALGO and NCCL_PROTO, which apply to every communicator and have no fallback. Only ring
   * and tree support every call, and a forced LL128 skips NCCL's hardware check.
   */
  static boolean canForceByVariables(Op op, Candidate candidate) {
    boolean isAlwaysAvailable =
        candidate.algorithm().equals("ring")
            || (candidate.algorithm().equals("tree") && op == Op.ALL_REDUCE);
    return isAlwaysAvailable
        && !candidate.protocol().equals("ll128")
        && candidate.channels() == 0
        && findRowRejectionReason(op, Integer.MAX_VALUE, candidate).isEmpty();
  }
}
