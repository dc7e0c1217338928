package ringside.reports.analysis.compare;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import ringside.reports.analysis.results.LaunchTimes;
import ringside.reports.analysis.results.Result;
import ringside.run.Probe;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * One series in one run: a figure for each size and launch. Launches differ by factors, so all are
 * logarithms. A history holds a million of these figures, so they lie in flat arrays.
 *
 * @param sizes rising, and aligned as today's runs have them
 * @param starts the place of each size's first figure in the other arrays, and then their length
 * @param logs of the median in nanoseconds, or of a log's mean
 * @param rankMeans likewise of the mean over ranks, which is what other tools print
 * @param errors the standard error that a launch's own samples give; 0 where they are too few
 * @param probes {@link #PROBE_PARTS} for each figure: the hosts' own speed; none unless all have it
 * @param placement tells the CPUs that the ranks had from others
 */
@SuppressWarnings("ArrayRecordComponent")
public record Readings(
    long[] sizes,
    int[] starts,
    int[] launches,
    float[] logs,
    float[] rankMeans,
    float[] errors,
    float[] probes,
    int placement,
    boolean imported) {

  static final int PROBE_PARTS = 3;

  private static final List<ToLongFunction<Probe>> PARTS =
      List.of(Probe::handOverNanos, Probe::arithmeticNanos, Probe::copyNanos);
  private static final double NORMAL_AT_95_PERCENT = 1.96;

  public Readings {
    int count = logs.length;
    if (starts.length != sizes.length + 1
        || starts[sizes.length] != count
        || IntStream.of(launches.length, rankMeans.length, errors.length).anyMatch(n -> n != count)
        || (probes.length != 0 && probes.length != PROBE_PARTS * count)) {
      throw new IllegalArgumentException("a figure for each size and launch is needed");
    }
  }

  boolean hasOneLaunch() {
    return logs.length == sizes.length;
  }

  /** Of one series' sound points, by size. */
  public static Readings of(List<Result> points, RunInfo run) {
    List<List<LaunchTimes>> bySize =
        points.stream()
            .map(
                point -> point.launches().stream().filter(one -> one.median().value() > 0).toList())
            .toList();
    List<LaunchTimes> all = bySize.stream().flatMap(List::stream).toList();
    int[] starts = new int[points.size() + 1];
    Arrays.setAll(starts, at -> at == 0 ? 0 : starts[at - 1] + bySize.get(at - 1).size());
    boolean probed = all.stream().noneMatch(one -> one.probes().isEmpty());
    return new Readings(
        aligned(points),
        starts,
        all.stream().mapToInt(LaunchTimes::launch).toArray(),
        floats(all.stream().mapToDouble(one -> Math.log(one.median().value()))),
        floats(all.stream().mapToDouble(one -> Math.log(rankMean(one)))),
        floats(all.stream().mapToDouble(Readings::error)),
        floats(all.stream().filter(_ -> probed).flatMapToDouble(Readings::state)),
        placement(run, points.getFirst().firstLaunch()),
        points.getFirst().isMean());
  }

  /** Of positive figures that are no times of points. */
  public static Readings ofFigures(
      long[] sizes, int[] starts, int[] launches, DoubleStream figures, boolean imported) {
    float[] logs = floats(figures.map(Math::log));
    return new Readings(
        sizes, starts, launches, logs, logs, new float[logs.length], new float[0], 0, imported);
  }

  /** The place of a size, or a negative number. */
  int find(long size) {
    return Arrays.binarySearch(sizes, size);
  }

  /** Over the launches of the size at that place. */
  public double median(int at) {
    float[] own = Arrays.copyOfRange(logs, starts[at], starts[at + 1]);
    Arrays.sort(own);
    return (own[(own.length - 1) / 2] + own[own.length / 2]) / 2.0;
  }

  // Older runs on GPUs lack the alignment. It is left out where two sizes would become one.
  private static long[] aligned(List<Result> points) {
    long[] sizes = points.stream().mapToLong(Result::sizeBytes).toArray();
    long[] aligned =
        LongStream.of(sizes).map(points.getFirst().series()::alignedSize).distinct().toArray();
    return aligned.length == sizes.length ? aligned : sizes;
  }

  private static double rankMean(LaunchTimes launch) {
    return launch.samples() > 0 && launch.rankMeanNanos() > 0
        ? launch.rankMeanNanos()
        : launch.median().value();
  }

  private static double error(LaunchTimes launch) {
    return launch.median().hasInterval()
        ? Math.max(Window.ROUNDING, launch.median().relativeHalfWidth() / NORMAL_AT_95_PERCENT)
        : 0;
  }

  private static DoubleStream state(LaunchTimes launch) {
    return PARTS.stream()
        .mapToDouble(part ->
            launch.probes().stream()
                .mapToDouble(probe -> Math.log((double) Math.max(1, part.applyAsLong(probe))))
                .average()
                .orElseThrow());
  }

  private static int placement(RunInfo run, int launch) {
    return run.launches().stream()
        .filter(one -> one.number() == launch)
        .flatMap(one -> one.ranks().stream().map(RankInfo::cpus))
        .toList()
        .hashCode();
  }

  // Four decimals of a logarithm are a hundredth of a percent, and keep a summary short.
  private static float[] floats(DoubleStream values) {
    double[] all = values.toArray();
    float[] floats = new float[all.length];
    for (int at = 0; at < all.length; at++) {
      floats[at] = (float) (Math.rint(all[at] * 1e4) / 1e4);
    }
    return floats;
  }
}
