package ringside.plan;

import java.util.List;
import java.util.Optional;

/** What a rank times as one unit. */
public sealed interface Workload permits Workload.Transfer, Step {
  /**
   * One op.
   *
   * @param sizeBytes of the larger buffer; for uneven traffic, see {@link Traffic}
   */
  record Transfer(
      Op op,
      DType dtype,
      Reduction reduction,
      int root,
      boolean inPlace,
      boolean nonBlocking,
      long sizeBytes,
      Traffic traffic)
      implements Workload {
    public static Transfer of(Settings words, long sizeBytes, List<TrafficMatrix> matrices) {
      return new Transfer(
          words.get(Words.OP),
          words.get(Words.DTYPE),
          words.get(Words.REDUCTION),
          words.get(Words.ROOT),
          words.get(Words.IN_PLACE),
          words.get(Words.NON_BLOCKING),
          sizeBytes,
          Traffic.of(words, matrices));
    }

    /** Why no backend can run this in a group of so many ranks, if that is so. */
    public Optional<String> whyUndefined(int ranks) {
      if (op.has(Op.Trait.ROUND_TRIP) && (ranks < 2 || inPlace)) {
        return Optional.of(ranks < 2 ? "pt2pt needs two ranks" : "pt2pt has no in-place form");
      }
      if (op.has(Op.Trait.UNEVEN) && inPlace) {
        return Optional.of("all_to_all_v has no in-place form");
      }
      return op.has(Op.Trait.REDUCES) ? dtype.whyUndefined(reduction) : Optional.empty();
    }
  }
}
