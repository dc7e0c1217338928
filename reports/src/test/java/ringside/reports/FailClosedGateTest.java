package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.reports.analysis.compare.Baseline;
import ringside.reports.analysis.compare.Comparer;
import ringside.reports.analysis.compare.Comparison;
import ringside.reports.analysis.compare.ComparisonFile;
import ringside.reports.analysis.compare.Outcome;
import ringside.reports.analysis.compare.Rebaseline;
import ringside.reports.analysis.compare.Sensitivity;
import ringside.reports.importers.ImportedLog;
import ringside.reports.render.page.HistoryPage;
import ringside.reports.render.words.ComparisonWords;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.RunFolders;
import ringside.run.RunInfo;
import ringside.run.RunWriter;
import ringside.run.StoredRun;

/** The gate's exit code over sequences of stored runs, each compared as {@code compare} does. */
class FailClosedGateTest {
  private static final Instant START = Instant.parse("2026-03-01T02:00:00Z");
  private static final List<Long> SIZES = TestRun.SIZES.subList(0, 8);
  private static final Settings REDUCE = TestRun.settings("op", "reduce");

  @TempDir Path directory;
  private int runCount;

  private Path getBaseline() {
    return directory.resolve("runs");
  }

  private TestRun createRun() {
    return new TestRun(getBaseline().resolve("%02d".formatted(++runCount)));
  }

  private static TestRun addSeries(
      TestRun run, Settings settings, int launches, IntToDoubleFunction factorByLaunch) {
    run.plan.add(new Series(settings, SIZES, List.of(TestRun.ALL_RANKS)));
    for (int launch = 1; launch <= launches; launch++) {
      double factor = factorByLaunch.applyAsDouble(launch);
      for (long size : SIZES) {
        run.point(launch, settings, size, TestRun.around(factor * (1000 + size)));
      }
    }
    return run;
  }

  private static TestRun addSteadySeries(TestRun run, Settings settings) {
    return addSeries(run, settings, 3, launch -> 1 + launch / 500.0);
  }

  private TestRun createSteadyRun() {
    return addSteadySeries(createRun(), TestRun.settings());
  }

  /** Its reduce is unsupported from {@code firstUnsupportedSize} on. */
  private TestRun createRunWithUnsupportedReduce(long firstUnsupportedSize) {
    TestRun run = createSteadyRun();
    run.plan.add(new Series(REDUCE, SIZES, List.of(TestRun.ALL_RANKS)));
    for (long size : SIZES) {
      if (size < firstUnsupportedSize) {
        run.point(1, REDUCE, size, TestRun.around(1000.0 + size));
      } else {
        run.noted(REDUCE, size, Check.UNSUPPORTED, "MPI_ERR_OP");
      }
    }
    return run;
  }

  private Comparison compare(Path run, double tolerance) {
    StoredRun stored = StoredRun.open(run);
    Baseline baseline = Baseline.of(getBaseline(), stored);
    Comparison comparison =
        ComparisonWords.of(new Comparer(baseline, stored, tolerance).judgement(), baseline);
    ComparisonFile.write(run, comparison);
    return ComparisonFile.read(stored).orElseThrow();
  }

  private Comparison compare(Path run) {
    return compare(run, 0.05);
  }

  private Comparison compare(TestRun run) {
    return compare(run.complete());
  }

  private String getHistoryHeadline() {
    return new HistoryPage(getBaseline()).sentences().getFirst();
  }

  private Path importLog(double gigabytesPerSecond) throws IOException {
    StringBuilder text =
        new StringBuilder("# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n");
    for (int power = 20; power < 28; power++) {
      text.append(String.format(Locale.ROOT, "%d %.2f\n", 1 << power, 1000 * gigabytesPerSecond));
    }
    Path log = Files.writeString(directory.resolve("bw.log"), text);
    Files.setLastModifiedTime(log, FileTime.from(START.plusSeconds(86_400L * runCount)));
    Path run = RunFolders.claimExactly(createRun().folder);
    ImportedLog.read(List.of(log), null, null).store(run);
    return run;
  }

  @ParameterizedTest
  @CsvSource({"35, 1", "87.5, 1", "175, 2", "350, 6"})
  void importedSlowdownFromTheSecondRunNeverBecomesTheBaseline(double rate, int passingRuns)
      throws IOException {
    List<Integer> exitCodes = new ArrayList<>();
    for (int index = 0; index < 6; index++) {
      double noise = index < 2 ? 1 : 1 + 0.01 * Math.sin(index);
      exitCodes.add(compare(importLog((index == 0 ? 350 : rate) * noise)).exitCode());
    }

    assertThat(exitCodes)
        .isEqualTo(IntStream.range(0, 6).mapToObj(index -> index < passingRuns ? 0 : 1).toList());
    assertThat(getHistoryHeadline())
        .startsWith(
            passingRuns < 6 ? "Slower since run " + (passingRuns + 1) : "No series is slower");
  }

