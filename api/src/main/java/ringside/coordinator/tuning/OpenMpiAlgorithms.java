package ringside.coordinator.tuning;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import ringside.plan.Bytes;
import ringside.plan.Names;
import ringside.plan.Op;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Target;
import ringside.reports.render.export.OpenMpiRules;
import ringside.runner.launch.McaVariables;

/**
 * What the sources of Open MPI 4.1 and 5.0 tell of its algorithms, and {@code ompi_info} does not.
 */
public final class OpenMpiAlgorithms {
  private static final List<Long> SEGMENTS = List.of(16 * Bytes.KIB, 128 * Bytes.KIB);

  private static final Set<String> SEGMENTED_TREES =
      Set.of(
          "chain",
          "pipeline",
          "split_binary_tree",
          "binary_tree",
          "binary",
          "binomial",
          "knomial",
          "in-order_binary");

  private OpenMpiAlgorithms() {}

  /** Every algorithm that the library lists for {@code op}, with each of its segment sizes. */
  public static List<Candidate> listCandidates(McaVariables mca, Op op) {
    List<Candidate> candidates = new ArrayList<>();
    mca.choices(getControlVariable(op))
        .forEach((number, name) -> {
          if (number > 0) {
            segments(op, name)
                .forEach(bytes -> candidates.add(Candidate.ofOpenMpi(name, number, bytes)));
          }
        });
    return candidates;
  }

  static String getControlVariable(Op op) {
    return "coll_tuned_" + OpenMpiRules.of(op).name() + "_algorithm";
  }

  /** The segment sizes to try; 0 for none. */
  private static List<Long> segments(Op op, String algorithm) {
    if (algorithm.equals("segmented_ring")) {
      return SEGMENTS;
    }
    boolean matter =
        op == Op.GATHER
            ? algorithm.equals("linear_sync")
            : (op == Op.BROADCAST || op == Op.REDUCE) && SEGMENTED_TREES.contains(algorithm);
    return matter ? Stream.concat(Stream.of(0L), SEGMENTS.stream()).toList() : List.of(0L);
  }

  /** The ops that an algorithm calls through the communicator, as a job would. */
  static Set<Op> parts(Op op, Candidate candidate) {
    return switch (Names.of(op) + " " + candidate.algorithm()) {
      case "all_reduce nonoverlapping" -> Set.of(Op.REDUCE, Op.BROADCAST);
      case "all_gather linear" -> Set.of(Op.GATHER, Op.BROADCAST);
      case "reduce_scatter basic_linear" -> Set.of(Op.REDUCE, Op.SCATTER);
      default -> Set.of();
    };
  }

  /** Why the library would run something else, without a word. */
  static Optional<String> fallback(
      Target target, Candidate candidate, long size, int elementBytes) {
    int ranks = target.ranks();
    long count = size / elementBytes;
    long segment = candidate.segmentBytes();
    return switch (candidate.algorithm()) {
      case "ring" ->
          when(target.op() == Op.ALL_REDUCE && count < ranks, "fewer elements than ranks");
      case "scatter_allgather", "scatter_allgather_ring" ->
          when(count < ranks, "fewer elements than ranks");
      case "rabenseifner" ->
          when(count < Integer.highestOneBit(ranks), "fewer elements than ranks");
      case "segmented_ring" -> when(size < ranks * segment, "less than a segment for each rank");
      case "split_binary_tree" ->
          when(count < 2 || segment > count / 2 * elementBytes, "too small to split");
      case "recursive_doubling" ->
          when(
              target.op() == Op.ALL_GATHER && Integer.bitCount(ranks) > 1,
              "the ranks are no power of two");
      case "neighbor" -> when(ranks % 2 == 1, "the ranks are an odd number");
      default -> Optional.empty();
    };
  }

  private static Optional<String> when(boolean holds, String why) {
    return holds ? Optional.of("falls back to another algorithm: " + why) : Optional.empty();
  }
}
