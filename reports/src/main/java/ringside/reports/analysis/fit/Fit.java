package ringside.reports.analysis.fit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import ringside.reports.analysis.fit.Breakpoints.Extent;

/** time = alpha + beta × size, in pieces, by least relative error. */
public final class Fit {
  /** Neighbouring measured sizes that no piece covers. */
  public record Gap(long fromBytes, long toBytes) {}

  /** Broad pieces that miss by more than these give way to fine ones. */
  static final double WORST_ERROR = 0.15;

  private static final double MEDIAN_ERROR = 0.04;

  /** Up to this many sizes, work that is cubic in them is still quick. */
  static final int SHORT_CURVE = 40;

  private static final int FOLDS_OF_LONG_CURVE = 5;
  private static final double SETTLED_WITHIN = 0.25;

  private final List<Observation> curve;
  private final List<Piece> pieces;
  private @Nullable RelativeErrors leaveOneOut;

  private Fit(List<Observation> curve, List<Piece> pieces) {
    this.curve = curve;
    this.pieces = List.copyOf(pieces);
  }

  /** Of observations at distinct sizes; empty for fewer than three. */
  public static Optional<Fit> of(List<Observation> observations) {
    return observations.size() < Piece.FEWEST_FITTED
        ? Optional.empty()
        : Optional.of(
            ofSorted(
                observations.stream()
                    .sorted(Comparator.comparingLong(Observation::bytes))
                    .toList()));
  }

  private static Fit ofSorted(List<Observation> curve) {
    List<Piece> broad = new ArrayList<>(through(curve, Breakpoints.broad(curve)));
    Piece last = broad.getLast();
    // Where a curve still bends at its end, a beta that ignored the largest size would flatter.
    if (last.sizes() > Piece.FEWEST_FITTED && last.errorAt(curve.getLast()) > WORST_ERROR) {
      broad.set(
          broad.size() - 1,
          last.covering(curve.subList(curve.size() - last.sizes(), curve.size() - 1)));
    }
    Fit fit = new Fit(curve, broad);
    RelativeErrors errors = fit.errors();
    return errors.median() <= MEDIAN_ERROR && errors.worst() <= WORST_ERROR
        ? fit
        : new Fit(curve, through(curve, Breakpoints.fine(curve)));
  }

  private static List<Piece> through(List<Observation> curve, List<Extent> extents) {
    return extents.stream()
        .map(extent -> Piece.through(curve.subList(extent.from(), extent.to())))
        .toList();
  }

  public List<Piece> pieces() {
    return pieces;
  }

  /** How many sizes were measured, covered or not. */
  public int sizes() {
    return curve.size();
  }

  public Optional<Piece> pieceAt(long bytes) {
    for (Piece piece : pieces) {
      if (piece.fromBytes() <= bytes && bytes <= piece.toBytes()) {
        return Optional.of(piece);
      }
    }
    return Optional.empty();
  }

  public List<Gap> gaps() {
    List<Gap> gaps = new ArrayList<>();
    boolean inGap = false;
    for (Observation one : curve) {
      boolean uncovered = pieceAt(one.bytes()).isEmpty();
      if (uncovered) {
        long from = inGap ? gaps.removeLast().fromBytes() : one.bytes();
        gaps.add(new Gap(from, one.bytes()));
      }
      inGap = uncovered;
    }
    return gaps;
  }

  /** At the sizes that the pieces cover. */
  public RelativeErrors errors() {
    return RelativeErrors.of(
        curve.stream()
            .mapToDouble(one -> pieceAt(one.bytes()).map(its -> its.errorAt(one)).orElse(-1.0))
            .filter(error -> error >= 0)
            .toArray());
  }

  /**
   * At every size, of a whole new fit that has not seen it. A long curve leaves out every fifth
   * size at once. This takes many fits, so it is worked out when first asked for.
   */
  public RelativeErrors leaveOneOut() {
    if (leaveOneOut == null) {
      int folds = sizes() <= SHORT_CURVE ? sizes() : FOLDS_OF_LONG_CURVE;
      double[] errors = new double[sizes()];
      for (int fold = 0; fold < folds; fold++) {
        int left = fold;
        Fit rest =
            ofSorted(
                IntStream.range(0, sizes())
                    .filter(at -> at % folds != left)
                    .mapToObj(curve::get)
                    .toList());
        for (int at = fold; at < sizes(); at += folds) {
          errors[at] = Math.abs(rest.nanosAt(curve.get(at).bytes()) / curve.get(at).nanos() - 1);
        }
      }
      leaveOneOut = RelativeErrors.of(errors);
    }
    return leaveOneOut;
  }

