package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.Series;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.results.Result;
import ringside.reports.render.page.HistoryPage;
import ringside.run.Check;
import ringside.run.Pruning;
import ringside.run.RunInfo.Status;
import ringside.run.RunLock;
import ringside.run.StoredRun;

/** Samples that were gzipped, lost or pruned. */
class StorageTest {
  @TempDir Path nights;
  private TestRun run;
  private List<String> reports;

  @BeforeEach
  void measure() {
    run = night("a");
    run.report();
    reports = reports();
  }

  // Launches of unequal length and spread, so that no launch's p99 is that of the point.
  private TestRun night(String name) {
    TestRun night = new TestRun(nights.resolve(name));
    List<Long> sizes = List.of(8L, 1024L, 65_536L, 1L << 20);
    night.plan.add(new Series(TestRun.settings(), sizes, List.of(TestRun.ALL_RANKS)));
    Random random = new Random(1);
    for (int launch = 1; launch <= 3; launch++) {
      for (long size : sizes) {
        double[] nanos =
            random.doubles(300L * launch, 1000.0 + size, 1500.0 + size + launch).toArray();
        night.point(launch, TestRun.settings(), size, nanos);
      }
    }
    night.point(1, TestRun.settings("op", "reduce"), 8, 5, 6, 7);
    return night.noted(TestRun.settings("op", "gather"), 8, Check.UNSUPPORTED, "not here");
  }

  private List<String> reports() {
    return Stream.of("results.csv", "fits.csv", "report.html", "junit.xml").map(run::read).toList();
  }

  private void reportsAsBefore() {
    run.reportAsItIs();
    assertThat(reports()).isEqualTo(reports);
  }

  private Path launch(int number) {
    return run.folder.resolve("samples/launch-0000" + number + ".jsonl");
  }

  private static Path gzip(Path file) throws IOException {
    Path packed = Path.of(file + ".gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      Files.copy(file, out);
    }
    Files.delete(file);
    return packed;
  }

  private static void halve(Path file) throws IOException {
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
  }

  @Test
  void gzippedFilesReadAsPlainOnesAndOneInBothFormsCountsOnce() throws IOException {
    gzip(launch(1));
    byte[] plain = Files.readAllBytes(launch(2));
    halve(gzip(launch(2)));
    Files.write(launch(2), plain);
    reportsAsBefore();
  }

  @Test
  void aCutOrDamagedGzipIsNamed() throws IOException {
    Path packed = gzip(launch(2));
    byte[] whole = Files.readAllBytes(packed);
    byte[] wrongSum = whole.clone();
    wrongSum[whole.length - 6] ^= 1;
    for (byte[] bytes :
        List.of(new byte[0], new byte[99], wrongSum, Arrays.copyOf(whole, whole.length / 2))) {
      Files.write(packed, bytes);
      assertThatThrownBy(run::reportAsItIs)
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("launch-00002.jsonl.gz is damaged");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "true, complete, all, launch-00001.jsonl is missing",
    "true, complete, one, launch-00003.jsonl is missing",
    "true, partial, half, launch-00003.jsonl holds 1 of its 4 records",
    "false, complete, all, nothing of launch 1",
    "false, complete, one, nothing of launch 3",
    "false, complete, half, less than results.csv",
    "false, partial, all, less than results.csv",
    "false, partial, one, less than results.csv"
  })
  void lostSamplesReplaceNoReport(boolean counted, String status, String loss, String message)
      throws IOException {
    String info = run.read("run.json").replace("\"complete\"", '"' + status + '"');
    Files.writeString(
        run.folder.resolve("run.json"), counted ? info : info.replace("\"records\"", "\"x\""));
    if (loss.equals("half")) {
      Files.write(launch(3), Files.readAllLines(launch(3)).subList(0, 1));
    } else {
      for (int launch = loss.equals("all") ? 1 : 3; launch <= 3; launch++) {
        Files.delete(launch(launch));
      }
    }
    assertThatThrownBy(run::reportAsItIs)
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("has lost samples", message, "Restore");
    assertThat(reports()).isEqualTo(reports);
  }

  @Test
  void aRunThatLostSamplesIsNoBaselineAndNoPartOfAHistory() throws IOException {
    TestRun later = night("b");
    later.report();
    StoredRun tonight = StoredRun.open(later.folder);
    Files.delete(launch(2));

    assertThat(Baseline.of(nights, tonight).warnings())
        .map(Warning::toString)
        .anyMatch(warning -> warning.contains("has lost samples"));
    assertThatThrownBy(() -> Baseline.of(run.folder, tonight))
        .hasMessageContaining("has lost samples");
    assertThat(new HistoryPage(nights).warnings()).singleElement().asString().contains("has lost");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void pruningStoppedAfterAnyStepLosesNothingAndIsFinishedNextTime(int steps) throws IOException {
    gzip(launch(3));
    StoredRun raw = StoredRun.open(run.folder);
    Path copy = run.folder.resolve("samples/pruned.jsonl.gz");
    if (steps > 0) {
      StoredRun prepared = Pruner.prepare(raw, Result.allOf(raw));
      if (steps == 1) {
        halve(copy);
      } else if (steps > 2) {
        Pruning.commit(prepared);
      }
    }
    if (steps > 3) {
      Files.delete(launch(1));
    }
    reportsAsBefore();

    assertThat(Pruner.prune(run.folder).orElseThrow()).isGreaterThan(10_000);
    try (Stream<Path> left = Files.list(run.folder.resolve("samples"))) {
      assertThat(left).containsExactlyInAnyOrder(copy, copy.resolveSibling(".lock"));
    }
    reportsAsBefore();
    assertThat(Pruner.prune(run.folder)).isEmpty();
  }

  @Test
  void rawSamplesStayWhileTheirCopyIsDamaged() throws IOException {
    StoredRun raw = StoredRun.open(run.folder);
    Pruning.commit(Pruner.prepare(raw, Result.allOf(raw)));
    halve(run.folder.resolve("samples/pruned.jsonl.gz"));

    assertThatThrownBy(() -> Pruner.prune(run.folder)).hasMessageContaining("is cut off");
    assertThat(launch(1)).exists();
  }

  @Test
  void aRunThatIsHeldOrUnfinishedIsNotPruned() {
    try (var _ = RunLock.onStoredRun(run.folder)) {
      assertThatThrownBy(() -> Pruner.prune(run.folder)).hasMessageContaining("being written");
    }
    assertThat(launch(1)).exists();
    run = night("b");
    run.store().finish(Status.PARTIAL, "stopped");
    assertThatThrownBy(() -> Pruner.prune(run.folder)).hasMessageContaining("is not complete");
    assertThat(launch(1)).exists();
  }
}
