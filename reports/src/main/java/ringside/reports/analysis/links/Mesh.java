package ringside.reports.analysis.links;

import java.util.List;
import java.util.Optional;

/**
 * The ranks as a grid for two kinds of parallelism, with the fastest links along its rows.
 *
 * @param withinRows the cost of the worst link between two ranks of a row
 * @param withinColumns likewise; empty for a single row
 */
public record Mesh(List<List<Integer>> rows, Cost withinRows, Optional<Cost> withinColumns) {
  /** Empty unless every pair was measured. */
  public static Optional<Mesh> best(LinkProfile profile) {
    return !profile.hasAllPairs() ? Optional.empty() : Optional.of(new MeshSearch(profile).mesh());
  }
}