  /** A straight line joins two pieces, and the outer ones run on. */
  private double nanosAt(long bytes) {
    Piece before = pieces.getFirst();
    for (Piece after : pieces.subList(1, pieces.size())) {
      if (before.toBytes() < bytes && bytes < after.fromBytes()) {
        return new Observation(before.toBytes(), before.nanosAt(before.toBytes()))
            .towards(new Observation(after.fromBytes(), after.nanosAt(after.fromBytes())), bytes);
      }
      before = after.fromBytes() <= bytes ? after : before;
    }
    return before.nanosAt(bytes);
  }

  /** The first piece's. */
  public Estimate alphaNanos() {
    return pieces.getFirst().alphaNanos();
  }

  /** The last piece's. */
  public Estimate betaNanosPerByte() {
    return pieces.getLast().betaNanosPerByte();
  }

  /** Alpha, with the range that a limit must allow where the sizes do not pin it down. */
  public Estimate possibleAlphaNanos() {
    if (alphaNanos().value() == 0) {
      // The fit is clamped, so the only bound is the time of the smallest size.
      return new Estimate(0, 0, curve.getFirst().nanos());
    }
    Piece first = pieces.getFirst();
    Estimate alpha =
        alphaIsExtrapolated()
            ? alphaNanos().atMost(first.nanosAt(first.fromBytes()))
            : Estimate.exactly(alphaNanos().value());
    Observation smallest = curve.getFirst();
    return smallest.bytes() < first.fromBytes()
        ? alpha.including(smallest.nanos() - first.betaNanosPerByte().value() * smallest.bytes())
        : alpha;
  }

  /** The same for beta. */
  public Estimate possibleBetaNanosPerByte() {
    if (betaNanosPerByte().value() == 0) {
      return new Estimate(0, 0, curve.getLast().nanos() / curve.getLast().bytes());
    }
    Piece last = pieces.getLast();
    Estimate beta =
        sizeMakesMostOfTheTime()
            ? Estimate.exactly(betaNanosPerByte().value())
            : betaNanosPerByte().atMost(last.nanosAt(last.toBytes()) / last.toBytes());
    Observation largest = curve.getLast();
    if (last.isInterpolation()) {
      // Noise can tilt a line through two sizes, and pass part of beta off as alpha.
      return beta.including(largest.nanos() / largest.bytes());
    }
    return largest.bytes() > last.toBytes()
        ? beta.including((largest.nanos() - last.alphaNanos().value()) / largest.bytes())
        : beta;
  }

  /** The first size of each piece but the first. */
  public List<Long> changes() {
    return pieces.stream().skip(1).map(Piece::fromBytes).toList();
  }

  /** Whether no size was small enough for alpha to be most of its time. */
  public boolean alphaIsExtrapolated() {
    Piece first = pieces.getFirst();
    return alphaNanos().value() < first.nanosAt(first.fromBytes()) / 2;
  }

  /** Whether the curve ends in a straight line, on which the size makes most of the time. */
  public boolean betaHasSettled() {
    Piece last = pieces.getLast();
    return last.toBytes() == curve.getLast().bytes()
        && !last.isInterpolation()
        && sizeMakesMostOfTheTime()
        && Math.abs(slopeOfLastDoubling() / betaNanosPerByte().value() - 1) <= SETTLED_WITHIN;
  }

  private boolean sizeMakesMostOfTheTime() {
    Piece last = pieces.getLast();
    return last.alphaNanos().value() < last.nanosAt(last.toBytes()) / 2;
  }

  private double slopeOfLastDoubling() {
    Observation end = curve.getLast();
    long earlier = Math.max(pieces.getLast().fromBytes(), end.bytes() / 2);
    Observation start =
        curve.reversed().stream().filter(at -> at.bytes() <= earlier).findFirst().orElseThrow();
    return (end.nanos() - start.nanos()) / (end.bytes() - start.bytes());
  }
}
