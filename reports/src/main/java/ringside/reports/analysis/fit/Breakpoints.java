package ringside.reports.analysis.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses the sizes of a curve's pieces, by dynamic programming over their squared errors. */
final class Breakpoints {
  /** The observations of one piece, by index; {@code to} is exclusive. */
  record Extent(int from, int to) {}

  private record Cut(List<Extent> extents, double cost) {}

  private static final int MOST_BROAD_PIECES = 4;
  private static final int MOST_FINE_PIECES = 8;

  /** The search is quadratic in its places, so a longer curve is searched coarsely first. */
  private static final int MOST_PLACES = 256;

  private static final int REFINEMENT = 8;

  /** A relative error below this earns no further broad piece. */
  private static final double NEGLIGIBLE_ERROR = 0.005;

  /** What a further fine piece must take off the mean squared error. */
  private static final double PIECE_COST = 0.01 * 0.01;

  /** An uncovered size counts as missed by 20%. */
  private static final double UNCOVERED_COST = 0.2 * 0.2;

  /** How many times more a squared error counts beyond the worst that is wanted. */
  private static final double MISS_WEIGHT = 10;

  private final int size;
  private final int[] places;

  /** Of one piece, by the places at which it ends and starts. */
  private final double[][] costs;

  private Breakpoints(List<Observation> curve, int[] places, boolean fine) {
    this.size = curve.size();
    this.places = places;
    Moments[] steps = new Moments[places.length - 1];
    Arrays.setAll(steps, at -> Moments.of(curve.subList(places[at], places[at + 1])));
    costs = new double[places.length][];
    for (int to = 1; to < places.length; to++) {
      costs[to] = new double[to];
      Moments piece = Moments.NONE;
      for (int from = to - 1; from >= 0; from--) {
        piece = piece.plus(steps[from]);
        Moments.Coefficients line = piece.line();
        costs[to][from] = line.squaredError();
        // Among many sizes some are bound to stray, and to look for them would take cubic time.
        if (fine && size <= Fit.SHORT_CURVE) {
          costs[to][from] +=
              MISS_WEIGHT * squaredMisses(line, curve.subList(places[from], places[to]));
        }
      }
    }
  }

  /** Up to four pieces of three sizes or more, which cover all sizes. BIC chooses how many. */
  static List<Extent> broad(List<Observation> curve) {
    return search(curve, false);
  }

  /** Up to eight pieces of two sizes or more, which may leave a fifth of the sizes uncovered. */
  static List<Extent> fine(List<Observation> curve) {
    return search(curve, true);
  }

  private static List<Extent> search(List<Observation> curve, boolean fine) {
    int size = curve.size();
    int widest = Math.ceilDiv(size, MOST_PLACES);
    int stride = widest;
    // Small sizes are all tried, as even steps leave few of them to a protocol.
    IntStream places =
        IntStream.concat(
            IntStream.range(0, MOST_PLACES / 4),
            IntStream.range(0, MOST_PLACES).map(n -> n * widest));
    while (true) {
      int[] inside =
          IntStream.concat(IntStream.of(0, size), places.filter(at -> at > 0 && at < size))
              .sorted()
              .distinct()
              .toArray();
      Breakpoints among = new Breakpoints(curve, inside, fine);
      List<Extent> extents = fine ? among.leastCost() : among.leastBic();
      if (stride == 1) {
        return extents;
      }
      int step = Math.ceilDiv(stride, REFINEMENT);
      places =
          extents.stream()
              .flatMapToInt(extent -> IntStream.of(extent.from, extent.to))
              .flatMap(
                  at -> IntStream.rangeClosed(-REFINEMENT, REFINEMENT).map(n -> at + n * step));
      stride = step;
    }
  }

  private static double squaredMisses(Moments.Coefficients line, List<Observation> observations) {
    double squares = 0;
    for (Observation one : observations) {
      double error = line.errorAt(one);
      squares += error > Fit.WORST_ERROR ? error * error : 0;
    }
    return squares;
  }

  private List<Extent> leastBic() {
    List<Cut> cuts = cuts(MOST_BROAD_PIECES, Piece.FEWEST_FITTED, Double.POSITIVE_INFINITY);
    return Collections.min(cuts, Comparator.comparingDouble(this::bic)).extents;
  }

  // Each piece has an alpha and a beta, and each but the first a start.
  private double bic(Cut cut) {
    double variance = Math.max(cut.cost / size, NEGLIGIBLE_ERROR * NEGLIGIBLE_ERROR);
    return size * Math.log(variance) + (3 * cut.extents.size() - 1) * Math.log(size);
  }

  private List<Extent> leastCost() {
    for (double uncovered = UNCOVERED_COST; ; uncovered *= 1.5) {
      List<Extent> extents =
          Collections.min(
                  cuts(MOST_FINE_PIECES, 2, uncovered),
                  Comparator.comparingDouble(
                      cut -> cut.cost / size + PIECE_COST * cut.extents.size()))
              .extents;
      if (size - extents.stream().mapToInt(extent -> extent.to - extent.from).sum()
          <= (size + 1) / 5) {
        return extents;
      }
    }
  }

  /** The cheapest cut for each number of pieces that the curve has room for. */
  private List<Cut> cuts(int mostPieces, int fewestSizes, double uncoveredCost) {
    // least[k][p] is the least cost of k pieces up to place p. The last starts at start[k][p],
    // which is -1 where the step before p is uncovered.
    double[][] least = new double[mostPieces + 1][places.length];
    int[][] start = new int[mostPieces + 1][places.length];
    List<Cut> cuts = new ArrayList<>();
    for (int k = 0; k <= mostPieces; k++) {
      least[k][0] = k == 0 ? 0 : Double.POSITIVE_INFINITY;
      // The first piece gives the curve's alpha, which two noisy sizes could take to 0.
      int fewest = k == 1 ? Math.min(size, Piece.FEWEST_FITTED) : fewestSizes;
      for (int to = 1; to < places.length; to++) {
        least[k][to] = least[k][to - 1] + uncoveredCost * (places[to] - places[to - 1]);
        start[k][to] = -1;
        for (int from = 0; k > 0 && places[to] - places[from] >= fewest; from++) {
          if (least[k - 1][from] + costs[to][from] < least[k][to]) {
            least[k][to] = least[k - 1][from] + costs[to][from];
            start[k][to] = from;
          }
        }
      }
      if (k > 0 && Double.isFinite(least[k][places.length - 1])) {
        cuts.add(new Cut(extents(start, k), least[k][places.length - 1]));
      }
    }
    return cuts;
  }

  private List<Extent> extents(int[][] start, int pieces) {
    List<Extent> extents = new ArrayList<>();
    for (int at = places.length - 1; extents.size() < pieces; ) {
      int from = start[pieces - extents.size()][at];
      if (from >= 0) {
        extents.addFirst(new Extent(places[from], places[at]));
      }
      at = from >= 0 ? from : at - 1;
    }
    return extents;
  }
}
