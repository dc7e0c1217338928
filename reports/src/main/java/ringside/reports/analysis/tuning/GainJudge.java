package ringside.reports.analysis.tuning;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import ringside.reports.analysis.compare.Readings;
import ringside.reports.analysis.compare.SlowdownTest;

/** The library's own choice against another, with a time for each size and launch. */
public final class GainJudge {
  /** Fewer launches say too little of their noise. */
  public static final int FEWEST_LAUNCHES = 3;

  private final NavigableMap<Long, List<Double>> own = new TreeMap<>();
  private final NavigableMap<Long, List<Double>> other = new TreeMap<>();
  private final boolean paired;

  /** {@code paired} is true where both sides take turns in the same launches. */
  public GainJudge(boolean paired) {
    this.paired = paired;
  }

  public void add(long size, double ownNanos, double otherNanos) {
    own.computeIfAbsent(size, _ -> new ArrayList<>()).add(Math.max(1, ownNanos));
    other.computeIfAbsent(size, _ -> new ArrayList<>()).add(Math.max(1, otherNanos));
  }

  /** Forgets a size, whose times no longer stand for the other side. */
  public void remove(long size) {
    own.remove(size);
    other.remove(size);
  }

  public Set<Long> sizes() {
    return Collections.unmodifiableSet(own.keySet());
  }

  /** How many tests judging it takes. */
  public long tests() {
    return SlowdownTest.tests(own.size());
  }

  /** Where the gate's judge would call the library's own choice slower. */
  public Set<Long> provenGains(long testsInAll) {
    return where(own, other, testsInAll, SlowdownTest::isSlower);
  }

  /** Where more launches could prove a gain. */
  public Set<Long> likelyGains(long testsInAll) {
    return where(own, other, testsInAll, (test, at) -> test.isSuspect(at) && !test.isSlower(at));
  }

  public Set<Long> provenLosses(long testsInAll) {
    return where(other, own, testsInAll, SlowdownTest::isSlower);
  }

  private Set<Long> where(
      Map<Long, List<Double>> slower,
      Map<Long, List<Double>> faster,
      long tests,
      BiPredicate<SlowdownTest, Integer> holds) {
    if (own.isEmpty()) {
      return Set.of();
    }
    int apart = paired ? 0 : own.values().stream().mapToInt(List::size).max().orElseThrow();
    SlowdownTest test =
        SlowdownTest.withinRun(
            readings(faster, 0),
            readings(slower, apart),
            new SlowdownTest.Rules(SlowdownTest.DEFAULT_TOLERANCE, tests));
    return own.keySet().stream().filter(size -> holds.test(test, test.find(size))).collect(toSet());
  }

  private static Readings readings(Map<Long, List<Double>> times, int firstLaunch) {
    List<List<Double>> bySize = List.copyOf(times.values());
    int[] starts = new int[bySize.size() + 1];
    Arrays.setAll(starts, at -> at == 0 ? 0 : starts[at - 1] + bySize.get(at - 1).size());
    return Readings.ofFigures(
        times.keySet().stream().mapToLong(size -> size).toArray(),
        starts,
        bySize.stream()
            .flatMapToInt(all -> IntStream.range(firstLaunch, firstLaunch + all.size()))
            .toArray(),
        bySize.stream().flatMap(List::stream).mapToDouble(nanos -> nanos),
        false);
  }

  public Gain gain(Target target, long size, Candidate best) {
    return new Gain(
        target,
        size,
        best,
        List.copyOf(Objects.requireNonNull(own.get(size))),
        List.copyOf(Objects.requireNonNull(other.get(size))));
  }
}
