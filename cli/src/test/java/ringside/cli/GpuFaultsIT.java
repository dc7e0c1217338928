package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Check;
import ringside.run.Measurement;

class GpuFaultsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "flip    | 4 | wrong data on rank 1: offset 32768",
        "network | 3 | completion with error 12",
        "hang    | 3 | its communicator was aborted"
      })
  void aFaultAtALargeSizeGivesItsCodeAndKeepsTheSmallOne(String fault, int exit, String message) {
    String timeout = fault.equals("hang") ? "; timeout 8.s" : "";

    Runner.Result run =
        GpuDoubles.onCuda(folder, 2)
            .env("DOUBLE_FAULT", fault)
            .env("NCCL_DEBUG", "INFO")
            .experiment(GpuIT.ONCE + "sizes 8.B, 64.KiB" + timeout)
            .expectExit(exit);

    assertThat(run.err()).contains(message).doesNotContain("\tat ");
    // However the run ends, the log is whole, with rank 0's lines of its first call.
    assertThat(run.err().lines().filter(line -> line.contains("Connected all rings"))).hasSize(2);
    assertThat(run.err().contains("NCCL WARN NET/IB")).isEqualTo(fault.equals("network"));
    assertThat(run.err().contains("double: communicator aborted")).isEqualTo(exit == 3);
    assertThat(run.measurements()).first().extracting(Measurement::check).isEqualTo(Check.OK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DOUBLE_GPUS=2          | ranks 3     | 2 | 3 ranks have 2 GPUs",
        "DOUBLE_GPUS=2          | sizes 1.GiB | 2 | needs 2 GiB on GPU 0",
        "DOUBLE_FAULT=oom       | sizes 1.MiB | 3 | cannot allocate 1 MiB on the GPU",
        "DOUBLE_FAULT=memlock   | sizes 8.B   | 3 | RLIMIT_MEMLOCK",
        "DOUBLE_NCCL=2708       | sizes 8.B   | 3 | NCCL 2.7.8 in",
        "CUDA_VISIBLE_DEVICES=5 | sizes 8.B   | 3 | names no further GPU",
        "LD_LIBRARY_PATH=/none  | device cuda | 3 | loaded (libcuda.so.1: cannot open shared object file"
      })
  void whatCannotRunIsOneMessageBeforeAnyTiming(
      String variable, String words, int exit, String message) {
    String[] parts = variable.split("=", 2);

    Runner.Result run =
        GpuDoubles.onCuda(folder, 2).env(parts[0], parts[1]).experiment(words).expectExit(exit);

    assertThat(run.err()).containsOnlyOnce(message).doesNotContain("\tat ");
    assertThat(run.out()).doesNotContain(" ok");
  }

  @ParameterizedTest
  @CsvSource({
    "cuda, blind, missed a planted wrong bit",
    "hip, no_compiler, HIPRTC_ERROR_COMPILATION"
  })
  void aKernelThatFailsItsSelfTestGivesWayToTheHostsCheck(
      String device, String fault, String reason) {
    Runner runner =
        device.equals("cuda") ? GpuDoubles.onCuda(folder, 2) : GpuDoubles.onHip(folder, 2);

    Runner.Result run =
        runner
            .env("DOUBLE_FAULT", fault + " flip")
            .experiment(GpuIT.ONCE + "sizes 8.B, 64.KiB")
            .expectExit(4);

    assertThat(run.err()).containsOnlyOnce(reason).contains("wrong data on rank 1: offset 32768");
    assertThat(run.measurements())
        .hasSize(2)
        .allMatch(one -> one.notes().contains("checked on the host"));
  }

  @Test
  void rcclsWarningsAndKnownFaultsReachTheUser() {
    Runner.Result run =
        GpuDoubles.onHip(folder, 2)
            .env("DOUBLE_FAULT", "numa_balancing fp8_avg")
            .env("DOUBLE_NCCL", "22400")
            .experiment(
                GpuIT.ONCE
                    + "env NCCL_ALGO: 'Ring', RCCL_MSCCL_ENABLE: 1; dtypes float8_e4m3; reductions avg; sizes 64.B")
            .expectExit(4);

    assertThat(run.err())
        .containsOnlyOnce("RCCL warns: NUMA auto balancing enabled")
        .contains("Unset RCCL_MSCCL_ENABLE.", "RCCL is known to average 8-bit floats wrongly");
  }

  @Test
  void withoutAnyGpuLibraryAutoSaysThatItMeasuresHostMemory() {
    Runner.Result run =
        new Runner(folder)
            .experiment(GpuIT.ONCE + "ops all_reduce, host_to_device; sizes 8.B")
            .expectExit(0);

    assertThat(run.err()).contains("No GPU is visible, so this run measures host memory.");
    assertThat(run.measurements())
        .map(Measurement::check)
        .containsExactly(Check.OK, Check.UNSUPPORTED);
  }

  @Test
  void doctorNamesEachMissingLibrary() {
    Runner runner =
        new Runner(folder)
            .env("LD_LIBRARY_PATH", GpuDoubles.libraries("cuda"))
            .env("PATH", folder.toString());

    assertThat(runner.command("doctor").out())
        .containsPattern("ok +device cuda +12.6")
        .containsPattern("ok +GPU 3 +CUDA test double, 0000:1a:00.0")
        .containsPattern("limited +NVML .*libnvidia-ml")
        .containsPattern("limited +NCCL .*LD_LIBRARY_PATH");
  }
}
