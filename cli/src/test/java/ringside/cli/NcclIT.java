package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static ringside.cli.GpuIT.ONCE;
import static ringside.cli.GpuIT.assertRightExcept;
import static ringside.cli.GpuIT.with;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Measurement;

/** What today's NCCL offers, and what becomes of it on an older one. */
class NcclIT {
  @TempDir Path folder;

  // The double ends a rank that times plain calls on a communicator which a graph has used.
  @Test
  void registeredBuffersAndGraphsEachHaveACommunicatorOfTheirOwn() {
    Runner.Result run =
        GpuDoubles.onCuda(folder, 2)
            .env("NCCL_DEBUG", "INFO")
            .experiment(
                ONCE
                    + "graphs true, false; registration none, local, symmetric; batch 30; sizes 1.KiB")
            .expectExit(0);

    assertRightExcept(run.measurements(), _ -> false);
    assertThat(run.measurements())
        .hasSize(6)
        .allMatch(point ->
            point.notes().contains("symmetric kernel AllReduce_AGxLL_R")
                == with("registration=symmetric").test(point));
    assertThat(run.err().lines().filter(line -> line.endsWith("rings, registered"))).hasSize(2 * 2);
  }

  @Test
  void aRegistrationThatDidNotHappenIsNotTimed() {
    List<Measurement> points =
        GpuDoubles.onCuda(folder, 2)
            .env("DOUBLE_FAULT", "unregistered")
            .experiment(ONCE + "registration symmetric, local, none; sizes 1.KiB")
            .expectExit(0)
            .measurements();

    assertRightExcept(points, with("registration=local|symmetric"));
    assertThat(points.getFirst().notes().getFirst()).contains("left the buffers unregistered");
  }

  @Test
  void anOlderNcclNamesTheVersionThatAWordNeeds() {
    List<Measurement> points =
        GpuDoubles.onCuda(folder, 3)
            .env("LD_LIBRARY_PATH", GpuDoubles.libraries("cuda", "nvml", "old-nccl"))
            .experiment(ONCE + "ops all_to_all; registration local, symmetric, none; sizes 1.KiB")
            .expectExit(0)
            .measurements();

    assertRightExcept(points, with("registration=local|symmetric"));
    assertThat(points.get(0).notes())
        .containsExactly("registration local needs version 2.19 or later, and this is NCCL 2.18.6");
    assertThat(points.get(1).notes().getFirst()).contains("needs version 2.27");
  }

  // A check on the host would move three times each size, so about 100 MiB here.
  @Test
  void aDefaultSeriesIsFilledAndCheckedWithoutTheBus() {
    List<Measurement> points =
        GpuDoubles.onCuda(folder, 3)
            .env("DOUBLE_MEMORY", Long.toString(100 << 20))
            .env("DOUBLE_BUS", Long.toString(2 << 20))
            .experiment(ONCE + "reductions avg")
            .expectExit(0)
            .measurements();

    assertRightExcept(points, _ -> false);
    assertThat(points.getLast().sizeBytes()).isEqualTo(16 << 20);
  }

  // As on Arm, where JCuda's natives do not load.
  @Test
  void withoutJcudasNativesCudaIsCalledDirectly() throws IOException {
    Path jar = Files.copy(Runner.JAR, folder.resolve("arm.jar"));
    try (FileSystem entries = FileSystems.newFileSystem(jar)) {
      Files.delete(entries.getPath("lib/libJCudaDriver-12.6.0-linux-x86_64.so"));
    }
    Path script =
        Files.writeString(
            folder.resolve("arm.groovy"), "experiment('arm') {" + ONCE + "sizes 8.B }");
    Path run = folder.resolve("run");

    GpuDoubles.run(
        "env",
        "LD_LIBRARY_PATH=" + GpuDoubles.cuda(),
        "DOUBLE_GPUS=1",
        "XDG_CACHE_HOME=" + folder,
        Runner.JAVA.toString(),
        "-jar",
        jar.toString(),
        script.toString(),
        "--out",
        run.toString());

    assertThat(Files.readString(run.resolve("results.csv"))).contains(",ok,", ",direct,");
  }
}
