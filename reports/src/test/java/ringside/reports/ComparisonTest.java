package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.BadInput;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.reports.analysis.compare.AxisComparison;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.Comparer;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.compare.Rebaseline;
import ringside.reports.analysis.findings.ComparisonFindings;
import ringside.reports.importers.ImportedLog;
import ringside.reports.render.page.HistoryPage;
import ringside.reports.render.words.ComparisonWords;
import ringside.reports.render.words.Statement;
import ringside.run.RunFolders;
import ringside.run.RunInfo.Status;
import ringside.run.StoredRun;

class ComparisonTest {
  @TempDir Path folder;

  private static double usual(long size) {
    return 1000 + 0.1 * size;
  }

  private static double slowed(long size) {
    return usual(size) * (size >= 1024 && size <= 16384 ? 1.2 : 1);
  }

  private static TestRun add(TestRun run, Settings settings, LongToDoubleFunction nanos) {
    run.plan.add(new Series(settings, TestRun.SIZES, List.of(TestRun.ALL_RANKS)));
    for (int launch = 1; launch <= 3; launch++) {
      double drift = 1 + (launch - 2) * 0.005;
      run.curve(launch, settings, size -> drift * nanos.applyAsDouble(size));
    }
    return run;
  }

  private TestRun night(String name, LongToDoubleFunction nanos, String... settings) {
    return add(new TestRun(folder.resolve(name)), TestRun.settings(settings), nanos);
  }

  private static StoredRun stored(TestRun run) {
    run.store().finish(Status.COMPLETE, null);
    return StoredRun.open(run.folder);
  }

  private static Comparison compare(Path baseline, StoredRun run) {
    Baseline earlier = Baseline.of(baseline, run);
    return ComparisonWords.of(new Comparer(earlier, run, 0.05).judgement(), earlier);
  }

  @Test
  void aVariableWithOneValueIsContextAndTheReportsNeedNoBaseline() throws IOException {
    StoredRun before = stored(night("a", ComparisonTest::usual, "env.NCCL_ALGO", "Ring"));
    TestRun after = night("b", ComparisonTest::slowed, "env.NCCL_ALGO", "Tree");
    ComparisonFile.write(after.folder, compare(before.folder(), stored(after)));
    Files.delete(before.folder().resolve("run.json"));

    List<String> sentences = after.reportAsItIs();
    assertThat(sentences.getFirst())
        .startsWith(
            "Slower: all_reduce at 1 KiB to 16 KiB takes 1.20 times as long (95% interval 1.1");
    assertThat(sentences).contains("Changed since the baseline: variable NCCL_ALGO: Ring → Tree.");
    assertThat(sentences.get(1))
        .matches(".*5 slower, 0 faster, 19 unchanged. It would catch [56]\\.\\d% or more.");
    assertThat(after.read("junit.xml"))
        .contains("name=\"trial.comparison\" tests=\"24\" failures=\"5\"");
    assertThat(after.read("report.md")).contains("Times against the baseline");
    assertThat(after.read("report.html")).contains("Fits against the baseline");
  }

  @Test
  void fitsAreComparedToo() {
    Comparison comparison =
        compare(
            stored(night("a", ComparisonTest::usual)).folder(),
            stored(night("b", size -> 1000 + 0.15 * size)));
    assertThat(comparison.fits().getFirst().ratio().value()).isCloseTo(1, within(0.001));
    assertThat(comparison.fits().getLast().ratio().value()).isCloseTo(1.5, within(0.001));
  }

  @Test
  void otherTimingModesAndDevicesMatchNothing() {
    StoredRun before = stored(night("nights/a", ComparisonTest::usual, "timing", "isolated"));
    StoredRun pipelined = stored(night("b", ComparisonTest::usual, "timing", "pipelined"));
    assertThat(compare(before.folder(), pipelined).matchesNothing()).isTrue();
    assertThat(compare(folder.resolve("nights"), pipelined).matchesNothing()).isTrue();
    assertThat(
            compare(before.folder(), stored(night("c", ComparisonTest::usual, "device", "cuda")))
                .matchesNothing())
        .isTrue();
  }

