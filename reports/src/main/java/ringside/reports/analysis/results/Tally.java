package ringside.reports.analysis.results;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Point;

/** Gathers one point's launches without holding their samples. */
final class Tally {
  /** A point takes the last of these that any of its launches has. */
  private static final List<Check> BY_WEIGHT =
      List.of(Check.UNSUPPORTED, Check.OK, Check.OFF, Check.WRONG);

  private final SeriesKey series;
  private final long sizeBytes;
  private final int firstLaunch;
  private final List<LaunchTimes> launches = new ArrayList<>();
  private final Set<Integer> tailsToRead = new HashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<Measurement.Caveat> caveats = EnumSet.noneOf(Measurement.Caveat.class);
  private int records;
  private Check check = Check.UNSUPPORTED;
  private double[] slowest = {};

  private Tally(SeriesKey series, Measurement first) {
    this.series = series;
    sizeBytes = first.sizeBytes();
    firstLaunch = first.launch();
  }

  /**
   * A result for each point, in the order first measured. The p99 of several launches needs the
   * slowest hundredth of their samples, whose number is known only at the end, so {@code source} is
   * then read twice.
   */
  static List<Result> results(Consumer<Consumer<Measurement>> source) {
    Map<Map.Entry<Point, List<Integer>>, Tally> tallies = new LinkedHashMap<>();
    // Each record is read with a copy of its series' key, which is larger than its result.
    Map<SeriesKey, SeriesKey> shared = new HashMap<>();
    source.accept(m -> {
      SeriesKey series = shared.computeIfAbsent(SeriesKey.of(m), key -> key);
      Point point = new Point(series.experiment(), series.settings(), m.sizeBytes());
      tallies.computeIfAbsent(Map.entry(point, series.members()), _ -> new Tally(series, m)).add(m);
    });
    if (tallies.values().stream()
        .anyMatch(tally -> tally.launches.size() > 1 && tally.slowest.length == 0)) {
      source.accept(m ->
          Optional.ofNullable(tallies.get(Map.entry(m.point(), m.members())))
              .ifPresent(t -> t.addTail(m)));
    }
    return tallies.values().stream().map(Tally::result).toList();
  }

  private void add(Measurement measurement) {
    records++;
    check =
        BY_WEIGHT.get(Math.max(BY_WEIGHT.indexOf(check), BY_WEIGHT.indexOf(measurement.check())));
    notes.addAll(measurement.notes());
    caveats.addAll(measurement.caveats());
    if (!measurement.hasTime()) {
      return;
    }
    if (measurement.condensed() != null) {
      slowest = new double[] {measurement.condensed().pointP99Nanos()};
    }
    if (tailsToRead.add(measurement.launch())) {
      launches.add(LaunchTimes.of(measurement));
    } else {
      notes.add("stored twice in launch " + measurement.launch() + "; the first counts");
    }
  }

  private void addTail(Measurement measurement) {
    if (launches.size() > 1
        && measurement.nanos().length > 0
        && tailsToRead.remove(measurement.launch())) {
      long samples = launches.stream().mapToLong(LaunchTimes::samples).sum();
      long wanted = samples - LaunchTimes.nearestRank(99, samples) + 1;
      double[] all =
          DoubleStream.concat(Arrays.stream(slowest), Arrays.stream(measurement.nanos())).toArray();
      Arrays.sort(all);
      slowest = Arrays.copyOfRange(all, (int) Math.max(0, all.length - wanted), all.length);
    }
  }

  private Result result() {
    launches.sort(Comparator.comparingInt(LaunchTimes::launch));
    Optional<Times> times =
        launches.stream()
            .findFirst()
            .map(first ->
                Times.of(launches, slowest.length > 0 ? slowest[0] : first.percentile(99)));
    return new Result(
        series,
        sizeBytes,
        firstLaunch,
        records,
        check,
        List.copyOf(notes),
        Set.copyOf(caveats),
        List.copyOf(launches),
        times);
  }
}
