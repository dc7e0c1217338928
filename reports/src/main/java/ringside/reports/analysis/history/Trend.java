package ringside.reports.analysis.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import ringside.reports.analysis.compare.Readings;
import ringside.reports.analysis.compare.RollingBaseline;
import ringside.reports.analysis.compare.RollingBaseline.News;
import ringside.reports.analysis.compare.RollingBaseline.Shift;
import ringside.reports.analysis.compare.RollingBaseline.Standing;
import ringside.reports.analysis.compare.Summary;
import ringside.reports.analysis.history.TrendStep.Movement;
import ringside.reports.analysis.results.SeriesKey;

/** One series through the nights of a history. Nights are indexed from 0. */
public final class Trend {
  /** A level is the median of so many nights. */
  private static final int NIGHTS_OF_A_LEVEL = 7;

  private final NavigableMap<Long, float[]> logsBySize = new TreeMap<>();
  private final List<Standing> standings;
  private final List<TrendStep> steps = new ArrayList<>();
  private final BitSet slowerNights = new BitSet();

  /** The nights on end that have been slower, up to the latest. */
  private final List<Shift> slow = new ArrayList<>();

  private Optional<Shift> suspect = Optional.empty();

  /** As it was on its latest night. */
  SeriesKey key;

  String label = "";

  Trend(SeriesKey key, List<Standing> standings) {
    this.key = key;
    this.standings = standings;
  }

  void add(int night, Summary.SeriesTimes times, News news) {
    key = times.key();
    Readings readings = times.readings();
    for (int at = 0; at < readings.sizes().length; at++) {
      logsBySize.computeIfAbsent(readings.sizes()[at], _ -> noNights())[night] =
          (float) readings.median(at);
    }
    if (standings.get(night) == Standing.UNFINISHED) {
      return;
    }
    if (news.slower().isPresent()) {
      slowerNights.set(night);
      slow.add(news.slower().get());
    } else if (!slow.isEmpty()) {
      boolean rechecked =
          slow.stream().anyMatch(one -> standings.get(one.night()) == Standing.FAILED);
      if (standings.get(night) == Standing.REBASELINED) {
        addSlowdowns(Movement.ACCEPTED, night);
      } else if (rechecked || slow.size() >= RollingBaseline.NIGHTS_OF_A_SLOWDOWN) {
        addSlowdowns(Movement.WAS_SLOWER, night);
      }
      slow.clear();
    }
    suspect = news.suspect();
    news.gain()
        .ifPresent(gain -> steps.add(new TrendStep(this, Movement.FASTER, gain, TrendStep.LASTS)));
  }

  /** After the last night. */
  void finish(List<Shift> drifts) {
    addSlowdowns(Movement.SLOWER, TrendStep.LASTS);
    suspect.ifPresent(shift -> lasting(Movement.PERHAPS_SLOWER, shift));
    drifts.forEach(drift -> lasting(Movement.DRIFTED, drift));
    steps.sort(Comparator.comparingInt(TrendStep::night));
  }

  private void addSlowdowns(Movement movement, int until) {
    for (int at = 0; at < slow.size(); at++) {
      if (at == 0 || isFurtherStep(slow.subList(0, at), slow.get(at))) {
        steps.add(new TrendStep(this, movement, slow.get(at), until));
      }
    }
  }

  /**
   * A small slowdown must not hide a larger one that follows it. The verdict has to double, and the
   * times to show it: a verdict alone also grows when more sizes are proven of the same slowdown.
   */
  private boolean isFurtherStep(List<Shift> earlier, Shift next) {
    double total = total(next);
    double rise = 0;
    for (long size : next.logs().keySet()) {
      float[] logs = logs(size);
      rise +=
          earlier.stream()
              .mapToDouble(one -> logs[next.night()] - logs[one.night()])
              .filter(Double::isFinite)
              .min()
              .orElse(0);
    }
    return 2 * rise > total && earlier.stream().allMatch(one -> 2 * total(one) < total);
  }

  private static double total(Shift shift) {
    return shift.logs().values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private void lasting(Movement movement, Shift shift) {
    steps.add(new TrendStep(this, movement, shift, TrendStep.LASTS));
  }

  boolean wasSlower(int night) {
    return slowerNights.get(night);
  }

  public SeriesKey key() {
    return key;
  }

  public String label() {
    return label;
  }

  /** By night. */
  public List<TrendStep> steps() {
    return steps;
  }

  /** The latest level against the first, as a share, at the size where they differ most. */
  public double change() {
    return Math.expm1(
        logsBySize.values().stream()
            .map(this::change)
            .max(Comparator.comparingDouble(Math::abs))
            .orElse(0.0));
  }

  private double change(float[] byNight) {
    double[] logs =
        IntStream.range(0, byNight.length)
            .mapToDouble(at -> byNight[at])
            .filter(Double::isFinite)
            .toArray();
    int each = Math.clamp(logs.length / 2, 1, NIGHTS_OF_A_LEVEL);
    int latest = slow.isEmpty() ? each : Math.min(each, slow.size());
    return StatUtils.percentile(logs, logs.length - latest, latest, 50)
        - StatUtils.percentile(logs, 0, each, 50);
  }

  public List<Long> sizes() {
    return List.copyOf(logsBySize.keySet());
  }

  /** The logarithm of a size's nanoseconds by night; NaN on a night without the point. */
  public float[] logs(long size) {
    return Objects.requireNonNull(logsBySize.get(size));
  }

  private float[] noNights() {
    float[] logs = new float[standings.size()];
    Arrays.fill(logs, Float.NaN);
    return logs;
  }
}
