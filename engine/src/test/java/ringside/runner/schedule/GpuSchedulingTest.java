package ringside.runner.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.CannotRun;
import ringside.machine.survey.HostSurvey;
import ringside.plan.BackendKind;
import ringside.plan.Bytes;
import ringside.plan.Experiment;
import ringside.plan.Plan;
import ringside.plan.Series;
import ringside.plan.Sizes;
import ringside.plan.Words;

class GpuSchedulingTest {
  private static final HostSurvey SIX_GPUS = TestSite.gpuHost("a", 6, 512 * Bytes.GIB, true);

  /** An axis is written as {@code op=reduce,gather}. */
  private static List<Series> series(TestSite site, long size, String... axes) {
    Map<String, List<String>> byColumn = new HashMap<>();
    Stream.of(axes)
        .map(axis -> axis.split("=", 2))
        .forEach(axis -> byColumn.put(axis[0], List.of(axis[1].split(",", -1))));
    Experiment experiment =
        new Experiment("x", byColumn, new Sizes(List.of(Sizes.Ladder.of(size))));
    return Scheduler.schedule(new Plan("x", List.of(experiment), List.of()), site)
        .experiments()
        .getFirst()
        .series();
  }

  // By hand from nccl-tests: (count / ranks) & ~3 floats for each of six ranks.
  @ParameterizedTest
  @CsvSource({
    "cuda, all_gather, 1048576, 1048512",
    "cuda, reduce_scatter, 1048576, 1048512",
    "cuda, all_to_all, 1000, 960",
    "cuda, gather, 128, 96",
    "cuda, scatter, 2097152, 2097120",
    "cuda, all_gather, 64, 48",
    "cuda, all_reduce, 1000, 1000",
    "host, all_gather, 1048576, 1048560"
  })
  void sizesOnGpusAreThoseOfNcclTests(String device, String op, long asked, long measured) {
    assertThat(
            series(new TestSite(SIX_GPUS), asked, "ranks=6", "device=" + device, "op=" + op)
                .getFirst()
                .sizes())
        .containsExactly(measured);
  }

  @Test
  void oneHostWithoutJcudaMakesTheLaunchDirect() {
    TestSite mixed = new TestSite(SIX_GPUS, TestSite.gpuHost("arm", 6, 512 * Bytes.GIB, false));

    assertThat(series(new TestSite(SIX_GPUS), 8).getFirst().settings().columns())
        .containsEntry("cuda_binding", "jcuda");
    assertThat(series(mixed, 8).getFirst().settings().columns())
        .containsEntry("cuda_binding", "direct");
    assertThatThrownBy(() -> series(mixed, 8, "cuda_binding=jcuda"))
        .isInstanceOf(CannotRun.class)
        .hasMessageContainingAll("processor of arm", "cudaBinding direct");
  }

  @Test
  void wordsThatChangeNothingAreNotSwept() {
    String[] swept = {"cuda_binding=jcuda,direct", "registration=none,local", "batch=1,5"};
    Function<String, List<Series>> with =
        word -> series(new TestSite(SIX_GPUS), 8, swept[0], swept[1], swept[2], word);

    assertThat(with.apply("device=cuda")).hasSize(8);
    assertThat(with.apply("backend=mpi")).hasSize(4);
    assertThat(with.apply("timing=isolated")).hasSize(4);
    assertThat(with.apply("device=host")).hasSize(1);
  }

  @Test
  void ranksShareAGpuUnderNcclOnlyAsHostsOfTheirOwn() {
    TestSite site = new TestSite(SIX_GPUS);

    assertThat(
            series(site, 8, "ranks=8", "env.NCCL_HOSTID=rank-%r")
                .getFirst()
                .settings()
                .get(Words.BACKEND))
        .isEqualTo(BackendKind.NCCL);
    assertThatThrownBy(() -> series(site, 8, "ranks=8", "env.NCCL_HOSTID=one"))
        .hasMessageContaining("a GPU for each rank");
  }

  // Six processes take 6 of 16 GiB, and each rank's share of the rest holds two staging buffers.
  @Test
  void aGpuProcessLeavesLessOfTheHostForStaging() {
    TestSite small = new TestSite(TestSite.gpuHost("a", 6, 16 * Bytes.GIB, true));

    assertThat(
            series(small, Sizes.MAX, "backend=mpi", "op=broadcast", "memory_factor=1")
                .getFirst()
                .sizes())
        .containsExactly(853 * Bytes.MIB);
  }
}
