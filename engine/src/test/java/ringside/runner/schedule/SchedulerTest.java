package ringside.runner.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.Experiment;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Sizes;
import ringside.wire.Job;

class SchedulerTest {
  private static Schedule schedule(long freeBytes, List<Long> sizes, String... axes) {
    Map<String, List<String>> words = new LinkedHashMap<>();
    for (String axis : axes) {
      String[] parts = axis.split("=", 2);
      words.put(parts[0], List.of(parts[1].split(",", -1)));
    }
    Sizes given = sizes.isEmpty() ? null : new Sizes(sizes.stream().map(Sizes.Ladder::of).toList());
    return Scheduler.schedule(
        new Plan("test", List.of(new Experiment("test", words, given)), List.of()),
        new TestSite(TestSite.host("node", 8, freeBytes)));
  }

  private static List<Series> series(List<Long> sizes, String... axes) {
    return schedule(64 * Bytes.GIB, sizes, axes).experiments().getFirst().series();
  }

  @Test
  void rootedMpiOpsRunLastInTheirLaunch() {
    assertThat(series(List.of(64L), "op=broadcast,all_reduce,reduce,all_gather"))
        .extracting(one -> one.settings().columns().get("op"))
        .containsExactly("all_reduce", "all_gather", "broadcast", "reduce");
  }

  @Test
  void defaultsOnAHostAreThoseOfOsu() {
    Series only = series(List.of()).getFirst();

    assertThat(only.sizes()).hasSize(24).startsWith(8L).endsWith(67_108_864L);
    assertThat(only.settings().columns())
        .containsAllEntriesOf(
            Map.of(
                "ranks",
                "2",
                "device",
                "host",
                "backend",
                "mpi",
                "mpi_binding",
                "direct",
                "timing",
                "isolated",
                "affinity",
                "socket_unique_continuous"));
  }

  @Test
  void aPartOfAJobRotatesThroughTheSameBuffers() {
    Job whole = schedule(Bytes.GIB, List.of(1024L, 65_536L)).jobs().getFirst();

    assertThat(whole.withSizes(_ -> List.of(1024L)).numbered(7).bufferBytes()).isEqualTo(65_536);
  }

  @Test
  void aGroupOfOneRankGetsAWarning() {
    assertThat(schedule(Bytes.GIB, List.of(8L), "groups=across_hosts").warnings())
        .singleElement()
        .matches(warning -> warning.message().contains("only one rank"));
  }

  @Test
  void tellingTheLauncherNotToBindLeavesPinningToUs() {
    assertThat(PlannedLaunch.bindsRanks(List.of("--bind-to", "none"))).isFalse();
    assertThat(PlannedLaunch.bindsRanks(List.of("--cpu-bind=none"))).isFalse();
    assertThat(PlannedLaunch.bindsRanks(List.of("--bind-to", "core"))).isTrue();
  }

  @Test
  void ranksFromNodesAreCheckedWithoutAMachine() {
    Experiment experiment =
        new Experiment(
            "x",
            Map.of(
                "nodes",
                List.of("3"),
                "ranks_per_host",
                List.of("1"),
                "op",
                List.of("reduce"),
                "root",
                List.of("3")),
            null);

    assertThatThrownBy(() -> Scheduler.validate(new Plan("x", List.of(experiment), List.of())))
        .hasMessageContaining("from 0 to 2");
  }

  @Test
  void sizesRoundDownToWholeElementsForEachRank() {
    List<Series> series =
        series(
            List.of(8L, 25L, 26L, 100L),
            "ranks=3",
            "op=all_reduce,all_gather,barrier",
            "dtype=float32");

    assertThat(series)
        .extracting(Series::sizes)
        .containsExactly(List.of(8L, 24L, 100L), List.of(24L, 96L), List.of(0L));
  }

  @Test
  void aWordThatAnOpIgnoresDoesNotMultiplyItsPoints() {
    List<Series> series =
        series(
            List.of(8L),
            "op=reduce,broadcast,all_gather,barrier",
            "reduction=sum,max",
            "root=0,1",
            "dtype=int8,int32");

    assertThat(series).hasSize(8 + 4 + 2 + 1);
  }

  @Test
  void valuesThatResolveAlikeShareALaunchAndRepeatsAlternate() {
    Schedule schedule =
        schedule(Bytes.GIB, List.of(8L), "mpi_binding=auto,direct", "ranks=2,4", "launches=2");

    assertThat(schedule.launches())
        .extracting(launch -> launch.job().ranks())
        .containsExactly(2, 4, 2, 4);
    assertThat(schedule.launches())
        .extracting(launch -> launch.job().launch())
        .containsExactly(1, 2, 3, 4);
  }

  @Property(seed = "8", tries = 50)
  void theLargestSizeLeavesRoomForBothBuffersAndMpisOwn(
      @ForAll @IntRange(min = 1, max = 8) int ranks,
      @ForAll @IntRange(min = 4, max = 40) int freeGibibytes) {
    long free = freeGibibytes * Bytes.GIB;

    long max =
        schedule(free, List.of(Sizes.MAX), "ranks=" + ranks)
            .launches()
            .getFirst()
            .job()
            .bufferBytes();

    assertThat(2.5 * max * ranks).isBetween(0.25 * free, 0.4 * free);
  }

  @Test
  void theLargestSizeIsOneThatTheBindingCanExpress() {
    Schedule schedule =
        schedule(4096 * Bytes.GIB, List.of(Sizes.MAX), "mpi_binding=direct,official");

    assertThat(schedule.launches())
        .extracting(launch -> launch.job().bufferBytes())
        .containsExactly(8191 * Bytes.MIB, 2047 * Bytes.MIB);
  }

  @Test
  void onlyMoreRanksThanCoresWarnAndYield() {
    Schedule schedule = schedule(8 * Bytes.GIB, List.of(8L), "ranks=8,9");

    assertThat(schedule.launches()).extracting(PlannedLaunch::crowded).containsExactly(false, true);
    assertThat(schedule.warnings()).singleElement().asString().contains("9 ranks share 8 cores");
  }

  @Test
  void contradictionsAreNamed() {
    Map.of(
            "root 2 is not among", "op=broadcast root=2 ranks=4 groups=blocks:2",
            "does not divide 6 ranks", "ranks=6 groups=stride:4",
            "less than one element", "op=all_gather ranks=4")
        .forEach((message, axes) ->
            assertThatThrownBy(() -> series(List.of(8L), axes.split(" ", -1)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message));
  }
}
