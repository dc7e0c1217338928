package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.machine.placement.ThisProcess;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.Measurement;

/** What both bindings must do, on real ranks. */
class BindingContractIT {
  private static final String ALL_OPS =
      "ops all_reduce, all_gather, reduce_scatter, all_to_all, broadcast, reduce, gather, scatter,"
          + " pt2pt, sendrecv, barrier\n";
  private static final String ALL_DTYPES =
      "dtypes bool, int8, uint8, int16, int32, uint32, int64, uint64, float16, bfloat16, float32,"
          + " float64, complex64, complex128, float8_e4m3, float8_e5m2";
  private static final String ONCE = "warmups 0\ntrials 1\n";

  @TempDir Path folder;

  // Ranks that outnumber the cores would spin in the host probe around each of many points. On one
  // CPU it gives up at once, and the test beside this one keeps a core.
  private Runner onOneCpu() {
    return new Runner(folder).under("taskset", "-c", "" + ThisProcess.allowedCpus().last());
  }

  @ParameterizedTest
  @CsvSource({"direct,4,bfloat16", "official,4,int8", "direct,5,complex64"})
  void everyCombinationGivesRightDataOrSaysWhyNot(String binding, int openMpi, String dtype) {
    assumeTrue(Runner.THOROUGH || openMpi == 4);
    Runner runner = openMpi == 5 ? OpenMpi5.first(onOneCpu()) : onOneCpu();
    String shared =
        "mpiBinding %s; ranks 3; root 2; reductions sum, prod, min, max, avg; sizes 30.KB\n"
            .formatted(binding);
    String forms =
        """
        experiment('forms') { %s; inPlace false, true; nonBlocking false, true }
        """
            .formatted(Runner.THOROUGH ? ALL_DTYPES : "dtypes " + dtype);
    String ops = Runner.THOROUGH ? "" : "; ops all_reduce, all_gather";
    Path script =
        runner.write(
            "contract.groovy",
            shared
                + ALL_OPS
                + ONCE
                + "experiment('dtypes') { "
                + ALL_DTYPES
                + ops
                + " }\n"
                + forms);
    Runner.Result run = runner.startScript(script, "--quiet").await().expectExit(0);

    List<Measurement> points = run.measurements();
    // 3 reducing ops x 5 reductions + 7 moving ops for each dtype and form, and a barrier for each
    // form.
    assertThat(points).hasSize(Runner.THOROUGH ? 22 * 16 * 5 + 3 : 6 * 16 + 22 * 4 + 2);
    for (Measurement point : points) {
      Map<String, String> words = point.settings().columns();
      boolean refused = isRefused(words, binding.equals("official"));
      assertThat(point.check())
          .as("%s %s", words, point.notes())
          .isEqualTo(refused ? Check.UNSUPPORTED : Check.OK);
      assertThat(point.nanos()).hasSize(refused ? 0 : 1);
      if (refused) {
        assertThat(point.notes()).singleElement().asString().isNotBlank();
      } else {
        boolean ours =
            words.containsKey("reduction")
                && (words.get("reduction").equals("avg") || words.get("dtype").endsWith("float16"));
        assertThat(point.notes()).isEqualTo(ours ? List.of("emulated") : List.of());
      }
    }
    LaunchInfo launch = run.stored().info().launches().getFirst();
    assertThat(launch.libraries().getFirst().version()).startsWith(openMpi + ".");
    assertThat(launch.libraries().stream().anyMatch(library -> library.path().endsWith("mpi.jar")))
        .isEqualTo(binding.equals("official"));
    assertThat(run.runFolder().resolve("report.md")).content().contains(binding);
  }

  private static boolean isRefused(Map<String, String> words, boolean official) {
    String op = words.get("op");
    String dtype = words.getOrDefault("dtype", "");
    String reduction = words.getOrDefault("reduction", "");
    boolean inPlace = "true".equals(words.get("in_place"));
    boolean orders = reduction.equals("min") || reduction.equals("max");
    return dtype.startsWith("float8")
        || (dtype.startsWith("complex") && orders)
        || (dtype.equals("bool") && reduction.equals("avg"))
        || (op.equals("pt2pt") && inPlace)
        || (op.equals("sendrecv") && inPlace && words.get("non_blocking").equals("true"))
        || (official && op.equals("all_to_all") && inPlace)
        || (official && orders && List.of("int8", "uint32", "uint64").contains(dtype));
  }

  @ParameterizedTest
  @ValueSource(strings = {"direct", "official"})
  void groupsRunEveryOpPipelined(String binding) {
    List<Measurement> points =
        onOneCpu()
            .experiment(
                "mpiBinding "
                    + binding
                    + "\n"
                    + ALL_OPS
                    + ONCE
                    + "ranks 4\ngroups stride: 2\nroot 1\ntiming pipelined\nsizes 8.B, 100.KB")
            .expectExit(0)
            .measurements();

    assertThat(points).hasSize(2 * (10 * 2 + 1)).allMatch(point -> point.check() == Check.OK);
    for (Measurement point : points) {
      assertThat(point.members()).isEqualTo(point.group() == 0 ? List.of(0, 2) : List.of(1, 3));
      assertThat(point.members()).contains(point.slowestRanks()[0]);
      assertThat(point.batch()).isEqualTo(20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"direct", "official"})
  void mpiGetsTheCountsThatNcclTestsMeansByASize(String binding) {
    String calls =
        new Runner(folder)
            .experiment(
                "mpiBinding "
                    + binding
                    + "\n"
                    + MpiShim.line("log")
                    + ONCE
                    + """
                    ops all_reduce, all_gather, reduce_scatter, all_to_all, pt2pt
                    inPlace false, true
                    nonBlocking false, true
                    sizes 1030.B
                    """)
            .expectExit(0)
            .err();

    // 1030 B hold 257 floats, or 128 for each of two ranks. Offset -1 is MPI_IN_PLACE.
    assertThat(calls)
        .contains(
            "rank=1 Allreduce count=257 size=2 offset=0",
            "rank=1 Allreduce count=257 size=2 offset=-1",
            "rank=1 Iallreduce count=257 size=2 offset=0",
            "rank=1 Allgather count=128 size=2 offset=0",
            "rank=1 Reduce_scatter_block count=128 size=2 offset=0",
            "rank=1 Alltoall count=128 size=2 offset=0",
            "rank=1 Send count=257 size=2 offset=0");
  }

  @Test
  void buffersOfTwoGibibytesAreWholeOrUnsupportedNeverTruncated() {
    assumeTrue(Runner.THOROUGH);
    Runner runner = new Runner(folder);
    Path script =
        runner.write(
            "large.groovy",
            """
            def large = { way, types -> experiment(way) {
                mpiBinding way
                ops broadcast, all_reduce
                dtypes types
                inPlace true
                sizes '2147483656'
                warmups 0
                trials 1
            } }
            large('direct', ['int8', 'float64'])
            large('official', 'float64')
            """);

    List<Measurement> points = runner.startScript(script).await().expectExit(0).measurements();

    assertThat(points).allMatch(point -> point.sizeBytes() == (1L << 31) + 8);
    assertThat(points)
        .extracting(Measurement::check)
        .containsExactly(
            Check.OK, Check.OK, Check.UNSUPPORTED, Check.OK, Check.UNSUPPORTED, Check.UNSUPPORTED);
  }
}
