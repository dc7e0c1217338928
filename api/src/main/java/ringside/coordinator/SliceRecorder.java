package ringside.coordinator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.Measurement;
import ringside.run.Median;
import ringside.run.Point;
import ringside.run.Slice;
import ringside.run.Slice.Happening;
import ringside.run.Slice.Incident;
import ringside.wire.Message;

/** Sums up the later passes of one launch of a burn-in, in a bounded number of slices. */
final class SliceRecorder {
  private static final int SLICES = 120;
  private static final int MOST_INCIDENTS_A_SLICE = 16;

  /** Far beyond a scheduler's time slice, and long enough to hold up a training step. */
  static final double STALL_SECONDS = 0.5;

  /** A call stalls if it also takes this many times its point's median. */
  private static final int STALL_FACTOR = 10;

  private static final class Sums {
    final Map<Long, double[]> logsBySize = new LinkedHashMap<>();
    final List<Incident> incidents = new ArrayList<>();
    int points;
  }

  private final int launch;
  private final String experiment;
  private final List<String> hostOfRank;
  private final Consumer<Slice> store;
  private final Map<Settings, Sums> open = new LinkedHashMap<>();
  private final Map<Point, Double> lastSeconds = new HashMap<>();
  private final Set<List<Object>> recordedSources = new HashSet<>();
  private final long sliceMillis;
  private long sliceStart;
  private long lastPoint;

  SliceRecorder(
      int launch,
      String experiment,
      List<String> hostOfRank,
      Duration share,
      long nowMillis,
      Consumer<Slice> store) {
    this.launch = launch;
    this.experiment = experiment;
    this.hostOfRank = hostOfRank;
    this.store = store;
    sliceMillis = share.toMillis() / SLICES;
    sliceStart = nowMillis;
    lastPoint = nowMillis;
  }

  void add(List<Measurement> groups, List<Message.Vitals> vitals, long nowMillis) {
    Point point = groups.getFirst().point();
    Sums sums = open.computeIfAbsent(point.settings(), _ -> new Sums());
    sums.points++;
    double[] logs =
        sums.logsBySize.computeIfAbsent(point.sizeBytes(), _ -> new double[groups.size()]);
    List<Incident> seen = new ArrayList<>();
    for (Measurement group : groups) {
      double median = group.nanos().length == 0 ? 0 : Median.of(group.nanos()).value();
      logs[group.group()] += Math.log(median);
      double worst = Arrays.stream(group.nanos()).max().orElse(0);
      if (worst * group.batch() >= STALL_SECONDS * 1e9 && worst >= STALL_FACTOR * median) {
        seen.add(
            new Incident(
                Happening.STALL,
                nowMillis,
                hosts(group.members().stream()),
                worst * group.batch() / 1e9,
                point.text()));
      }
    }
    // A stall can also fall between the timed calls. A point may take its whole budget at any time.
    double seconds = (nowMillis - lastPoint) / 1000.0;
    Double before = lastSeconds.put(point, seconds);
    double budget = point.settings().get(Words.BUDGET).toMillis() / 1000.0;
    if (seen.isEmpty() && before != null && seconds > 2 * (before + STALL_SECONDS) + budget) {
      seen.add(
          new Incident(
              Happening.STALL,
              nowMillis,
              hosts(IntStream.range(0, hostOfRank.size()).boxed()),
              seconds,
              point.text()));
    }
    lastPoint = nowMillis;
    for (int rank = 0; rank < vitals.size(); rank++) {
      List<String> host = List.of(hostOfRank.get(rank));
      if (vitals.get(rank).pauseNanos() >= STALL_SECONDS * 1e9) {
        seen.addFirst(
            new Incident(
                Happening.PAUSE,
                nowMillis,
                host,
                vitals.get(rank).pauseNanos() / 1e9,
                "rank " + rank));
      }
      String throttling = vitals.get(rank).throttling();
      if (!throttling.isEmpty()
          && sums.incidents.stream()
              .noneMatch(one -> one.detail().equals(throttling) && one.hosts().equals(host))) {
        seen.add(new Incident(Happening.THROTTLING, nowMillis, host, 0, throttling));
      }
    }
    for (Incident incident : seen) {
      // The limit must not hide a host's first incident behind those of other hosts.
      String reasons = incident.what() == Happening.THROTTLING ? incident.detail() : "";
      if (recordedSources.add(List.of(incident.what(), incident.hosts(), reasons))
          || sums.incidents.stream().filter(one -> one.what() == incident.what()).count()
              < MOST_INCIDENTS_A_SLICE) {
        sums.incidents.add(incident);
      }
    }
  }

  private List<String> hosts(Stream<Integer> ranks) {
    return ranks.map(hostOfRank::get).distinct().toList();
  }

  /** Stores the open slice if its time is up, or if this pass is the last. */
  void passEnded(boolean isLast, long nowMillis) {
    if (isLast || nowMillis - sliceStart >= sliceMillis) {
      open.forEach((settings, sums) -> store.accept(slice(settings, sums, nowMillis)));
      open.clear();
      sliceStart = nowMillis;
    }
  }

  private Slice slice(Settings settings, Sums sums, long nowMillis) {
    List<double[]> bySize = List.copyOf(sums.logsBySize.values());
    int passes = sums.points / bySize.size();
    double[][] medians = new double[bySize.getFirst().length][];
    Arrays.setAll(
        medians,
        group ->
            bySize.stream()
                .mapToDouble(logs -> Math.rint(Math.exp(logs[group] / passes)))
                .toArray());
    return new Slice(
        launch,
        experiment,
        settings,
        List.copyOf(sums.logsBySize.keySet()),
        sliceStart,
        nowMillis,
        passes,
        medians,
        List.copyOf(sums.incidents));
  }
}
