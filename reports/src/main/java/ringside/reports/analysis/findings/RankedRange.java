package ringside.reports.analysis.findings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import ringside.reports.analysis.results.Result;

/**
 * Which values lead over a range of sizes.
 *
 * @param sizes how many measured sizes the range holds
 * @param leaders the fastest value, and those that it does not beat
 * @param absent the values that have no sound result here
 * @param isTie whether all that ran are leaders
 * @param leastMargin how much longer than the fastest the next after the leaders takes, or in a tie
 *     the slowest; the least over the range
 */
public record RankedRange(
    long fromBytes,
    long toBytes,
    int sizes,
    List<String> leaders,
    List<String> absent,
    boolean isTie,
    double leastMargin,
    double mostMargin) {

  /** Of the points that two or more of {@code values} have at one size. */
  static RankedRange at(long bytes, List<String> values, Map<String, Result> points, Race race) {
    Comparator<Result> byTime = Comparator.comparingDouble(Result::medianNanos);
    String first = Collections.min(points.entrySet(), Map.Entry.comparingByValue(byTime)).getKey();
    Result fastest = Objects.requireNonNull(points.get(first));
    List<String> leaders = new ArrayList<>();
    List<String> absent = new ArrayList<>();
    List<Result> beaten = new ArrayList<>();
    for (String value : values) {
      Result point = points.get(value);
      if (point == null) {
        absent.add(value);
      } else if (!value.equals(first) && race.beats(first, value, bytes)) {
        beaten.add(point);
      } else {
        leaders.add(value);
      }
    }
    Result next =
        beaten.stream().min(byTime).or(() -> points.values().stream().max(byTime)).orElseThrow();
    double margin = next.medianNanos() / fastest.medianNanos() - 1;
    return new RankedRange(bytes, bytes, 1, leaders, absent, beaten.isEmpty(), margin, margin);
  }

  /** This range and the next as one, if they say the same. */
  Optional<RankedRange> joinedTo(RankedRange next) {
    if (!leaders.equals(next.leaders) || !absent.equals(next.absent)) {
      return Optional.empty();
    }
    return Optional.of(
        new RankedRange(
            fromBytes,
            next.toBytes,
            sizes + next.sizes,
            leaders,
            absent,
            isTie,
            Math.min(leastMargin, next.leastMargin),
            Math.max(mostMargin, next.mostMargin)));
  }
}
