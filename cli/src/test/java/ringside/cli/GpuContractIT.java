package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static ringside.cli.GpuIT.ONCE;
import static ringside.cli.GpuIT.assertRightExcept;
import static ringside.cli.GpuIT.with;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.rank.measure.GpuAllocationProbe;
import ringside.rank.verify.KernelProbe;
import ringside.run.Measurement;

/** What holds for every way to a GPU: JCuda, CUDA called directly, and HIP. */
@ParameterizedClass
@CsvSource({"CUDA, JCUDA", "CUDA, DIRECT", "HIP, AUTO"})
class GpuContractIT {
  @Parameter(0)
  String device;

  @Parameter(1)
  String binding;

  @TempDir Path folder;

  private Runner on(int gpus) {
    return device.equals("CUDA") ? GpuDoubles.onCuda(folder, gpus) : GpuDoubles.onHip(folder, gpus);
  }

  private String once() {
    return ONCE + "cudaBinding '" + binding + "'\n";
  }

  // RCCL's double lacks the newer calls, so it takes the grouped sends and receives.
  @Test
  void everyOpIsRightAndAlignedOnSixRanksInPlaceAndInGraphs() {
    List<Measurement> points =
        on(6)
            .experiment(
                once()
                    + """
                    ops all_reduce, all_gather, reduce_scatter, all_to_all, broadcast, reduce, gather,
                        scatter, pt2pt, sendrecv, barrier
                    backend %s; inPlace false, true; graphs false, true; root 1
                    sizes 1000.B, 10000.B
                    """
                        .formatted(binding.equals("DIRECT") ? "nccl, mpi" : "nccl"))
            .expectExit(0)
            .measurements();

    assertRightExcept(
        points,
        with("backend=mpi", "graphs=true")
            .or(with("op=pt2pt", "in_place=true"))
            .or(with("backend=nccl", "op=all_to_all|sendrecv", "in_place=true")));
    assertThat(points)
        .allMatch(with("cuda_binding=" + (device.equals("CUDA") ? "(?i)" + binding : "")))
        .noneMatch(point -> point.notes().contains("checked on the host"))
        .filteredOn(with("op=all_gather"))
        .map(Measurement::sizeBytes)
        .containsOnly(960L, 9984L);
  }

  @Test
  void everyClockWaitsForTheWorkAndDividesItByTheBatch() {
    // Each large op takes the double 2 ms, and only once its stream is polled.
    List<Measurement> points =
        on(1)
            .env("DOUBLE_FAULT", "slow")
            .experiment(
                once()
                    + """
                    ops all_reduce, host_to_device, device_to_host, device_to_device
                    timing pipelined, isolated; graphs false, true; sizes 64.KiB; batch 3; trials 3
                    """)
            .expectExit(0)
            .measurements();

    assertThat(points)
        .hasSize(16)
        .allMatch(point -> point.batch() == (with("timing=pipelined").test(point) ? 3 : 1));
    assertRightExcept(points, _ -> false);
    assertThat(points).allMatch(point -> Arrays.stream(point.nanos()).allMatch(ns -> ns >= 2e6));
  }

  @Test
  void theTimedLoopAllocatesNothing() {
    assertThat(probe(GpuAllocationProbe.class))
        .hasSize(14)
        .allMatch(line -> line.endsWith(" allocated 0"));
  }

  @Test
  void theKernelAndTheHostFindTheFirstPlantedNumber() {
    assertThat(probe(KernelProbe.class))
        .hasSize(KernelProbe.TRIES)
        .allMatch(line -> line.matches("(\\S+) \\1 \\1"))
        .anyMatch(line -> line.startsWith("-1"))
        .anyMatch(line -> line.matches("\\d{7} .*"));
  }

  private List<String> probe(Class<?> main) {
    return GpuDoubles.run(
            "env",
            "LD_LIBRARY_PATH=" + GpuDoubles.cuda() + ":" + GpuDoubles.hip(),
            Runner.JAVA.toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-Xbatch",
            "-Xss16m",
            "-cp",
            Runner.JAR + ":" + Runner.ROOT.resolve("cli/target/test-classes"),
            main.getName(),
            device,
            binding)
        .lines()
        .toList();
  }
}
