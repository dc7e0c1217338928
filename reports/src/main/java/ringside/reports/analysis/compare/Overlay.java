package ringside.reports.analysis.compare;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.reports.analysis.results.Curve;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Sweep;
import ringside.run.Check;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/**
 * Some runs side by side, with the first as the reference. It tests nothing against noise.
 *
 * @param series those that most runs have come first
 */
public record Overlay(
    List<NamedRun> runs, List<OverlaidSeries> series, List<MachineChanges.Variation> differences) {
  /** As many as a chart has colours. */
  private static final int MOST_RUNS = 8;

  /**
   * One of the runs.
   *
   * @param name tells it from the others
   * @param wrongPoints how many gave wrong data, and so are left out
   * @param cpuWaitShare the most of any point's time that a rank waited for a CPU
   */
  public record NamedRun(
      String name,
      Path folder,
      RunInfo info,
      boolean isImported,
      long wrongPoints,
      double cpuWaitShare) {}

  public static Overlay of(List<Path> folders) {
    if (folders.size() < 2 || folders.size() > MOST_RUNS) {
      throw new BadInput(
          "overlay draws 2 to %s runs, not %s. %s"
              .formatted(
                  MOST_RUNS,
                  folders.size(),
                  folders.size() < 2
                      ? "Write it as: overlay RUN RUN --out DIR"
                      : "Name fewer, or use history for a folder of runs."));
    }
    List<StoredRun> stored = folders.stream().map(Overlay::open).toList();
    List<String> names = names(stored);
    List<NamedRun> runs = new ArrayList<>();
    List<List<Curve>> curves = new ArrayList<>();
    for (StoredRun run : stored) {
      List<Result> results = Result.allOf(run);
      runs.add(
          new NamedRun(
              names.get(runs.size()),
              run.folder(),
              run.info(),
              results.stream().anyMatch(Result::isMean),
              results.stream().filter(point -> point.check() == Check.WRONG).count(),
              results.stream().mapToDouble(Result::cpuWaitShare).max().orElse(0)));
      curves.add(
          Curve.allOf(Sweep.allOf(run.info(), results)).stream()
              .filter(curve -> !curve.sound().isEmpty())
              .toList());
    }
    return new Overlay(runs, OverlaidSeries.allOf(curves), MachineChanges.among(runs));
  }

  private static StoredRun open(Path folder) {
    if (Files.isRegularFile(folder)) {
      throw new BadInput(
          "%s is a file, and no run. Make a run of a log with: import %s"
              .formatted(folder, folder));
    }
    return StoredRun.open(folder);
  }

  /** The label, or else the shortest of script's name, folder's name and path that is unique. */
  private static List<String> names(List<StoredRun> runs) {
    List<Function<StoredRun, String>> fallbacks =
        List.of(
            run -> run.info().name(),
            run -> String.valueOf(run.folder().toAbsolutePath().normalize().getFileName()),
            run -> run.folder().toString());
    List<String> names = List.of();
    for (Function<StoredRun, String> fallback : fallbacks) {
      names =
          runs.stream()
              .map(run -> run.info().label() == null ? fallback.apply(run) : run.info().label())
              .toList();
      if (names.stream().distinct().count() == runs.size()) {
        return names;
      }
    }
    List<String> alike = names;
    return IntStream.range(0, alike.size())
        .mapToObj(at ->
            alike.get(at)
                + (Collections.frequency(alike, alike.get(at)) > 1 ? " (" + (at + 1) + ")" : ""))
        .toList();
  }
}
