package ringside.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import ringside.dsl.Scripts;
import ringside.fault.BadInput;
import ringside.plan.Experiment;
import ringside.plan.Sizes;

class BenchFlagsTest {
  private static BenchFlags flags(String line) {
    return CommandLine.populateCommand(
        new BenchFlags(), line.isEmpty() ? new String[0] : line.split(" "));
  }

  private static Experiment experiment(String line) {
    return Scripts.load("bench.groovy", flags(line).script(), Map.of()).experiments().getFirst();
  }

  @Test
  void noFlagsMeanFiveOpsAtTheLargestSizeWithDeepSpeedsDefaults() {
    Experiment experiment = experiment("");
    assertThat(experiment.axes())
        .containsEntry(
            "op", List.of("all_reduce", "all_gather", "all_to_all", "pt2pt", "broadcast"))
        .containsEntry("dtype", List.of("float32"))
        .containsEntry("timing", List.of("pipelined"))
        .containsEntry("warmups", List.of("5"))
        .containsEntry("trials", List.of("50"))
        .containsEntry("unit", List.of("Gbps"))
        .containsEntry("memory_factor", List.of("0.3"))
        .containsEntry("non_blocking", List.of("false"))
        .doesNotContainKey("ranks");
    assertThat(experiment.sizes().ladders()).containsExactly(Sizes.Ladder.of(Sizes.MAX));
  }

  @ParameterizedTest
  @CsvSource({
    "--all-reduce, op, all_reduce", "--all-gather, op, all_gather", "--all-to-all, op, all_to_all",
    "--broadcast --pt2pt, op, pt2pt broadcast", "--ranks 8, ranks, 8", "--trials=7, trials, 7",
    "--warmups 0, warmups, 0", "--dtype half, dtype, float16", "--async-op, non_blocking, true",
    "--bw-unit GBps, unit, GBps", "--mem-factor .25, memory_factor, 0.25",
        "--backend nccl, backend, nccl"
  })
  void aFlagSetsItsWord(String line, String column, String values) {
    assertThat(experiment(line).axes().get(column)).containsExactly(values.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"--scan, 16777216", "--scan --maxsize 3, 8", "--scan --maxsize 39, 549755813888"})
  void aScanDoublesUpToAPowerOfTwo(String line, long largest) {
    assertThat(experiment(line).sizes().ladders())
        .containsExactly(Sizes.Ladder.doubling(8, largest));
    assertThat(flags(line).warning()).isEmpty();
  }

  @Test
  void flagsWithoutEffectChangeNothing() {
    assertThat(flags("--dist torch --local_rank=-1 --maxsize 9").script())
        .isEqualTo(flags("").script());
    assertThat(flags("--maxsize 9").warning().orElseThrow().fix()).contains("--scan");
  }

  @ParameterizedTest
  @CsvSource({
    "--ranks, 0",
    "--trials, 0",
    "--warmups, x",
    "--dtype, flaot",
    "--bw-unit, gbps",
    "--mem-factor, 2",
    "--backend, ccl",
    "--maxsize, 1048576",
    "--maxsize, 2"
  })
  void aBadValueIsRefusedUnderItsFlag(String flag, String value) {
    assertThatThrownBy(flags(flag + " " + value)::script)
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith(flag)
        .hasMessageContaining(value);
  }
}
