package ringside.machine.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.cli.GpuDoubles;
import ringside.machine.survey.GpuSurvey.Platform;
import ringside.machine.survey.GpuSurvey.State;
import ringside.machine.topology.VisibleGpu;
import ringside.plan.DeviceKind;

class GpuSurveyTest {
  private static Platform survey(DeviceKind kind, String libraries, Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(Map.of("DOUBLE_FAULT", "ranks_only"));
    all.put("LD_LIBRARY_PATH", libraries);
    all.putAll(variables);
    return GpuSurvey.under(all).platform(kind);
  }

  @Test
  void nvmlIsAskedByPciAddressAndNoContextIsMade() {
    Platform cuda =
        survey(
            DeviceKind.CUDA,
            GpuDoubles.cuda(),
            Map.of(
                "CUDA_VISIBLE_DEVICES", "0,GPU-a1a1",
                "DOUBLE_FAULT", "ranks_only busy",
                "DOUBLE_NEAR_CPUS", "0;1-2,1030;5;",
                "DOUBLE_NVLINKS", "1-3,1-3,0-1"));

    VisibleGpu.NvLink toSlot1 = new VisibleGpu.NvLink("0000:26:00.0", false, 14062);
    VisibleGpu.NvLink toSlot3 = new VisibleGpu.NvLink("0000:3e:00.0", false, 14062);
    assertThat(cuda.gpus())
        .containsExactly(
            new VisibleGpu(
                0,
                "0000:3e:00.0",
                "GPU-a3a3a3a3-a3a3-a3a3-a3a3-a3a3a3a3a3a3",
                "CUDA test double",
                1L << 30,
                1L << 29,
                List.of(),
                List.of(toSlot1, toSlot1),
                "",
                0,
                1),
            new VisibleGpu(
                1,
                "0000:26:00.0",
                "GPU-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1",
                "CUDA test double",
                1L << 30,
                1L << 30,
                List.of(1, 2, 1030),
                List.of(toSlot3, toSlot3, new VisibleGpu.NvLink("0000:1a:00.0", false, 14062)),
                "",
                0,
                0));
    assertThat(cuda.driver()).isEqualTo("560.35.03");
    assertThat(cuda.runtime().version()).isEqualTo("12.6");
    assertThat(cuda.collectives().version()).isEqualTo("2.28.3");
    assertThat(cuda.collectives().path()).endsWith("/nccl/libnccl.so.2");
  }

  @Test
  void olderDriversGiveTheCommonLinkSpeed() {
    Platform cuda =
        survey(
            DeviceKind.CUDA,
            GpuDoubles.cuda(),
            Map.of("DOUBLE_FAULT", "old_fields", "DOUBLE_NVLINKS", "2-3"));

    assertThat(cuda.gpus().getFirst().nvLinks())
        .extracting(VisibleGpu.NvLink::megabytesPerSecond)
        .containsExactly(14062);
  }

  @Test
  void superchipReportsItsNvLinkDomainAndActiveC2cLinks() {
    VisibleGpu gpu =
        survey(DeviceKind.CUDA, GpuDoubles.cuda(), Map.of("DOUBLE_FAULT", "superchip"))
            .gpus()
            .getFirst();

    assertThat(gpu.nvLinkDomain()).isEqualTo("ab".repeat(16) + ".7");
    assertThat(gpu.c2cMegabytesPerSecond()).isEqualTo(9 * 44712);
  }

  @ParameterizedTest
  @CsvSource({"numa_node, 1073741824", "numa_node busy, 536870912"})
  void aGpuThatIsANumaNodeIsFreeUnlessAProcessUsesIt(String faults, long free) {
    Platform cuda = survey(DeviceKind.CUDA, GpuDoubles.cuda(), Map.of("DOUBLE_FAULT", faults));

    assertThat(cuda.gpus().getFirst().freeBytes()).isEqualTo(free);
  }

  @Test
  void pytorchsNcclIsFoundAndABrokenOneIsNamedWithTheLoadersReason(@TempDir Path venv)
      throws IOException {
    Path pip =
        Files.createDirectories(venv.resolve("lib/python3.12/site-packages/nvidia/nccl/lib"));
    Path nccl = Files.writeString(pip.resolve("libnccl.so.2"), "cut off");
    Map<String, String> active = Map.of("VIRTUAL_ENV", venv.toString(), "NCCL_HOME", "/absent");

    assertThat(survey(DeviceKind.CUDA, GpuDoubles.libraries("cuda"), active).collectivesProblem())
        .contains(nccl + ": file too short", "Searched: the dynamic linker's path, /absent/lib,");

    Files.copy(
        Path.of(GpuDoubles.libraries("nccl"), "libnccl.so.2"),
        nccl,
        StandardCopyOption.REPLACE_EXISTING);
    assertThat(survey(DeviceKind.CUDA, GpuDoubles.libraries("cuda"), active).collectives().path())
        .isEqualTo(nccl.toString());
  }

  @Test
  void hipsVariableAppliesOnTopOfRocrs() {
    Platform hip =
        survey(
            DeviceKind.HIP,
            GpuDoubles.hip(),
            Map.of("ROCR_VISIBLE_DEVICES", "1,2,3", "HIP_VISIBLE_DEVICES", "2"));

    assertThat(hip.gpus())
        .extracting(VisibleGpu::pci, VisibleGpu::uuid)
        .containsExactly(tuple("0000:1a:00.0", "GPU-a0a0a0a0a0a0a0a0"));
    assertThat(hip.runtime().version()).isEqualTo("6.3.42134");
    assertThat(hip.collectives().name()).isEqualTo("RCCL");
  }

  @Test
  void gpusAreUsableWithoutNvmlNcclOrATmpdir() {
    Platform cuda =
        survey(DeviceKind.CUDA, GpuDoubles.libraries("cuda"), Map.of("TMPDIR", "/absent"));

    assertThat(cuda.gpus()).extracting(VisibleGpu::freeBytes).hasSize(4).containsOnly(1L << 30);
    assertThat(cuda.collectivesProblem()).contains("libnccl.so.2", "LD_LIBRARY_PATH");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CUDA_VISIBLE_DEVICES | 0,9,1    | UNUSABLE | '9' names no further GPU
          CUDA_VISIBLE_DEVICES | 7        | UNUSABLE | '7' names no further GPU
          CUDA_VISIBLE_DEVICES | -1       | ABSENT   | hides every GPU
          DOUBLE_CUDA          | 11020    | UNUSABLE | it offers CUDA 11.2, and Ringside needs 11.4
          DOUBLE_FAULT         | mismatch | UNUSABLE | reboot after a driver update
          """,
      quoteCharacter = '"')
  void whatKeepsGpusFromUseIsNamed(String variable, String value, State state, String problem) {
    Platform cuda = survey(DeviceKind.CUDA, GpuDoubles.cuda(), Map.of(variable, value));

    assertThat(cuda.state()).isEqualTo(state);
    assertThat(cuda.problem()).contains(problem);
  }
}
