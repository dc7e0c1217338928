package ringside.reports.analysis.compare;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;

/**
 * A link, or some sizes of a curve, that only one side of a comparison has.
 *
 * @param sizes none for a link
 */
public record Unmatched(String name, List<Long> sizes, boolean isWhole) {
  /** The sizes of its curve that a track's test lacks. */
  static Optional<Unmatched> of(Track track) {
    Set<Long> tested = new HashSet<>();
    for (int at = 0; at < track.test().points(); at++) {
      tested.add(track.ownSize().applyAsLong(track.test().size(at)));
    }
    return of(track.curve(), tested::contains);
  }

  static Optional<Unmatched> of(Curve curve, Predicate<Long> matched) {
    List<Long> sizes =
        curve.sound().stream().map(Result::sizeBytes).filter(matched.negate()).toList();
    return sizes.isEmpty()
        ? Optional.empty()
        : Optional.of(new Unmatched(curve.name(), sizes, sizes.size() == curve.sound().size()));
  }
}
