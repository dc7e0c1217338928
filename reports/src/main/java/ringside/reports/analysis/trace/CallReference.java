package ringside.reports.analysis.trace;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import ringside.plan.DeviceKind;
import ringside.plan.Op;
import ringside.plan.Words;
import ringside.reports.analysis.predict.Prediction;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.reports.importers.trace.CallShape;
import ringside.reports.importers.trace.JobTrace;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/**
 * What a call takes on a measured curve of its op and group size.
 *
 * @param otherDevice whether one of job and curve is on GPUs, and the other on host memory
 * @param otherHosts whether their groups span different numbers of hosts
 */
public record CallReference(
    Curve curve, double micros, boolean extrapolated, boolean otherDevice, boolean otherHosts) {

  /** For each shape, the likest curve, and of several such the fastest. */
  static Map<CallShape, CallReference> allOf(StoredRun run, JobTrace job, List<MatchedCall> calls) {
    List<Curve> curves = Curve.allOf(Sweep.allOf(run.info(), Result.allOf(run)));
    Map<Integer, String> hostOfRank = new HashMap<>();
    job.ranks().forEach(rank -> hostOfRank.put(rank.rank(), rank.header().host()));
    boolean onGpu = job.ranks().stream().anyMatch(rank -> rank.onGpu());
    Map<CallShape, MatchedCall> examples = new HashMap<>();
    calls.forEach(call -> examples.putIfAbsent(call.shape(), call));
    Map<CallShape, CallReference> references = new HashMap<>();
    examples.forEach((shape, call) -> {
      List<String> hosts =
          call.last().group().members().stream()
              .map(rank -> hostOfRank.getOrDefault(rank, ""))
              .distinct()
              .toList();
      int span = hosts.contains("") ? 0 : hosts.size();
      curves.stream()
          .filter(curve -> fits(curve, shape))
          .flatMap(curve -> on(curve, run.info(), shape, onGpu, span))
          .min(
              Comparator.comparing(CallReference::otherDevice)
                  .thenComparing(CallReference::otherHosts)
                  .thenComparing(CallReference::extrapolated)
                  .thenComparing(
                      it -> !it.curve.key().settings().find(Words.DTYPE).equals(shape.dtype()))
                  .thenComparingDouble(CallReference::micros))
          .ifPresent(best -> references.put(shape, best));
    });
    return references;
  }

  private static boolean fits(Curve curve, CallShape shape) {
    return shape.isKnown()
        && !shape.isUneven()
        && !curve.sound().isEmpty()
        && shape.is(curve.key().op())
        && (shape.is(Op.PT2PT) || curve.key().members().size() == shape.groupSize());
  }

  /** {@code span} is 0 where the traces do not name all the group's hosts. */
  private static Stream<CallReference> on(
      Curve curve, RunInfo run, CallShape shape, boolean onGpu, int span) {
    DeviceKind device = curve.key().settings().find(Words.DEVICE).orElse(DeviceKind.AUTO);
    int hosts = curve.sound().getFirst().hosts(run).size();
    return Prediction.on(curve, shape.bytes()).stream()
        .map(time ->
            new CallReference(
                curve,
                time.nanos().value() / 1000,
                time.extrapolated(),
                device != DeviceKind.AUTO && onGpu == (device == DeviceKind.HOST),
                span != 0 && hosts != 0 && span != hosts));
  }

  long largestBytes() {
    return curve.sound().getLast().sizeBytes();
  }

  /** What its curve takes for that much in calls of the largest measured size, or in one. */
  double bucketedMicros(long bytes) {
    long bucket = Math.min(bytes, largestBytes());
    Optional<Prediction> time = Prediction.on(curve, bucket);
    return time.map(it -> it.nanos().value() / 1000 * bytes / bucket).orElse(Double.NaN);
  }
}