  private Comparison compareLevel(double level) {
    return compare(
        addSeries(createRun(), TestRun.settings(), 3, launch -> level * (0.9 + launch / 20.0)));
  }

  @Test
  void inconclusiveSlowRunIsExcludedAndPooledWithTheNext() {
    for (int index = 0; index < 14; index++) {
      compareLevel(index % 2 == 0 ? 1.07 : 1 / 1.07);
    }

    assertThat(compareLevel(1.22).verdict()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(getHistoryHeadline()).startsWith("Perhaps slower since run 15 ");
    Comparison second = compareLevel(1.22);

    assertThat(second.exitCode()).isEqualTo(1);
    assertThat(second.against())
        .startsWith("14 earlier runs")
        .endsWith("(and not 1 that looked slower)");
    assertThat(second.stretches().getFirst().where()).endsWith("over the last 2 runs");
    assertThat(second.stretches().getFirst().ratio().value()).isCloseTo(1.22, within(0.005));
    assertThat(compareLevel(1.15).exitCode()).isEqualTo(1);
    assertThat(getHistoryHeadline()).startsWith("Slower since run 16 ");
    assertThat(compareLevel(0.99).exitCode()).isZero();
  }

  // A machine with two speeds, whose first run happens to be a fast one.
  @Test
  void secondRunEntersTheBaselineWhileTheVarianceBetweenRunsIsUnknown() {
    compare(addSeries(createRun(), TestRun.settings(), 1, _ -> 1));
    compare(addSeries(createRun(), TestRun.settings(), 1, _ -> 1.4));

    Comparison third =
        compare(addSeries(createRun(), TestRun.settings(), 4, launch -> 1.4 + launch / 500.0));

    assertThat(third.against()).startsWith("2 earlier runs");
    assertThat(third.exitCode()).isZero();
  }

  @Test
  void slowRunThatDoesNotRepeatEntersTheBaseline() {
    for (int index = 0; index < 14; index++) {
      compareLevel(index % 2 == 0 ? 1.07 : 1 / 1.07);
    }
    compareLevel(1.22);

    Comparison next = compareLevel(0.98);

    assertThat(next.exitCode()).isZero();
    assertThat(next.against()).isEqualTo("14 earlier runs in " + getBaseline());
  }

  @ParameterizedTest
  @CsvSource({"0.07, 1", "0.1, 0"})
  void linkIsTestedWithEachOfItsLaunches(double rate, int expectedExitCode) {
    new SimulatedLinks(createRun().folder, 2, 1).run((_, _) -> 0.1, null);
    StoredRun run = new SimulatedLinks(createRun().folder, 2, 1).run((_, _) -> rate, null);
    Comparer comparer = new Comparer(Baseline.of(getBaseline(), run), run, 0.05);

    assertThat(comparer.findPointsToRemeasure()).hasSize(expectedExitCode);
    assertThat(compare(repeatLinkLaunch(run, 4)).exitCode()).isEqualTo(expectedExitCode);
  }

  /** Adds launches to a profile of one link, each within 2% of the first. */
  private static Path repeatLinkLaunch(StoredRun run, int launches) {
    List<LinkRound> rounds = new ArrayList<>();
    run.forEachLinkRound(rounds::add);
    LinkRound first = rounds.getFirst();
    RunWriter writer = new RunWriter(run, run.info().plan());
    for (int launch = 2; launch <= launches; launch++) {
      double factor = 1 + 0.02 * Math.sin(launch);
      writer.record(
          new LaunchInfo(
              launch,
              "links",
              Settings.NONE,
              List.of(),
              List.of(),
              List.of(),
              run.info().ranksOf(1),
              Map.of()));
      double[][] nanos = {
        Arrays.stream(first.medianNanos()[0]).map(time -> factor * time).toArray()
      };
      writer.append(
          new LinkRound(
              launch,
              "links",
              first.settings(),
              first.sizes(),
              first.from(),
              first.to(),
              nanos,
              first.oneWayNanos(),
              first.samples(),
              0,
              List.of()));
    }
    writer.finish(RunInfo.Status.COMPLETE, null);
    return run.folder();
  }

  @ParameterizedTest
  @ValueSource(strings = {"damaged", "lost", "unfinished", "later"})
  void baselineWithoutAUsableRunFailsTheGate(String cause) throws IOException {
    TestRun other = createSteadyRun();
    RunWriter writer = other.store();
    writer.backdate(cause.equals("later") ? Instant.now().plusSeconds(86_400) : START);
    writer.finish(
        cause.equals("unfinished") ? RunInfo.Status.PARTIAL : RunInfo.Status.COMPLETE, null);
    if (cause.equals("damaged")) {
      Files.writeString(other.folder.resolve("run.json"), "{");
    } else if (cause.equals("lost")) {
      Files.delete(other.folder.resolve("run.json"));
    }
    TestRun run = createSteadyRun();

    assertThat(compare(run).exitCode()).isEqualTo(1);
    assertThat(run.reportAsItIs().getFirst())
        .startsWith("Not compared: the baseline")
        .contains(cause.equals("later") ? "none is dated before" : "damaged, unfinished");
    assertThat(run.read("verdict.json"))
        .containsPattern("\"exit_code\" ?: ?1")
        .contains("not_compared");
    assertThat(run.read("junit.xml")).contains("trial.comparison\" tests=\"1\" failures=\"1\"");
  }

  @Test
  void slowdownIsNotAdoptedAfterItsBaselineIsDeleted() throws IOException {
    TestRun first = createSteadyRun();
    assertThat(compare(first).exitCode()).isZero();
    assertThat(compareLevel(10).verdict()).isEqualTo(Outcome.SLOWER);
    Files.move(first.folder, directory.resolve("archived"));

    assertThat(compareLevel(10).exitCode()).isEqualTo(1);
    assertThat(compareLevel(10).exitCode()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1024})
  void unsupportedPointsFailEveryRunUntilRebaseline(long firstUnsupportedSize) {
    compare(addSteadySeries(createSteadyRun(), REDUCE));
    TestRun run = createRunWithUnsupportedReduce(firstUnsupportedSize);
    assertThat(compare(run).exitCode()).isEqualTo(1);
    run = createRunWithUnsupportedReduce(firstUnsupportedSize);

    assertThat(compare(run).exitCode()).isEqualTo(1);
    assertThat(getHistoryHeadline())
        .startsWith(
            "Run 3: Not compared: reduce at "
                + (firstUnsupportedSize == 0 ? "8 B to 1 KiB," : "1 KiB,"));
    Rebaseline.write(StoredRun.open(run.folder), "no reduce");
    assertThat(compare(createRunWithUnsupportedReduce(firstUnsupportedSize)).exitCode()).isZero();
  }

  @Test
  void runWithoutAComparisonDoesNotHideAnUnsupportedSeries() {
    addSteadySeries(createSteadyRun(), REDUCE).complete();
    createRunWithUnsupportedReduce(0).complete();

    assertThat(compare(createRunWithUnsupportedReduce(0)).exitCode()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "backend, nccl, true",
    "backend, nccl, false",
    "device, cuda, false",
    "ranks, 8, false"
  })
  void seriesResolvedDifferentlyFailsEveryRun(String column, String value, boolean hasOtherSeries) {
    List<Comparison> comparisons = new ArrayList<>();
    for (Settings settings :
        List.of(REDUCE.with(column, value), REDUCE, REDUCE, REDUCE.with(column, value))) {
      comparisons.add(
          compare(addSteadySeries(hasOtherSeries ? createSteadyRun() : createRun(), settings)));
    }

    assertThat(comparisons).extracting(Comparison::exitCode).containsExactly(0, 1, 1, 0);
    assertThat(comparisons.get(2).notCompared().getFirst().message())
        .contains(column + ": " + value + " → ");
  }

  @Test
  void seriesThatTheScriptAddsOrDropsOrThatWasNeverSupportedPasses() {
    compare(createRunWithUnsupportedReduce(0));
    Settings nccl = TestRun.settings("backend", "nccl");

    assertThat(compare(createRunWithUnsupportedReduce(0)).exitCode()).isZero();
    assertThat(compare(addSteadySeries(createSteadyRun(), nccl)).exitCode()).isZero();
    assertThat(compare(createSteadyRun()).exitCode()).isZero();
  }

  /** The launches' log times cycle through 0.4, -0.4 and 0, so all runs have the same mean. */
  private TestRun createNoisyRun(int launches) {
    return addSeries(
        createRun(),
        TestRun.settings(),
        launches,
        launch -> Math.exp(0.4 * ((launch + 1) % 3 - 1)));
  }

  @Test
  void insufficientSensitivityFailsFromThreeBaselineRunsAndNamesLaunchesThatSuffice() {
    List<Comparison> comparisons = new ArrayList<>();
    TestRun run = null;
    for (int index = 0; index < 4; index++) {
      run = createNoisyRun(3);
      comparisons.add(compare(run));
    }
    int launches = comparisons.getLast().sensitivity().requiredLaunches();

    assertThat(comparisons).extracting(Comparison::exitCode).containsExactly(0, 0, 0, 1);
    assertThat(comparisons.get(2).warnings().getFirst().message())
        .contains("undetected at 8 of 8 points");
    assertThat(run.reportAsItIs().getFirst())
        .contains("Insufficient sensitivity", "'launches " + launches + "'");
    assertThat(getHistoryHeadline()).startsWith("Run 4: Insufficient sensitivity");
    assertThat(run.read("junit.xml")).contains("insufficient_sensitivity");
    assertThat(run.read("metrics.prom"))
        .contains(
            "ringside_exit_code{script=\"trial\"} 1",
            "ringside_compared_points{script=\"trial\",outcome=\"cannot_tell\"} 8",
            "ringside_detectable_slowdown_ratio{")
        .containsPattern("ringside_point_baseline_ratio\\{.*size_bytes=\"1024\"} 1(\\.0*)?\n");
    assertThat(compare(run.folder, 1.5).exitCode()).isZero();

    Rebaseline.write(StoredRun.open(createNoisyRun(launches).complete()), "more launches");
    createNoisyRun(launches).complete();
    createNoisyRun(launches).complete();
    Comparison sufficient = compare(createNoisyRun(launches));
    assertThat(sufficient.against()).startsWith("3 earlier runs");
    assertThat(sufficient.exitCode()).isZero();
  }

  @Test
  void noiseBetweenRunsIsNotAnsweredWithMoreLaunches() {
    List.of(1.0, 0.5, 0.9, 0.45).forEach(this::compareLevel);

    Comparison comparison = compareLevel(0.7);

    assertThat(comparison.exitCode()).isEqualTo(1);
    assertThat(comparison.sensitivity()).isEqualTo(new Sensitivity(true, 8, 8, null));
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "2, 1"})
  void linkProfileThatLostRanksOfItsHostsFails(int ranksPerHost, int expectedExitCode) {
    new SimulatedLinks(createRun().folder, 2, 3).run((_, _) -> 10, null);
    StoredRun run = new SimulatedLinks(createRun().folder, 2, ranksPerHost).run((_, _) -> 10, null);

    assertThat(compare(run.folder()).exitCode()).isEqualTo(expectedExitCode);
  }

