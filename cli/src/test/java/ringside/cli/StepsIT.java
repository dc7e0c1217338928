package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Check;
import ringside.run.Measurement;

class StepsIT {
  private static final String ONCE = "warmups 0; trials 1\n";

  /** Every op, alone and in lanes whose groups cross, with a rank that sits out. */
  private static final String EVERYTHING =
      """
      ranks 3
      ops all_to_all_v; traffic even, skew: 3, matrix: 'm.txt'; sizes 96.KiB
      step('everything') {
          all_gather 48.KiB, dtype: bfloat16
          overlap {
              compute 1.ms
              sequence { pt2pt 80.KB, groups: [[2, 0]]; all_reduce 80.KB, reduction: avg }
              sequence { all_to_all_v traffic: [matrix: 'm.txt']; compute 200.us; barrier() }
              repeat(2) { sendrecv 80.KB, groups: [[1, 2]]; reduce_scatter 96.KiB }
              sequence { broadcast 80.KB, root: 1; reduce 80.KB; gather 96.KiB; scatter 96.KiB }
          }
          repeat(2) { all_to_all 96.KiB; all_to_all_v 96.KiB, traffic: [skew: 2] }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "host, 'mpiBinding direct, official', 2",
    "cuda, 'backend nccl, mpi', 2",
    "hip, 'timing isolated', 1"
  })
  void everyOpGivesRightDataInAStepAndUnevenTrafficAlone(String device, String words, int ways) {
    Runner runner =
        switch (device) {
          case "cuda" -> GpuDoubles.onCuda(folder, 3);
          case "hip" -> GpuDoubles.onHip(folder, 3);
          default -> new Runner(folder);
        };
    runner.write("m.txt", "0 70000 16\n160 0 0\n32 90000 4096\n");

    List<Measurement> points =
        runner
            .experiment(ONCE + "batch 2\n" + words + "\n" + EVERYTHING)
            .expectExit(0)
            .measurements();

    assertThat(points).hasSize(4 * ways).allMatch(point -> point.check() == Check.OK);
    assertThat(points).filteredOn(point -> point.parts().size() == 15).hasSize(ways);
    assertThat(points.subList(0, 3))
        .extracting(Measurement::sizeBytes)
        .containsExactlyInAnyOrder(98_304L, 98_240L, 160_000L);
  }

  @Test
  void aStepTakesTheSumOfItsCallsAndIsGated() {
    // The shim moves the slower rank's clock on by 2 s for each call.
    Runner.Result run =
        new Runner(folder)
            .experiment(
                ONCE
                    + MpiShim.line("slow")
                    + """
                    step('s') { repeat(3) { all_reduce 64 }; overlap { all_reduce 128; repeat(2) { all_reduce 256 } } }
                    expect median, atMost: 11.s, step: 's'
                    """)
            .expectExit(1);

    assertThat(run.measurements())
        .singleElement()
        .satisfies(step -> {
          assertThat(step.nanos()[0]).isBetween(12e9, 13e9);
          assertThat(step.parts())
              .extracting(part ->
                  Stream.of(part.aloneNanos(), part.stageNanos(), part.withoutNanos())
                      .map(nanos -> (int) (nanos / 1e9))
                      .toList())
              .containsExactly(List.of(2, 2, 0), List.of(2, 6, 4), List.of(2, 6, 2));
        });
    assertThat(run.runFolder().resolve("steps.csv")).content().hasLineCount(4);
  }

  @Test
  void mpiGetsTheCountsOfTheTrafficAndWrongDataNamesItsPart() {
    Runner runner = new Runner(folder);
    runner.write("m.txt", "0 70 999\n160 33 999\n999 999 999\n");

    Runner.Result run =
        runner
            .startScript(
                runner.write(
                    "t.groovy",
                    ONCE
                        + "experiment('counts') { ops all_to_all_v; traffic skew: 3, matrix: 'm.txt'; sizes 1030\n"
                        + MpiShim.line("log")
                        + "}\nexperiment('wrong') { step('s') { all_gather 64; all_to_all_v 640, traffic: [skew: 3] }\n"
                        + MpiShim.line("flip")
                        + "}"))
            .await()
            .expectExit(4);

    // In floats. 1030 B hold four shares of 256 B, and the matrix is cut to two ranks and to 16 B.
    assertThat(
            run.err()
                .lines()
                .filter(line -> line.contains("Alltoallv"))
                .map(line -> line.replaceAll("[^0-9 ]", "").replaceAll(" +", " ").strip()))
        .containsOnly(
            "0 0 192", "0 1 64", "1 0 192", "1 1 64", "0 0 0", "0 1 16", "1 0 40", "1 1 8");
    assertThat(run.out())
        .contains("wrong data on rank 1: in part 2, all_to_all_v of 640 B, offset 316 holds");
  }
}