  @Test
  void aSweptVariableIsAnAxisAndOneSidedPointsAreListed() {
    TestRun before =
        add(
            night("a", ComparisonTest::usual),
            TestRun.settings("op", "reduce"),
            ComparisonTest::usual);
    TestRun after =
        add(
            night("b", ComparisonTest::slowed, "env.X", "1"),
            TestRun.settings("env.X", "(unset)"),
            ComparisonTest::usual);
    Comparison comparison = compare(stored(before).folder(), stored(after));
    assertThat(comparison.verdict()).isEqualTo(Outcome.SAME);
    assertThat(comparison.onlyInBaseline()).containsExactly("reduce at 8 B to 64 MiB");
    assertThat(comparison.onlyInRun()).containsExactly("all_reduce, X=1 at 8 B to 64 MiB");
  }

  @Test
  void aFolderLeavesOutRegressedPartialDamagedAndLaterRuns() throws IOException {
    StoredRun first = stored(night("1", ComparisonTest::usual));
    Comparison firstNight = compare(folder, first);
    assertThat(firstNight.matchesNothing()).isFalse();
    assertThat(firstNight.warnings().getFirst().message()).contains("no earlier sound run");

    StoredRun regressed = stored(night("2", ComparisonTest::slowed));
    ComparisonFile.write(regressed.folder(), compare(folder, regressed));
    night("3", ComparisonTest::slowed).store();
    Files.writeString(stored(night("4", ComparisonTest::slowed)).folder().resolve("run.json"), "{");
    StoredRun tonight = stored(night("5", ComparisonTest::slowed));
    stored(night("6", ComparisonTest::slowed));
    Files.createSymbolicLink(folder.resolve("0-best"), first.folder());

    Comparison comparison = compare(folder, tonight);
    assertThat(comparison.verdict()).isEqualTo(Outcome.SLOWER);
    assertThat(comparison.against())
        .startsWith("1 earlier run in")
        .endsWith("(and not 2 regressed or unfinished)");
    assertThat(comparison.warnings()).singleElement().asString().contains("damaged");
  }

  /** Stores nights that nothing has judged, with these multiples of the usual times. */
  private StoredRun nights(double... factors) {
    StoredRun last = null;
    for (int night = 0; night < factors.length; night++) {
      double factor = factors[night] * (1 + 0.003 * Math.sin(2.0 * night));
      last = stored(night("nights/%02d".formatted(night), size -> factor * usual(size)));
    }
    return last;
  }

  private List<String> history() {
    return new HistoryPage(folder.resolve("nights")).sentences();
  }

