package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Measurement.RankSummary;
import ringside.run.RunInfo.Status;
import ringside.run.RunWriter;

class LaggardsTest {
  @TempDir Path folder;

  private List<String> twoGroups(
      String groups, List<Integer> first, List<Integer> second, LongToDoubleFunction slowdown) {
    TestRun run = new TestRun(folder);
    for (long size : TestRun.SIZES) {
      run.group(TestRun.settings("groups", groups), size, 0, first, 1000.0 + size)
          .group(
              TestRun.settings("groups", groups),
              size,
              1,
              second,
              (1000 + size) * slowdown.applyAsDouble(size));
    }
    return run.report().stream().filter(sentence -> sentence.startsWith("Slow group")).toList();
  }

  @Test
  void aSlowHostIsNamed() {
    assertThat(twoGroups("per_host", List.of(0, 1), List.of(2, 3), _ -> 2))
        .containsExactly(
            "Slow group: host node-b takes 134 ms for all_reduce of 64 MiB, where its peers take 67.1 ms.");
  }

  @Test
  void aSlowRailIsNamed() {
    assertThat(
            twoGroups("across_hosts", List.of(0, 2), List.of(1, 3), size -> size > 4096 ? 1.5 : 1))
        .singleElement()
        .asString()
        .startsWith("Slow group: the rail of local rank 1 ");
  }

  @Test
  void oneBadPointMakesNoSlowGroup() {
    assertThat(
            twoGroups("per_host", List.of(0, 1), List.of(2, 3), size -> size == 1 << 26 ? 3 : 1.1))
        .isEmpty();
  }

  @Test
  void aGroupThatSpansHostsIsNoPeerOfOneThatDoesNot() {
    assertThat(twoGroups("blocks:2", List.of(0, 1), List.of(1, 2), _ -> 5)).isEmpty();
  }

  /** Rank 2 is slower by a factor up to a size, and is last in some of 21 samples. */
  @ParameterizedTest
  @CsvSource({
    "all_reduce, 1.6, 67108864, 20, true",
    "all_reduce, 1.05, 67108864, 21, false",
    "all_reduce, 1.6, 67108864, 12, false",
    "all_reduce, 1.6, 8388608, 21, false",
    "reduce, 1.6, 67108864, 21, false"
  })
  void aStragglerIsLastNearlyAlwaysAndByAMargin(
      String op, double factor, long upTo, int last, boolean named) {
    TestRun run = new TestRun(folder).point(1, TestRun.settings("op", "barrier"), 0, 500);
    RunWriter writer = run.store();
    int[] slowest = IntStream.range(0, 21).map(sample -> sample < last ? 2 : 0).toArray();
    for (long size : TestRun.SIZES) {
      double own = size <= upTo ? 1000 * factor : 1000;
      List<RankSummary> ranks =
          TestRun.ALL_RANKS.stream()
              .map(rank -> new RankSummary(rank, 1, rank == 2 ? own : 1000, 1, 1, null))
              .toList();
      writer.append(
          new Measurement(
              1,
              run.name,
              TestRun.settings("op", op),
              size,
              0,
              TestRun.ALL_RANKS,
              Check.OK,
              List.of(),
              1,
              TestRun.around(own),
              slowest,
              ranks));
    }
    writer.finish(Status.COMPLETE, null);
    List<String> sentences = run.reportAsItIs();
    assertThat(Pruner.prune(run.folder)).isPresent();
    assertThat(run.reportAsItIs())
        .isEqualTo(sentences)
        .filteredOn(sentence -> sentence.startsWith("Straggler"))
        .hasSize(named ? 1 : 0)
        .allMatch(sentence ->
            sentence.contains(
                "rank 2 on node-b is last in 95% of the calls of all_reduce, and takes 1.60 times"));
  }
}
