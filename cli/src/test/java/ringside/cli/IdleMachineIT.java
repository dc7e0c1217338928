package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import ringside.run.Measurement;

/** Tests that make very many calls, or load a core themselves, so none may run beside them. */
@Isolated
class IdleMachineIT {
  @TempDir Path folder;

  @Test
  void aLongPointIsNoHang() {
    Runner.Result result =
        new Runner(folder)
            .experiment("sizes 8.B, 32.MiB\nprecision 0.0000001\nbudget 5.s\ntimeout 3.s");

    assertThat(result.expectExit(0).measurements()).hasSize(2);
  }

  @Test
  void otherWorkOnARanksCoreIsSeenAndReported() throws IOException {
    Process hog =
        new ProcessBuilder("taskset", "-c", "0", "sh", "-c", "while :; do :; done").start();
    try {
      Runner.Result run =
          new Runner(folder).experiment("ranks 1\naffinity single\nsizes 32.MiB\ntrials 100");

      assertThat(run.expectExit(0).measurements().getFirst().ranks().getFirst().cpuWaitShare())
          .isGreaterThan(0.25);
      assertThat(run.out()).contains("The machine was busy: at 1 of 1 point");
      assertThat(run.runFolder().resolve("report.html")).content().contains("upper bounds");
    } finally {
      hog.destroyForcibly();
    }
  }

  @Test
  void aFullDiskStopsTheRunWithOneMessageAndResumeFinishesIt() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root") || System.getenv("CI") != null);
    Runner runner = new Runner(folder);
    // A point's 20,000 samples take about 160 kB.
    String script =
        runner
            .write("full.groovy", "experiment('a') { sizes 8.B..64.B; trials 20000; launches 2 }")
            .toString();
    Path disk = Files.createDirectory(folder.resolve("disk"));
    String run = disk.resolve("run").toString();
    GpuDoubles.run("mount", "-t", "tmpfs", "-o", "size=400k", "tmpfs", disk.toString());
    try {
      Runner.Result full = runner.command(script, "--out", run, "--quiet").expectExit(3);

      assertThat(full.err().lines())
          .singleElement()
          .asString()
          .contains("at all_reduce of ", "No space left on device", "--resume");
      GpuDoubles.run("mount", "-o", "remount,size=20m", disk.toString());
      runner.command(script, "--resume", run).expectExit(0);
      assertThat(new Runner.Result(0, "", "", Path.of(run)).measurements())
          .extracting(Measurement::sizeBytes)
          .containsExactlyInAnyOrder(8L, 8L, 16L, 16L, 32L, 32L, 64L, 64L);
    } finally {
      GpuDoubles.run("umount", disk.toString());
    }
  }
}
