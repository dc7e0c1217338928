package ringside.machine.survey;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuRulesTest {
  @ParameterizedTest
  @CsvSource({
    "NVIDIA, 0x10de, 0x030200, UNUSABLE",
    "NVIDIA, 0x10de, 0x040300, ABSENT",
    "AMD, 0x1002, 0x120000, UNUSABLE",
    "AMD, 0x1002, 0x030000, ABSENT"
  })
  void aGpuOnTheBusWithoutItsLibraryIsUnusable(
      GpuStack vendor, String id, String kind, GpuSurvey.State state, @TempDir Path sys)
      throws IOException {
    Path device = Files.createDirectories(sys.resolve("sys/bus/pci/devices/0000:07:00.0"));
    Files.writeString(device.resolve("vendor"), id + "\n");
    Files.writeString(device.resolve("class"), kind + "\n");
    NoGpu none = NoGpu.noLibrary("No library.", "Install it.");

    assertThat(MissingGpus.explain(vendor, none, Map.of(), new DriverFiles(sys)).state())
        .isEqualTo(state);
  }

  // Ubuntu's MPI packages bring HIP along, and HIP obeys CUDA's variable too.
  @ParameterizedTest
  @CsvSource({"AMD, CUDA, ABSENT", "AMD, HIP, UNUSABLE", "NVIDIA, CUDA, UNUSABLE"})
  void aRuntimeThatFindsNothingBlamesOnlyItsOwnVariable(
      GpuStack vendor, String prefix, GpuSurvey.State state, @TempDir Path root) {
    NoGpu none = NoGpu.noneFound("None.", "Look.");
    Map<String, String> set = Map.of(prefix + "_VISIBLE_DEVICES", "0,1");

    assertThat(MissingGpus.explain(vendor, none, set, new DriverFiles(root)).state())
        .isEqualTo(state);
  }

  @Test
  void ncclIsSoughtWherePipAndCondaPutIt(@TempDir Path root) throws IOException {
    List<String> pips =
        Stream.of(
                "venv/lib/python3.12/site", "venv/lib/python3.9/site", "local/lib/python3.10/dist")
            .map(packages -> root + "/" + packages + "-packages/nvidia/nccl/lib")
            .toList();
    for (String folder : pips) {
      Files.createDirectories(Path.of(folder));
    }
    Map<String, String> set =
        Map.of(
            "NCCL_HOME",
            "/n",
            "CONDA_PREFIX",
            "/c",
            "VIRTUAL_ENV",
            root + "/venv",
            "PATH",
            root + "/local/bin");

    assertThat(GpuStack.NVIDIA.collectives(set, Path.of("/usr/lib/libcuda.so.1")).folders())
        .containsExactly("", "/n/lib", "/n/lib64", "/c/lib", pips.get(0), pips.get(1), pips.get(2));
  }

  @Test
  void hipAndRcclComeFromOneInstallationBeforeTheSystems() {
    Map<String, String> set = Map.of("ROCM_PATH", "/rocm-6.4");

    assertThat(GpuStack.AMD.runtime(set).folders())
        .containsExactly("/rocm-6.4/lib", "/opt/rocm/lib", "");
    assertThat(GpuStack.AMD.collectives(set, Path.of("/rocm-6.4/lib/libamdhip64.so")).folders())
        .containsExactly("/rocm-6.4/lib", "");
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 102400", "1000000, 300000, 700000"})
  void anApuHasItsShareOfTheHostsMemory(long vram, long used, long free, @TempDir Path root)
      throws IOException {
    write(root, "sys/bus/pci/devices/0000:01:00.0/mem_info_vram_total", vram + "\n");
    write(root, "sys/bus/pci/devices/0000:01:00.0/mem_info_vram_used", used + "\n");
    write(root, "proc/meminfo", "MemAvailable:     400 kB\n");

    assertThat(new DriverFiles(root).amdFreeBytes("0000:01:00.0", 1_000_000, 4)).contains(free);
  }

  // The limits are those of RCCL's validHsaScratchEnvSetting.
  @ParameterizedTest
  @CsvSource({
    "90402, 177, 60443483, , true", "90402, 176, 70000000, 0, true",
        "90402, 177, 60443484, , false",
    "90402, 100, 60200000, 1, false", "90500, 23, 70000000, , true", "90500, 24, 70000000, , false",
    "90010, 1, 50700000, , false"
  })
  void scratchReclaimIsNamedWhereRcclNeedsItOff(
      long target, long firmware, int hip, String value, boolean warned, @TempDir Path root)
      throws IOException {
    write(
        root,
        "sys/class/kfd/kfd/topology/nodes/2/properties",
        "simd_count 1216\ngfx_target_version %s\nlocation_id 1280\nfw_version %s\n"
            .formatted(target, firmware));
    Map<String, Long> gpu = new DriverFiles(root).amdProperties("0000:05:00.0");

    assertThat(ScratchReclaim.warning(Optional.ofNullable(value), hip, gpu).isPresent())
        .isEqualTo(warned);
  }

  @ParameterizedTest
  @CsvSource({
    "8388608, mlx5_0, 0, true",
    "unlimited, mlx5_0, 0, false",
    "68719476736, mlx5_0, 0, false",
    "8388608, , 0, false",
    "8388608, mlx5_0, 4000, false"
  })
  void aLowLimitOnLockedMemoryIsNamedWhereItBinds(
      String limit, String nic, String capabilities, boolean warned, @TempDir Path root)
      throws IOException {
    write(
        root,
        "proc/self/limits",
        "Max locked memory         %s     %s     bytes\n".formatted(limit, limit));
    write(root, "proc/self/status", "CapEff:\t" + capabilities + "\n");
    Files.createDirectories(root.resolve("sys/class/infiniband/" + (nic == null ? "" : nic)));

    assertThat(
            LockedMemory.warning(root, 1 << 20)
                .filter(one -> one.text().contains("only 8 MiB"))
                .isPresent())
        .isEqualTo(warned);
  }

  private static void write(Path root, String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
  }
}
