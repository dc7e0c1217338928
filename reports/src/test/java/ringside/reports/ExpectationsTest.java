package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import java.nio.file.Path;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.Expectation;
import ringside.plan.Expectation.Filter;
import ringside.plan.Expectation.Range;
import ringside.plan.Metric;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.run.Check;

class ExpectationsTest {
  private static final Settings SETTINGS = TestRun.settings();

  @TempDir Path folder;

  private static List<Filter> size(long bytes) {
    return List.of(new Filter(Expectation.SIZE, List.of(), List.of(new Range(bytes, bytes))));
  }

  private TestRun run(List<Long> sizes, Expectation... expectations) {
    TestRun run = new TestRun(folder);
    run.plan.add(new Series(SETTINGS, sizes, List.of(TestRun.ALL_RANKS)));
    run.expectations.addAll(List.of(expectations));
    return run;
  }

  @Test
  void aMissShowsWhatWasExpectedAndWhatWasMeasured() {
    // 1 MiB in 105.9 µs is 9.906 GB/s, and four ranks make that a busbw of 14.86.
    TestRun run =
        run(
            TestRun.SIZES,
            new Expectation(Metric.BUSBW, 14.8, null, size(1 << 20), "t:1"),
            new Expectation(Metric.ALGBW, 10.0, null, size(1 << 20), "t:2"),
            new Expectation(Metric.ALPHA, 990.0, 1010.0, List.of(), "t:3"),
            new Expectation(Metric.BETA, null, 0.09, List.of(), "t:4"),
            new Expectation(Metric.MEDIAN, null, 1005.0, size(8), "t:5"),
            new Expectation(Metric.P99, null, 1005.0, size(8), "t:6"));
    assertThat(run.curve(1, SETTINGS, size -> 1000 + 0.1 * size).report())
        .filteredOn(sentence -> sentence.startsWith("Missed"))
        .containsExactly(
            "Missed: t:2 expects algbw at least 10 GB/s (size 1 MiB); but all_reduce at 1 MiB: 9.91 GB/s.",
            "Missed: t:4 expects beta at most 0.09 ns/B; but all_reduce: 0.100 ns/B.",
            "Missed: t:6 expects p99 at most 1005 ns (size 8 B); but all_reduce at 8 B: 1.01 µs.");
    assertThat(run.read("junit.xml"))
        .contains("name=\"trial.expectations\" tests=\"6\" failures=\"3\"");
  }

  private List<String> missesOf(
      Metric metric, double atMost, long fromBytes, LongToDoubleFunction nanos) {
    List<Long> sizes = TestRun.SIZES.stream().filter(size -> size >= fromBytes).toList();
    TestRun run = run(sizes, new Expectation(metric, null, atMost, List.of(), "t:1"));
    sizes.forEach(size -> run.point(1, SETTINGS, size, nanos.applyAsDouble(size)));
    return run.report().stream().filter(sentence -> sentence.startsWith("Missed")).toList();
  }

  @Test
  void alphaClampedToZeroIsNotedAndMissesLimitBelowSmallestTime() {
    assertThat(missesOf(Metric.ALPHA, 1, 4 << 20, size -> size - 100_000.0))
        .singleElement(STRING)
        .contains("these sizes cannot tell alpha");
    assertThat(new TestRun(folder).rows("fits.csv").getFirst())
        .containsEntry("alpha_us", "0")
        .containsEntry("note", "alpha is extrapolated; alpha is clamped to 0");
  }

  @Test
  void betaClampedToZeroMissesLimitBelowTimePerByte() {
    assertThat(missesOf(Metric.BETA, 1, 4 << 20, size -> 1e9 - size / 10.0))
        .singleElement(STRING)
        .contains("these sizes cannot tell beta");
  }

  // The smallest size, 4 MiB, takes 4,094,304 ns.
  @Test
  void alphaClampedToZeroMeetsLimitAboveSmallestTime() {
    assertThat(missesOf(Metric.ALPHA, 4_100_000, 4 << 20, size -> size - 100_000.0)).isEmpty();
  }

