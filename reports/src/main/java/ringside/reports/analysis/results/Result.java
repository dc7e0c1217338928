package ringside.reports.analysis.results;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import ringside.plan.Op;
import ringside.run.Check;
import ringside.run.GpuInfo;
import ringside.run.Measurement;
import ringside.run.RankInfo;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/**
 * One group's figures for one point, over all its launches: a row of results.
 *
 * @param firstLaunch the number of the first launch that came to this point
 * @param records how many measurements it stands for, with samples or without
 * @param launches those that gave samples
 * @param times empty where the point has no samples
 */
public record Result(
    SeriesKey series,
    long sizeBytes,
    int firstLaunch,
    int records,
    Check check,
    List<String> notes,
    Set<Measurement.Caveat> caveats,
    List<LaunchTimes> launches,
    Optional<Times> times) {

  /** Of the measurements of one point and group, one from each launch. */
  public static Result of(List<Measurement> measurements) {
    List<Result> results = Tally.results(measurements::forEach);
    if (results.size() != 1) {
      throw new IllegalArgumentException("expected one point, not " + results.size());
    }
    return results.getFirst();
  }

  /** Every point of a run, in the order first measured. */
  public static List<Result> allOf(StoredRun run) {
    return Tally.results(run::forEachMeasurement);
  }

  /** The hosts of its group, in the order of their ranks. None where the run does not name them. */
  public List<String> hosts(RunInfo run) {
    return ranks(run).stream().map(RankInfo::host).distinct().toList();
  }

  public List<RankInfo> ranks(RunInfo run) {
    List<RankInfo> all = run.ranksOf(firstLaunch);
    return series.members().stream()
        .flatMap(rank ->
            rank >= 0 && rank < all.size() && all.get(rank).rank() == rank
                ? Stream.of(all.get(rank))
                : all.stream().filter(one -> one.rank() == rank))
        .toList();
  }

  /** The distinct GPU models of its group, sorted. Empty on host memory. */
  public List<String> getGpuModels(RunInfo run) {
    return ranks(run).stream()
        .flatMap(rank -> Stream.ofNullable(rank.device()))
        .map(GpuInfo::model)
        .distinct()
        .sorted()
        .toList();
  }

  /** The largest share of a launch's sampling during which a rank waited for a CPU. */
  public double cpuWaitShare() {
    return launches.stream().mapToDouble(LaunchTimes::cpuWaitShare).max().orElse(0);
  }

  /** Size over the median, in 10^9 B/s; empty without data or without a time. */
  public Optional<Double> algbwGBps() {
    return times
        .map(measured -> measured.median().value())
        .filter(nanos -> nanos > 0 && !series.op().has(Op.Trait.NO_DATA))
        .map(nanos -> sizeBytes / nanos);
  }

  /** A rank on its own puts nothing on any link, whatever the op. */
  public Optional<Double> busbwGBps() {
    int ranks = series.members().size();
    return algbwGBps().map(algbw -> ranks < 2 ? 0 : algbw * series.op().busFactor(ranks));
  }

  /** Whether fits and winners may use this point. */
  public boolean isSound() {
    return check != Check.WRONG && times.filter(t -> t.median().value() > 0).isPresent();
  }

  /** Whether it was imported, and so has a mean where others have samples and a median. */
  public boolean isMean() {
    return times.filter(Times::isMean).isPresent();
  }

  /** One of its times; NaN without any. */
  public double time(Function<Times, Double> figure) {
    return times.map(figure).orElse(Double.NaN);
  }

  /** The median of a point that has samples. */
  public double medianNanos() {
    return times.orElseThrow().median().value();
  }
}