  @Test
  void runThatFailedAfterMeasuringEveryPointFails() {
    compare(createSteadyRun());
    TestRun run = createSteadyRun();
    run.store().finish(RunInfo.Status.FAILED, "rank 1 died");

    assertThat(compare(run.folder).exitCode()).isEqualTo(1);
  }

  @Test
  void unfinishedRunAsBaselineFailsForThePointsThatItLacks() {
    TestRun unfinished = createSteadyRun();
    unfinished.store();
    StoredRun run = StoredRun.open(addSteadySeries(createSteadyRun(), REDUCE).complete());
    Baseline baseline = Baseline.of(unfinished.folder, run);

    assertThat(
            ComparisonWords.of(new Comparer(baseline, run, 0.05).judgement(), baseline).exitCode())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "1, 1"})
  void importThatLacksATestOfEarlierImportsFails(int testCount, int expectedExitCode)
      throws IOException {
    compare(importLatencyLogs(List.of("Allreduce", "Allgather")));

    assertThat(
            compare(importLatencyLogs(List.of("Allreduce", "Allgather").subList(0, testCount)))
                .exitCode())
        .isEqualTo(expectedExitCode);
  }

  private Path importLatencyLogs(List<String> testNames) throws IOException {
    List<Path> logs = new ArrayList<>();
    for (String name : testNames) {
      Path log =
          Files.writeString(
              directory.resolve(name + ".log"),
              "# OSU MPI %s Latency Test v7.4\n# Size Avg Latency(us)\n1024 5.00\n2048 6.00\n"
                  .formatted(name));
      logs.add(
          Files.setLastModifiedTime(log, FileTime.from(START.plusSeconds(86_400L * runCount))));
    }
    Path run = RunFolders.claimExactly(createRun().folder);
    ImportedLog.read(logs, null, 4).store(run);
    return run;
  }
}
