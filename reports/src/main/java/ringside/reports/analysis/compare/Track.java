package ringside.reports.analysis.compare;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.reports.analysis.compare.Comparison.Figure;
import ringside.reports.analysis.compare.Comparison.Ratio;
import ringside.reports.analysis.compare.Comparison.Row;
import ringside.reports.analysis.compare.Judgement.Change;
import ringside.reports.analysis.fit.Fit;
import ringside.reports.analysis.fit.Observation;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;

/**
 * A test under the name of its curve.
 *
 * @param ownSize turns a size of the test into the one that the run measured
 */
record Track(Curve curve, Figure figure, SlowdownTest test, LongUnaryOperator ownSize) {
  static Row row(String subject, Figure figure, long size, SlowdownTest test, int at) {
    HostStateRegression point = test.point(at);
    double detectable = test.computeDetectable(at, figure == Figure.TIME);
    return new Row(
        subject,
        figure,
        size,
        point.baselineFigure(),
        Ratio.of(test.effect(at, at + 1)),
        Math.exp(point.explained()),
        point.laterLaunches(),
        test.outcome(at),
        Double.isFinite(detectable) ? detectable : null);
  }

  Stream<Row> rows() {
    return IntStream.range(0, test.points()).mapToObj(this::row);
  }

  private Row row(int at) {
    return row(curve.name(), figure, ownSize.applyAsLong(test.size(at)), test, at);
  }

  /** Each run of neighbouring sizes with this proof. */
  Stream<Change> stretches(Outcome outcome) {
    BitSet proven = new BitSet();
    test.where(outcome).forEach(proven::set);
    return proven.stream()
        .filter(at -> at == 0 || !proven.get(at - 1))
        .mapToObj(from -> {
          int to = proven.nextClearBit(from);
          return Change.of(row(from), row(to - 1), curve.key().columns(), test, from, to);
        });
  }

  /** Of a curve's times, whose sound points are those of {@code own}. */
  static Track ofTimes(Curve curve, Readings own, SlowdownTest test) {
    List<Result> points = curve.sound();
    return new Track(curve, Figure.TIME, test, size -> points.get(own.find(size)).sizeBytes());
  }

  /** Alpha and beta, from a fit of each launch that measured all of this track's sizes. */
  Stream<Track> fits(List<Readings> baseline, Readings own, double tolerance) {
    List<Map<Integer, Fit>> before = baseline.stream().map(this::launchFits).toList();
    Map<Integer, Fit> now = launchFits(own);
    return Stream.of(Figure.ALPHA, Figure.BETA)
        .flatMap(which -> {
          List<Readings> nights =
              IntStream.range(0, before.size())
                  .boxed()
                  .flatMap(at -> readings(before.get(at), which, baseline.get(at)).stream())
                  .toList();
          // Fits gate nothing, so each is a test of its own.
          return readings(now, which, own).stream()
              .map(run -> new Sides(nights, List.of(run), _ -> 0))
              .map(sides -> new SlowdownTest(sides, new SlowdownTest.Rules(tolerance, 1)))
              .map(alone -> new Track(curve, which, alone, size -> size));
        });
  }

  private Map<Integer, Fit> launchFits(Readings night) {
    Map<Integer, List<Observation>> curves = new TreeMap<>();
    for (int point = 0; point < test.points(); point++) {
      int place = night.find(test.size(point));
      for (int at = place < 0 ? 0 : night.starts()[place];
          place >= 0 && at < night.starts()[place + 1];
          at++) {
        double log = (test.hasLogs() ? night.rankMeans() : night.logs())[at];
        curves
            .computeIfAbsent(night.launches()[at], _ -> new ArrayList<>())
            .add(new Observation(test.size(point), Math.exp(log)));
      }
    }
    Map<Integer, Fit> fits = new TreeMap<>();
    curves.forEach((launch, sizes) -> {
      if (sizes.size() == test.points()) {
        Fit.of(sizes).ifPresent(fit -> fits.put(launch, fit));
      }
    });
    return fits;
  }

  private static Optional<Readings> readings(Map<Integer, Fit> fits, Figure which, Readings night) {
    Map<Integer, Double> values = new TreeMap<>();
    fits.forEach((launch, fit) ->
        values.put(
            launch, (which == Figure.ALPHA ? fit.alphaNanos() : fit.betaNanosPerByte()).value()));
    values.values().removeIf(value -> value <= 0);
    int count = values.size();
    return count == 0
        ? Optional.empty()
        : Optional.of(
            Readings.ofFigures(
                new long[1],
                new int[] {0, count},
                values.keySet().stream().mapToInt(Integer::intValue).toArray(),
                values.values().stream().mapToDouble(Double::doubleValue),
                night.imported()));
  }
}
