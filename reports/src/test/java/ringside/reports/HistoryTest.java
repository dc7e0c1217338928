package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Series;
import ringside.reports.analysis.findings.FindingKind;
import ringside.reports.importers.ImportedLog;
import ringside.reports.render.page.HistoryPage;
import ringside.run.Probe;
import ringside.run.RunFolders;
import ringside.run.RunInfo.Status;
import ringside.run.RunWriter;

class HistoryTest {
  private static final Instant START = Instant.parse("2026-03-01T02:00:00Z");

  @TempDir Path folder;

  /** A night on which sizes from 1 MiB on take {@code factor} times as long, in three launches. */
  static TestRun night(Path folder, int number, double factor, String variable) {
    Random random = new Random(number);
    TestRun run = new TestRun(folder.resolve("night " + number));
    for (int launch = 1; launch <= 3; launch++) {
      double state = launch == number % 4 ? 2.3 : 1;
      run.probes = List.of(new Probe(state > 1 ? 320 : 90, 400, 100_000));
      for (String op : List.of("all_reduce", "broadcast")) {
        double slowdown = op.equals("broadcast") ? 1 : factor;
        run.curve(
            launch,
            TestRun.settings("op", op, "env.NCCL_PROTO", variable),
            size ->
                (900 + size / 8.0)
                    * state
                    * (size < 1 << 20 ? 1 : slowdown)
                    * (1 + 0.015 * random.nextGaussian()));
      }
    }
    run.plan.add(
        new Series(
            TestRun.settings("env.NCCL_PROTO", variable),
            TestRun.SIZES,
            List.of(TestRun.ALL_RANKS)));
    RunWriter writer = run.store();
    writer.backdate(START.plusSeconds(86_400L * (number - 1)));
    writer.finish(Status.COMPLETE, null);
    return run;
  }

  private void week(int nights) {
    IntStream.rangeClosed(1, nights)
        .forEach(n -> night(folder, n, n < 5 ? 1 : 1.2, n < 5 ? "Simple" : "LL"));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7})
  void aSlowdownFromTheFifthNightIsPutThere(int nights) throws IOException {
    week(nights);
    HistoryPage history = new HistoryPage(folder);
    assertThat(history.sentences())
        .hasSize(2)
        .endsWith("Changed that night: variable NCCL_PROTO: Simple → LL");
    assertThat(history.sentences().getFirst())
        .matches(
            "Slower since run 5 \\(night 5, 2026-03-05 02:00 UTC\\): all_reduce takes (19|20|21)% more time at 1 MiB to 64 MiB.");
    assertThat(Files.readString(history.write())).contains("href=\"night%205/report.html\"");
  }

  @Test
  void aSlowdownDoesNotHideALargerOneThatFollows() {
    IntStream.rangeClosed(1, 9).forEach(n -> night(folder, n, n < 5 ? 1 : n < 8 ? 1.2 : 3, "LL"));
    assertThat(new HistoryPage(folder).sentences())
        .filteredOn(sentence -> sentence.startsWith("Slower since"))
        .satisfiesExactly(
            later -> assertThat(later).matches("Slower since run 8 .* (19|20)\\d% more time .*"),
            first -> assertThat(first).matches("Slower since run 5 .* (19|20|21)% more time .*"));
  }

  @Test
  void aSlowdownThatWasMendedIsNoLongerAFault() {
    IntStream.rangeClosed(1, 14).forEach(n -> night(folder, n, n >= 5 && n < 10 ? 1.2 : 1, "LL"));
    HistoryPage history = new HistoryPage(folder);
    assertThat(history.findings().first().getFirst().finding().kind())
        .isEqualTo(FindingKind.STEADY);
    assertThat(history.sentences().get(1))
        .startsWith("Was slower from run 5 ")
        .contains("until run 10");
  }

  @Test
  void aRunsOwnVerdictIsShownWhereTheTrendShowsNothing() throws IOException {
    IntStream.rangeClosed(1, 3).forEach(n -> night(folder, n, 1, "LL"));
    Files.writeString(folder.resolve("night 3/comparison.json"), "{\"verdict\":\"slower\"}");
    assertThat(new HistoryPage(folder).sentences().getFirst())
        .startsWith("Slower since run 3 ")
        .contains("comparison");
  }

  @Test
  void importedLogsAreOrderedByTheirDates() throws IOException {
    for (int night : new int[] {5, 3, 1, 2, 4}) {
      String text = TestLog.sample("osu-bw.log");
      Path log =
          Files.writeString(
              folder.resolve("bw.log"),
              night < 5
                  ? text
                  : text.replace("1024.00", "512.00")
                      .replace("8000.00", "4000.00")
                      .replace("16000.00", "8000.00"));
      Files.setLastModifiedTime(log, FileTime.from(START.plusSeconds(86_400L * night)));
      ImportedLog.read(List.of(log), null, null)
          .store(RunFolders.claimExactly(folder.resolve("log" + (9 - night))));
    }
    assertThat(new HistoryPage(folder).sentences().getFirst())
        .startsWith("Slower since run 5 (log4, ")
        .contains("pt2pt takes 100% more time at 32 KiB to 32 MiB");
  }

  @Test
  void damagedAndNewerRunsAreSkippedByNameEvenWithASummary() throws IOException {
    week(7);
    new TestRun(folder.resolve("night 6")).reportAsItIs();
    Path samples = folder.resolve("night 6/samples/launch-00001.jsonl");
    Files.writeString(samples, Files.readString(samples).replaceFirst("\\{", "!"));
    Files.writeString(folder.resolve("night 7/run.json"), "{\"format\":2}");
    Files.createSymbolicLink(folder.resolve("latest"), Path.of("night 5"));
    HistoryPage history = new HistoryPage(folder);
    assertThat(history.warnings())
        .satisfiesExactly(
            warning ->
                assertThat(warning).startsWith("Skipped night 6: ").contains(".jsonl:1 is damaged"),
            warning ->
                assertThat(warning).startsWith("Skipped night 7: ").contains("has format 2"));
    assertThat(history.runs().rows()).hasSize(5);
  }

  @Test
  void aSummaryStandsInForTheSamples() throws IOException {
    week(5);
    String fromSamples = new HistoryPage(folder).data();
    new TestRun(folder.resolve("night 5")).reportAsItIs();
    assertThat(new HistoryPage(folder).data()).isEqualTo(fromSamples);
    Path summary = folder.resolve("night 5/.summary.json");
    String text = Files.readString(summary);
    Files.writeString(summary, text.replace("\"wrongPoints\":0", "\"wrongPoints\":7"));
    assertThat(new HistoryPage(folder).sentences().getFirst()).startsWith("Wrong data at 7 points");
    Files.writeString(summary, text.substring(0, 200));
    assertThat(new HistoryPage(folder).data()).isEqualTo(fromSamples);
  }

  @Test
  void aFolderWithoutRunsIsRefused() {
    assertThatThrownBy(() -> new HistoryPage(folder)).hasMessageContaining("holds no run");
    Path run = night(folder, 1, 1, "LL").folder;
    assertThatThrownBy(() -> new HistoryPage(run)).hasMessageContaining("is one run");
  }
}