  @Test
  void theBaselineFollowsALastingGain() {
    StoredRun last = nights(1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1.6, 1, 1, 1, 1, 1, 1.5);

    Comparison comparison = compare(folder.resolve("nights"), last);

    assertThat(comparison.stretches())
        .singleElement()
        .matches(one -> one.outcome() == Outcome.SLOWER);
    assertThat(comparison.stretches().getFirst().ratio().value()).isCloseTo(1.5, within(0.01));
    assertThat(history())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("Slower since run 14 "),
            second -> assertThat(second).startsWith("Faster since run 9 "));
  }

  @Test
  void oneLuckyNightIsNoGain() {
    assertThat(
            compare(folder.resolve("nights"), nights(1, 1, 1, 1, 1, 1, 0.6, 1))
                .count(Outcome.SLOWER))
        .isZero();
  }

  @Test
  void twoSlowNightsThatPassedDoNotBlindTheGate() {
    StoredRun last = nights(1, 1, 1, 2, 2, 1, 1.3);
    assertThat(compare(folder.resolve("nights"), last).count(Outcome.SLOWER)).isEqualTo(24);
  }

  @Test
  void slowNightsBecomeTheBaselineOnlyWhenAsked() {
    StoredRun last = nights(1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2);
    Path nights = folder.resolve("nights");

    Comparison unasked = compare(nights, last);
    assertThat(unasked.count(Outcome.SLOWER)).isEqualTo(24);
    assertThat(unasked.against()).startsWith("8 earlier runs").contains("not 3 regressed");
    assertThat(history()).singleElement().asString().startsWith("Slower since run 9 ");

    StoredRun tenth = StoredRun.open(nights.resolve("09"));
    ComparisonFile.write(tenth.folder(), compare(nights, tenth));
    Rebaseline.write(StoredRun.open(nights.resolve("08")), "new <b>firmware</b>");

    Comparison asked = compare(nights, last);
    assertThat(asked.verdict()).isEqualTo(Outcome.SAME);
    assertThat(asked.against()).startsWith("3 earlier runs");
    assertThat(history())
        .hasSize(2)
        .last()
        .asString()
        .startsWith("Taken as the new normal in run 9 ");
    assertThat(new HistoryPage(nights).write()).content().contains("new &lt;b&gt;firmware");
  }

  @Test
  void aSlowDriftFailsNoNightAndIsReportedAgainstTheOldest() {
    StoredRun last =
        nights(IntStream.range(0, 30).mapToDouble(night -> Math.pow(1.005, night)).toArray());

    Comparison comparison = compare(folder.resolve("nights"), last);

    assertThat(comparison.count(Outcome.SLOWER)).isZero();
    // The last seven nights against the first seven: 1.005^23.
    assertThat(comparison.drifts()).hasSize(1);
    assertThat(comparison.drifts().getFirst().ratio().value()).isCloseTo(1.122, within(0.005));
    assertThat(history())
        .singleElement()
        .asString()
        .startsWith("Drifted since run 1 ")
        .contains("12% more time");
  }

  @Test
  void twoLogsGiveTheirRatioAndNoVerdict() throws IOException {
    List<StoredRun> logs = new ArrayList<>();
    for (int factor : new int[] {1, 3}) {
      Path log =
          Files.writeString(
              folder.resolve(factor + ".log"),
              "# OSU MPI Latency Test v7.4\n# Size Latency (us)\n8 %s.00\n16 %s.00\n"
                  .formatted(2 * factor, 3 * factor));
      Path run = RunFolders.claimExactly(folder.resolve("log" + factor));
      ImportedLog.read(List.of(log), null, null).store(run);
      logs.add(StoredRun.open(run));
    }

    Comparison comparison = compare(logs.getFirst().folder(), logs.getLast());

    assertThat(comparison.leavesOpen()).isTrue();
    assertThat(Statement.allOf(ComparisonFindings.of(comparison)).getFirst().sentence())
        .contains(
            "the run takes 3.00 times as long (the median over 2 points). One log on each side shows no noise");
  }

  @Test
  void aFolderOfScriptsIsNoBaseline() {
    stored(night("nightly/1", ComparisonTest::usual));
    assertThatThrownBy(() -> Baseline.check(folder))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("nightly");
  }

  @Test
  void byComparesEachValueWithTheFirst() {
    StoredRun run =
        stored(
            add(
                night("a", ComparisonTest::usual, "env.ALGO", "Ring"),
                TestRun.settings("env.ALGO", "Tree"),
                ComparisonTest::slowed));
    Map<String, Comparison> byValue = ComparisonWords.of(AxisComparison.of(run, "ALGO", 0.05));
    assertThat(byValue).containsOnlyKeys("ALGO=Tree");
    assertThat(byValue.get("ALGO=Tree").stretches())
        .singleElement()
        .extracting(Comparison.Stretch::where)
        .isEqualTo("at 1 KiB to 16 KiB");
    assertThat(Reports.write(run))
        .anyMatch(one -> one.contains("at 1 KiB to 16 KiB, ALGO=Ring is fastest"));
    assertThatThrownBy(() -> AxisComparison.of(run, "dtype", 0.05))
        .hasMessageContaining("choose from env.ALGO");
  }

  @Test
  void aLinkIsHeldAgainstItsOwnPast() {
    for (int night = 0; night < 5; night++) {
      double rate = 20 + 0.1 * night;
      SimulatedLinks links = new SimulatedLinks(folder.resolve("nights/" + night), 4, 1);
      links.run((_, _) -> rate, null);
    }
    StoredRun tonight =
        new SimulatedLinks(folder.resolve("tonight"), 4, 1)
            .run((a, b) -> a + b == 5 ? 10 : 20, null);
    assertThat(compare(folder.resolve("nights"), tonight).stretches())
        .singleElement()
        .matches(one -> one.subject().equals("link rank 2 on node-c to rank 3 on node-d"))
        .matches(one -> one.where().equals("in beta") && one.outcome() == Outcome.SLOWER);
  }
}