  // The largest size, 64 MiB, takes 14.8 ns per byte.
  @Test
  void betaClampedToZeroMeetsLimitAboveTimePerByte() {
    assertThat(missesOf(Metric.BETA, 15, 4 << 20, size -> 1e9 - size / 10.0)).isEmpty();
  }

  @Test
  void anAlphaThatIsLostInTheScatterMeetsNoLimitWithinIt() {
    // 2% of the smallest size's time is 84 µs.
    assertThat(
            missesOf(
                Metric.ALPHA,
                100_000,
                4 << 20,
                size -> 60_000 + size * (size == 16 << 20 ? 1.04 : 1)))
        .singleElement(STRING)
        .contains("though these sizes allow 0 ns to ");
  }

  @Test
  void anUncoveredLargestSizeStillCountsAgainstBeta() {
    assertThat(missesOf(Metric.BETA, 2, 8, size -> 1000.0 + size * (size == 64 << 20 ? 10 : 1)))
        .singleElement(STRING)
        .endsWith("to 10.0 ns/B.");
    assertThat(new TestRun(folder).rows("fits.csv").getLast().get("note"))
        .isEqualTo("beta has not settled; no piece covers 64 MiB");
  }

  @Test
  void aPointThatWasNotMeasuredIsAMiss() {
    TestRun run =
        run(
            List.of(8L, 16L, 32L, 64L),
            new Expectation(Metric.MEDIAN, null, 1e9, List.of(), "t:1"));
    run.point(1, SETTINGS, 8, 100)
        .noted(SETTINGS, 16, Check.UNSUPPORTED, "no such type")
        .noted(SETTINGS, 32, Check.WRONG, "a bit", 100)
        .report();
    assertThat(run.read("report.md"))
        .contains("3 of 4 miss it", "no such type", "32 B: wrong data", "64 B: not measured");
  }

  @Test
  void aSizeIsNamedAsItWasAskedForBeforeRounding() {
    Series gather =
        new Series(
            TestRun.settings("op", "all_gather"),
            List.of(504L, 1020L, 2040L),
            List.of(List.of(0, 1, 2)));
    assertThat(new Expectation(Metric.MEDIAN, null, 1.0, size(1024), "").sizesIn(gather))
        .containsExactly(1020L);
    assertThat(new Expectation(Metric.MEDIAN, null, 1.0, size(1032), "").sizesIn(gather)).isEmpty();
    assertThat(new Expectation(Metric.MEDIAN, null, 1.0, size(Long.MAX_VALUE), "").sizesIn(gather))
        .containsExactly(2040L);
  }

  @Test
  void aSlowGroupMissesNoSlowGroups() {
    Settings blocks = TestRun.settings("groups", "blocks:2");
    TestRun run = new TestRun(folder);
    run.plan.add(new Series(blocks, List.of(1024L), List.of(List.of(0, 1), List.of(2, 3))));
    run.expectations.add(new Expectation(Metric.NO_SLOW_GROUPS, null, null, List.of(), "t:1"));
    run.group(blocks, 1024, 0, List.of(0, 1), 1000).group(blocks, 1024, 1, List.of(2, 3), 2000);
    assertThat(run.report())
        .anyMatch(
            one -> one.matches("Missed: .*group=1.*node-b takes 2.00 µs, and its peers 1.00 µs."));
  }

  @Test
  void linksHaveExpectationsToo() {
    SimulatedLinks links = new SimulatedLinks(folder, 4, 1);
    links.expectations.add(new Expectation(Metric.NO_SLOW_LINKS, null, null, List.of(), "t:1"));
    links.expectations.add(new Expectation(Metric.BETA, null, 0.07, List.of(), "t:2"));
    links.expectations.add(new Expectation(Metric.ALPHA, null, 1e4, List.of(), "t:3"));
    assertThat(Reports.conclude(links.run((a, b) -> a + b == 5 ? 10 : 20)).failures())
        .hasSize(2)
        .allMatch(one -> one.contains("but rank 2 on node-c to rank 3 on node-d: "));
  }
}
