package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExperimentTest {
  private final Experiment experiment =
      new Experiment(
          "sweep",
          Map.of(
              "dtype", List.of("int8", "float64"),
              "op", List.of("reduce", "gather"),
              "ranks", List.of("2", "4"),
              "env.A", List.of(Words.UNSET, "x"),
              "launches", List.of("3")),
          null);

  @Test
  void seriesAreTheProductWithOpsOutermost() {
    assertThat(experiment.sweep(Word.Scope.SERIES, Settings.NONE))
        .map(series -> series.get(Words.OP) + " " + series.get(Words.DTYPE))
        .containsExactly("REDUCE INT8", "REDUCE FLOAT64", "GATHER INT8", "GATHER FLOAT64");
  }

  @Test
  void variablesSweepWithTheLaunches() {
    assertThat(experiment.sweep(Word.Scope.LAUNCH, Settings.NONE))
        .map(launch -> launch.get(Words.RANKS) + " " + launch.variables())
        .containsExactly("2 {A=(unset)}", "2 {A=x}", "4 {A=(unset)}", "4 {A=x}");
  }

  @Test
  void aWordNotGivenHasItsDefaultOrNoValue() {
    assertThat(experiment.shared().get(Words.LAUNCHES)).isEqualTo(3);
    assertThat(experiment.values(Words.REDUCTION)).containsExactly(Reduction.SUM);
    assertThat(experiment.values(Words.TRIALS)).isEmpty();
  }
}
