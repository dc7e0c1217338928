package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Check;

/** What the GPU libraries say of the hardware's state, and what they need to run safely. */
class GpuHealthIT {
  private static final String TWO_LANES =
      GpuIT.ONCE + "step('s') { overlap { all_reduce 64; all_gather 64 } }\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"22803, false", "22501, true"})
  void concurrentCollectivesAreOrderedImplicitlyOrByEvents(
      String ncclVersion, boolean isSerialized) {
    Runner.Result run =
        GpuDoubles.onCuda(directory, 2)
            .env("DOUBLE_NCCL", ncclVersion)
            .experiment(TWO_LANES)
            .expectExit(0);

    assertThat(run.measurements())
        .singleElement()
        .satisfies(step -> {
          assertThat(step.check()).isEqualTo(Check.OK);
          assertThat(step.notes().toString().contains("one at a time")).isEqualTo(isSerialized);
        });
  }

  @Test
  void explicitlyDisabledLaunchOrderReachesTheLibrary() {
    Runner.Result run =
        GpuDoubles.onCuda(directory, 2)
            .experiment(TWO_LANES + "env NCCL_LAUNCH_ORDER_IMPLICIT: 0")
            .expectExit(3);

    assertThat(run.err()).contains("communicators that run at once");
  }

  @ParameterizedTest
  @CsvSource({"downtrained, true", "downtrained power_saving, false"})
  void slotIsReportedOnlyIfItIsSlowWhileTheGpuIsActive(String faults, boolean isReported) {
    Runner.Result run =
        GpuDoubles.onCuda(directory, 2)
            .env("DOUBLE_FAULT", faults)
            .experiment(GpuIT.ONCE + "sizes 8.B")
            .expectExit(0);

    assertThat(run.out().contains("8.0 GT/s x16")).isEqualTo(isReported);
    assertThat(run.runFolder().resolve("verdict.json"))
        .content()
        .matches(text -> text.contains("slow_port") == isReported);
  }

  @Test
  void degradedFabricNoticeBecomesAWarningWithItsHost() {
    Runner.Result run =
        GpuDoubles.onCuda(directory, 2)
            .env("DOUBLE_FAULT", "degraded_fabric")
            .env("DOUBLE_NCCL", "23203")
            .experiment(GpuIT.ONCE + "sizes 8.B")
            .expectExit(0);

    assertThat(run.err())
        .containsPattern("NCCL warns on \\S+: MNNVL busId 0x3b000 .* DEGRADED_BANDWIDTH");
  }
}
