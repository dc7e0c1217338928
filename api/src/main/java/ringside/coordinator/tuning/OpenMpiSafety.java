package ringside.coordinator.tuning;

import java.util.Optional;
import ringside.plan.Op;
import ringside.reports.analysis.tuning.Candidate;

/**
 * What a job must satisfy for an Open MPI rule to be correct, from {@code ompi/mca/coll/base} and
 * {@code coll_tuned_decision_dynamic.c} of 4.1, 5.0 and 6.0. The strictest version decides.
 */
public enum OpenMpiSafety {
  /** Correct for every legal call, by itself or through a fallback of its own. */
  ALWAYS_CORRECT(""),

  /** Combines operands out of rank order. */
  NEEDS_COMMUTATIVITY("commutative reduction operations"),

  /** Splits the message by each rank's own count and datatype. */
  NEEDS_EQUAL_DATATYPES("the same count and datatype on all ranks"),

  /**
   * Open MPI computes the size for its rule lookup from the send arguments, even where MPI ignores
   * them: with MPI_IN_PLACE, and on a scatter's other ranks. Ranks then select different
   * algorithms, or dereference an invalid datatype, whichever algorithm the rule names.
   */
  NEEDS_SEND_ARGUMENTS(
      "the same count and datatype in all send and receive arguments, even where MPI ignores them"),

  /** Not in the sources of those versions. */
  UNKNOWN("");

  /** The last major version whose sources were classified. */
  static final int MAX_MAJOR_VERSION = 6;

  private final String requirement;

  OpenMpiSafety(String requirement) {
    this.requirement = requirement;
  }

  public static OpenMpiSafety classify(Op op, Candidate candidate) {
    String algorithm = candidate.algorithm();
    return switch (op) {
      case ALL_REDUCE ->
          switch (algorithm) {
            case "basic_linear", "nonoverlapping", "recursive_doubling", "rabenseifner" ->
                ALWAYS_CORRECT;
            case "ring", "segmented_ring", "allgather_reduce" -> NEEDS_COMMUTATIVITY;
            default -> UNKNOWN;
          };
      case REDUCE ->
          switch (algorithm) {
            case "linear", "in-order_binary", "rabenseifner" -> ALWAYS_CORRECT;
            case "chain", "pipeline", "binary", "binomial", "knomial" -> NEEDS_COMMUTATIVITY;
            default -> UNKNOWN;
          };
      case REDUCE_SCATTER ->
          switch (algorithm) {
            case "basic_linear", "recursive_doubling", "recursive_halving", "butterfly" ->
                ALWAYS_CORRECT;
            default -> UNKNOWN;
          };
      case BROADCAST ->
          switch (algorithm) {
            case "basic_linear", "chain", "pipeline", "binary_tree", "binomial", "knomial" ->
                candidate.segmentBytes() == 0 ? ALWAYS_CORRECT : NEEDS_EQUAL_DATATYPES;
            case "split_binary_tree", "scatter_allgather", "scatter_allgather_ring" ->
                NEEDS_EQUAL_DATATYPES;
            default -> UNKNOWN;
          };
      case BARRIER ->
          switch (algorithm) {
            case "linear", "double_ring", "recursive_doubling", "bruck", "two_proc", "tree" ->
                ALWAYS_CORRECT;
            default -> UNKNOWN;
          };
      case ALL_GATHER ->
          switch (algorithm) {
            case "linear",
                "bruck",
                "bruck-k-fanout",
                "recursive_doubling",
                "ring",
                "neighbor",
                "two_proc",
                "sparbit",
                "direct-messaging" ->
                NEEDS_SEND_ARGUMENTS;
            default -> UNKNOWN;
          };
      case ALL_TO_ALL ->
          switch (algorithm) {
            case "linear", "pairwise", "modified_bruck", "linear_sync", "two_proc" ->
                NEEDS_SEND_ARGUMENTS;
            default -> UNKNOWN;
          };
      case GATHER, SCATTER ->
          switch (algorithm) {
            case "basic_linear", "binomial", "linear_sync", "linear_nb" -> NEEDS_SEND_ARGUMENTS;
            default -> UNKNOWN;
          };
      default -> UNKNOWN;
    };
  }

  /** Empty if a rule of this class may be deployed. */
  public Optional<String> findRejectionReason(boolean assumeCommutative) {
    if (this == UNKNOWN) {
      return Optional.of("unknown algorithm: its correctness for every legal call is unverified");
    }
    return this == ALWAYS_CORRECT || assumeCommutative
        ? Optional.empty()
        : Optional.of("requires " + requirement + "; --assume-commutative allows it");
  }

  String getRequirement() {
    return requirement;
  }
}
