package ringside.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The C doubles of the GPU libraries. {@code src/test/c/gpu.h} lists the variables that shape their
 * machine. By default it has four GPUs, and GPU 0 is the one in the last PCI slot.
 */
public final class GpuDoubles {
  /** Where {@code scripts/test} puts the vendors' headers and the real NCCL. */
  public static final Path SDK =
      Path.of(
          System.getenv().getOrDefault("XDG_DATA_HOME", System.getenv("HOME") + "/.local/share"),
          "ringside/gpu");

  private static final Path SOURCES = Runner.ROOT.resolve("cli/src/test/c");
  private static final Path BUILT = Runner.ROOT.resolve("cli/target/doubles");

  private GpuDoubles() {}

  /** An {@code LD_LIBRARY_PATH} for a machine with NVIDIA's GPUs. */
  public static String cuda() {
    return libraries("cuda", "nvml", "nccl");
  }

  /** An {@code LD_LIBRARY_PATH} for a machine with AMD's GPUs. */
  public static String hip() {
    return libraries("hip", "rccl");
  }

  static Runner onCuda(Path folder, int gpus) {
    return new Runner(folder).env("LD_LIBRARY_PATH", cuda()).env("DOUBLE_GPUS", "" + gpus);
  }

  static Runner onHip(Path folder, int gpus) {
    return onCuda(folder, gpus).env("LD_LIBRARY_PATH", hip());
  }

  /** An {@code LD_LIBRARY_PATH} with only these. */
  public static String libraries(String... names) {
    make("all");
    return Stream.of(names).map(name -> BUILT.resolve(name).toString()).collect(joining(":"));
  }

  /** Builds a target of the doubles' Makefile. */
  public static synchronized void make(String target) {
    assumeTrue(
        Files.exists(SDK.resolve("hip")) || System.getenv("CI") != null,
        "the GPU headers are missing; scripts/test installs them");
    run("make", "-s", "-j2", "-C", SOURCES.toString(), "SDK=" + SDK, "OUT=" + BUILT, target);
  }

  /** Runs a program that must succeed, and gives all that it printed. */
  public static String run(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
