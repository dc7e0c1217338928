package ringside.reports;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.reports.analysis.results.LaunchTimes;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.SeriesKey;
import ringside.reports.analysis.results.Times;
import ringside.run.Measurement;
import ringside.run.Pruning;
import ringside.run.RunInfo;
import ringside.run.RunLock;
import ringside.run.StoredRun;

/** Drops a run's raw samples, once it has seen that what stays gives the same results. */
public final class Pruner {
  private Pruner() {}

  /** The bytes freed, or none if it had no raw samples. A run that must stay is a BadInput. */
  public static OptionalLong prune(Path folder) {
    if (Pruning.rawFiles(StoredRun.open(folder)).isEmpty()) {
      return OptionalLong.empty();
    }
    Pruning.requireOwnSamples(folder);
    try (var _ = RunLock.onStoredRun(folder)) {
      StoredRun run = StoredRun.open(folder);
      if (run.info().status() != RunInfo.Status.COMPLETE) {
        throw new BadInput(folder + " is not complete. Finish it with --resume, or remove it.");
      }
      List<Result> results = Result.allOf(run);
      if (results.stream().allMatch(row -> row.times().isEmpty() || row.isMean())) {
        return OptionalLong.empty();
      }
      if (run.info().pruned() == null) {
        run = prepare(run, results);
        Pruning.commit(run);
      }
      Reports.summarize(run);
      return OptionalLong.of(Pruning.sweep(run));
    } catch (IOException e) {
      throw new CannotRun(
          "cannot prune %s (%s). Check its permissions and the free space, and prune again."
              .formatted(folder, e),
          e);
    }
  }

  static StoredRun prepare(StoredRun run, List<Result> results) throws IOException {
    Map<List<Object>, Double> p99 = new HashMap<>();
    results.forEach(
        row -> p99.put(List.of(row.series(), row.sizeBytes()), row.time(Times::p99Nanos)));
    StoredRun prepared = Pruning.prepare(run, raw -> condensed(raw, p99));
    if (!Result.allOf(prepared).equals(results)) {
      throw new BadInput(
          run.folder() + " would give other results when pruned. Please report this as a bug.");
    }
    return prepared;
  }

  private static Measurement condensed(Measurement raw, Map<List<Object>, Double> p99) {
    if (raw.nanos().length == 0) {
      return raw;
    }
    Double ofPoint = p99.get(List.of(SeriesKey.of(raw), raw.sizeBytes()));
    return raw.condensedTo(
        LaunchTimes.condense(raw, Objects.requireNonNullElse(ofPoint, Double.NaN)));
  }
}
