package ringside.reports;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import ringside.plan.Op;
import ringside.reports.analysis.results.Result;
import ringside.reports.importers.ImportedLog;
import ringside.run.RunFolders;
import ringside.run.StoredRun;

/**
 * Imports text. The samples under {@code logs/} are made up, in each tool's layout and by its
 * formulas: four ranks take 20.48, 32, 131.072 and 2097.152 µs for 1 KiB, 32 KiB, 1 MiB and 32 MiB
 * in our meaning of size.
 */
final class TestLog {
  /** The op of each sample that names none. */
  private static final Map<String, Op> OPS =
      Map.of("nccl-old-reduce.log", Op.REDUCE, "rccl-in-place.log", Op.REDUCE_SCATTER);

  final StoredRun run;
  final ImportedLog log;

  TestLog(Path parent, byte[] content, Op op, Integer ranks) {
    try {
      Path folder = Files.createTempDirectory(parent, "import");
      log = ImportedLog.read(List.of(Files.write(folder.resolve("job.log"), content)), op, ranks);
      log.store(RunFolders.claimExactly(folder.resolve("run")));
      run = StoredRun.open(folder.resolve("run"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestLog(Path parent, String text, Op op, Integer ranks) {
    this(parent, text.getBytes(StandardCharsets.UTF_8), op, ranks);
  }

  /** {@code text} is the sample's, or a changed one. */
  static TestLog of(Path parent, String sample, String text) {
    return of(parent, sample, text.getBytes(StandardCharsets.UTF_8));
  }

  static TestLog of(Path parent, String sample, byte[] content) {
    return new TestLog(parent, content, OPS.get(sample), sample.startsWith("osu") ? 4 : null);
  }

  static String sample(String name) {
    try (InputStream in = TestLog.class.getResourceAsStream("logs/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> samples() {
    return List.of(
        "nccl-allreduce.log",
        "nccl-iterations.log",
        "nccl-split.log",
        "nccl-cputime.log",
        "nccl-old-reduce.log",
        "nccl-alltoall.json",
        "rccl-in-place.log",
        "rccl-allreduce.json",
        "osu-allgather.log",
        "osu-ireduce-scatter.log",
        "osu-bw.log",
        "osu-barrier.log",
        "osu-bibw.log",
        "osu-mbw-mr.log",
        "imb-band.log",
        "nccl-alltoallv.log",
        "imb.log",
        "imb-old.log",
        "deepspeed.log",
        "deepspeed-raw.log");
  }

  List<Result> results() {
    return Result.allOf(run);
  }

  /** Each point as text, to hold two imports against each other. */
  List<String> points() {
    return results().stream()
        .map(point ->
            List.of(point.series(), point.sizeBytes(), point.medianNanos(), point.check())
                .toString())
        .toList();
  }

  String warnings() {
    return log.warnings().toString();
  }

  /** Writes the reports. */
  TestRun reported() {
    TestRun reported = new TestRun(run.folder());
    reported.reportAsItIs();
    return reported;
  }
}
