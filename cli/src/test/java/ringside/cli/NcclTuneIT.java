package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tunes the NCCL double, whose planted times are in {@code nccl_tuning.c}. */
class NcclTuneIT {
  /** A version with the behavior of 2.32.7, in the build that has no ncclResetDebugInit. */
  private static final String WITHOUT_LOG_RESET = "23400";

  @TempDir Path directory;

  private Runner createRunner(String fault, String plugin) {
    Runner runner =
        GpuDoubles.onCuda(directory, 2).env("DOUBLE_FAULT", fault).env("NCCL_TUNER_PLUGIN", plugin);
    TuneIT.script(runner, TuneIT.ON_GPUS + "sizes 64.KiB");
    return runner;
  }

  private List<String> readSettings(String file) throws IOException {
    return Files.readAllLines(directory.resolve("t").resolve(file)).stream()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }

  // Both ranks are on one host, but NCCL counts 2 nodes. 16 channels are fastest, but a row cannot
  // raise the default of 8.
  @Test
  void tunerFileHoldsOnlyMeasuredRulesWithNcclsNodeCountAndAReachableChannelLimit()
      throws IOException {
    createRunner("mistuned", "patched")
        .env("LD_LIBRARY_PATH", GpuDoubles.libraries("cuda", "nvml", "old-nccl"))
        .env("DOUBLE_NCCL", WITHOUT_LOG_RESET)
        .env("DOUBLE_NCCL_NODES", "2")
        .command("tune", "t.groovy", "--out", "t", "--channels")
        .expectExit(0);

    assertThat(readSettings("nccl_tuner.conf"))
        .containsExactly("allreduce,65536,65536,tree,simple,4,2,2");
    assertThat(TuneIT.sourced(directory.resolve("t"), "NCCL_TUNER_PLUGIN")).isEqualTo("patched");
    assertThat(Files.readString(directory.resolve("t/report.md")))
        .containsPattern("tree/ll128.*NCCL never chooses it");
  }

  // NVLS is fastest, but lacks reductions that a job may use.
  @Test
  void unpatchedPluginIsNotDeployedAndVariablesForceOnlyAnAlgorithmThatRunsEveryCall()
      throws IOException {
    Runner runner = createRunner("mistuned nvls", "example");

    Runner.Result result = runner.command("tune", "t.groovy", "--out", "t").expectExit(0);

    assertThat(result.err()).contains("ran on 1 channel (without it: 8)", "sed -i");
    assertThat(readSettings("nccl_tuner.conf"))
        .containsExactly("allreduce,65536,65536,nvls,simple,0,1,2");
    assertThat(readSettings("tuning.env"))
        .containsExactly(
            "export NCCL_ALGO=allreduce:tree",
            "export NCCL_PROTO=allreduce:simple",
            "unset NCCL_TUNER_PLUGIN");
  }

  @Test
  void forcedNvlsCannotRunAnAverageButForcedTreeCan() {
    Runner.Result job =
        createRunner("nvls", "")
            .experiment(
                TuneIT.ON_GPUS
                    + "sizes 64.KiB; reductions avg; env NCCL_ALGO: ['allreduce:nvls', 'allreduce:tree']");

    assertThat(job.expectExit(0).measurements())
        .extracting(point -> point.settings().variables().get("NCCL_ALGO") + " " + point.hasTime())
        .containsExactlyInAnyOrder("allreduce:nvls false", "allreduce:tree true");
  }

  @Test
  void pluginThatIgnoresTheFileStopsTheTuningBeforeTheSearch() {
    Runner.Result result =
        createRunner("", "other").command("tune", "t.groovy", "--out", "t").expectExit(3);

    assertThat(result.err()).contains("did not follow the rules").doesNotContain("heat");
  }

  @Test
  void versionThatFallsBackSilentlyIsRejected() {
    Runner.Result result =
        createRunner("", "")
            .env("LD_LIBRARY_PATH", GpuDoubles.libraries("cuda", "nvml", "old-nccl"))
            .command("tune", "t.groovy", "--out", "t");

    assertThat(result.expectExit(2).err()).contains("NCCL 2.18.6", "2.24 or later");
  }
}
