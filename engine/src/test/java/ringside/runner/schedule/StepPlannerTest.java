package ringside.runner.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import ringside.plan.Experiment;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.TrafficMatrix;
import ringside.plan.Words;

class StepPlannerTest {
  private static final List<String> TWO_HOSTS = List.of("a", "a", "b", "b");
  private static final Settings LAUNCH = Settings.NONE.with("device", "host").with("ranks", "4");

  private static Step.Part op(String op, long size, String... options) {
    Settings words = Settings.NONE.with("op", op);
    for (int at = 0; at < options.length; at += 2) {
      words = words.with(options[at], options[at + 1]);
    }
    return new Step.Part(words, size, 0, List.of());
  }

  private static Step serial(Step.Part... parts) {
    return new Step(
        List.of(parts),
        IntStream.range(0, parts.length)
            .mapToObj(at -> new Step.Stage(List.of(List.of(at))))
            .toList());
  }

  private static List<Series> plan(
      Step step, Map<String, List<String>> axes, TrafficMatrix... matrices) {
    Experiment experiment =
        new Experiment(
            "t", axes, null, null, List.of(), Map.of("s", step), List.of(matrices), Map.of());
    return StepPlanner.series(
        experiment,
        LAUNCH,
        TWO_HOSTS,
        asked -> asked.with("timing", "isolated").with("backend", "mpi"));
  }

  @Test
  void onlyWordsThatAPartTakesFromTheExperimentSweepAStep() {
    Map<String, List<String>> axes =
        Map.of(
            "dtype",
            List.of("int8", "int64"),
            "groups",
            List.of("all", "per_host"),
            "reduction",
            List.of("sum", "max"));

    List<Series> series = plan(serial(op("all_gather", 100, "groups", "across_hosts")), axes);

    // 100 B hold 50 bytes for each of two ranks, or 6 longs.
    assertThat(series)
        .extracting(one -> one.step().parts().getFirst().sizeBytes())
        .containsExactly(100L, 96L);
    assertThat(series.getFirst().step().parts().getFirst().groups())
        .containsExactly(List.of(0, 2), List.of(1, 3));
    assertThat(series.getFirst().groups()).containsExactly(List.of(0, 1, 2, 3));
  }

  @Test
  void equalPartsShareBuffersUnlessTheyRunAtOnce() {
    Step.Part part = op("all_reduce", 5000);
    Step overlapped =
        new Step(List.of(part, part), List.of(new Step.Stage(List.of(List.of(0), List.of(1)))));

    assertThat(plan(serial(part, part), Map.of()).getFirst().bufferBytes()).isEqualTo(8192);
    assertThat(plan(overlapped, Map.of()).getFirst().bufferBytes()).isEqualTo(2 * 8192);
  }

  @Test
  void aChangedStepOfTheSameNameIsOtherWork() {
    Step.Part compute = new Step.Part(Settings.NONE, 0, 1000, List.of());
    List<Step> steps =
        List.of(
            serial(op("all_reduce", 8), compute),
            serial(op("all_reduce", 16), compute),
            serial(op("all_reduce", 8, "dtype", "int32"), compute),
            serial(op("all_reduce", 8), new Step.Part(Settings.NONE, 0, 1001, List.of())),
            new Step(
                List.of(op("all_reduce", 8), compute),
                List.of(new Step.Stage(List.of(List.of(0), List.of(1))))),
            serial(op("all_reduce", 8), compute));

    List<String> digests =
        steps.stream()
            .map(step -> plan(step, Map.of()).getFirst().settings().get(Words.STEP_DIGEST))
            .toList();

    assertThat(digests.subList(0, 5)).doesNotHaveDuplicates();
    assertThat(digests.getLast()).isEqualTo(digests.getFirst());
  }

  @Test
  void unevenTrafficGetsRoomForItsBusiestRank() {
    TrafficMatrix matrix =
        TrafficMatrix.of(
            "m", List.of(List.of(0L, 4096L, 9L), List.of(16L, 8192L, 9L), List.of(9L, 9L, 9L)));

    // Each of four ranks sends 4 of 7 shares to the first.
    assertThat(
            plan(serial(op("all_to_all_v", 7 * 4096 + 50, "traffic", "skew:4")), Map.of())
                .getFirst()
                .bufferBytes())
        .isEqualTo(16 * 4096);
    assertThat(
            plan(
                    serial(op("all_to_all_v", 0, "traffic", matrix.name(), "groups", "per_host")),
                    Map.of(),
                    matrix)
                .getFirst()
                .bufferBytes())
        .isEqualTo(4096 + 8192);
    assertThatThrownBy(
            () -> plan(serial(op("all_to_all_v", 0, "traffic", matrix.name())), Map.of(), matrix))
        .hasMessageContaining("has 3 rows, but a group has 4 ranks");
  }

  @Test
  void aPartThatDoesNotFitTheRanksIsNamed() {
    assertThatThrownBy(() -> plan(serial(op("all_gather", 8)), Map.of()))
        .hasMessageStartingWith("step 's', all_gather of 8 B: that is too little");
    assertThatThrownBy(() -> plan(serial(op("barrier", 0, "groups", "0 4")), Map.of()))
        .hasMessageContaining("lists rank 4");
    assertThatThrownBy(
            () -> plan(serial(op("broadcast", 8, "groups", "0 1 2|3", "root", "1")), Map.of()))
        .hasMessageContaining("root 1 is not among");
  }
}
