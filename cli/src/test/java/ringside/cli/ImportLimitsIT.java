package ringside.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code import} with input past its limits, on a full disk, and after a kill. */
class ImportLimitsIT {
  private static final String HEADING =
      """
      # Collective test starting: broadcast_perf
      #  Rank 0 Group 0 Pid 1 on node-a device 0 [0x10] NVIDIA H100
      #  Rank 1 Group 0 Pid 2 on node-b device 0 [0x10] NVIDIA H100
      # out-of-place in-place
      # size count type redop root time algbw busbw #wrong time algbw busbw #wrong
      """;
  private static final String ROW =
      "1000000 250000 float none 0 100.00 10.00 10.00 0 100.00 10.00 10.00 0\n";

  @TempDir Path directory;

  private static byte[] compress(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /** Writes {@code start}, then {@code unit} for about {@code mebibytes} MiB, as gzip members. */
  private Path writeGzip(String start, String unit, int mebibytes) throws IOException {
    Path file = directory.resolve("large.log.gz");
    byte[] member = compress(unit.repeat((1 << 20) / unit.length()));
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(compress(start));
      for (int index = 0; index < mebibytes; index++) {
        out.write(member);
      }
    }
    return file;
  }

  static Stream<Arguments> listOversizedInputs() {
    String devices =
        "{\"config\":{\"ngpus\":1024,\"devices\":[" + "{\"hostname\":\"a\"},".repeat(99);
    return Stream.of(
        Arguments.of("", "x", 2048, "limit of 32 MiB"),
        Arguments.of("", "\n", 2048, "4000000 lines"),
        Arguments.of("", "x".repeat(1023) + "\n", 2048, "expands over 250 times"),
        Arguments.of("", "x\n", 4, "limit of 1,000,000 lines"),
        Arguments.of("{\"a\":\"", "x", 4, "maximum allowed (1000000)"),
        Arguments.of("{\"a\":", "[", 1, "maximum allowed (100)"),
        Arguments.of("{\"a\":[", "{},", 8, "maximum allowed (2000000)"),
        Arguments.of(devices + "{}]}}", "\n", 0, "limit of 1 to 65536"),
        Arguments.of(HEADING, ROW, 8, "limit of 100,000 points"),
        Arguments.of("", HEADING, 3, "limit of 10,000 tables"),
        Arguments.of(
            "---- Performance of broadcast on 65536 devices\n"
                + "1024 256x4 1.0 1.0 1.0\n".repeat(99),
            "\n",
            0,
            "limit of 5,000,000 points times ranks"));
  }

  @ParameterizedTest(name = "{3}")
  @MethodSource("listOversizedInputs")
  void inputPastLimitIsRejectedUnderSmallHeap(
      String start, String unit, int mebibytes, String limit) throws IOException {
    assertRejected(writeGzip(start, unit, mebibytes), limit);
  }

  @Test
  void uncompressedLogPastSizeLimitIsRejected() throws IOException {
    Path log = directory.resolve("large.log");
    try (RandomAccessFile sparse = new RandomAccessFile(log.toFile(), "rw")) {
      for (long mebibytes = 1; mebibytes <= 300; mebibytes++) {
        sparse.seek(mebibytes << 20);
        sparse.write('\n');
      }
    }

    assertRejected(log, "limit of 256 MiB");
  }

  private void assertRejected(Path log, String limit) {
    Path out = directory.resolve("run");

    Runner.Result result =
        new Runner(directory)
            .java(Runner.JAVA.toString(), "-Xmx512m")
            .command("import", log.toString(), "--out", out.toString());

    assertThat(result.expectExit(2).err()).contains(log.toString(), limit).hasLineCount(1);
    assertThat(out).doesNotExist();
  }

  @Test
  void retrySucceedsAfterFullDisk() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root") || System.getenv("CI") != null);
    Runner runner = new Runner(directory);
    String log = runner.write("job.log", HEADING + ROW.repeat(3)).toString();
    Path disk = Files.createDirectory(directory.resolve("disk"));
    String out = disk.resolve("run").toString();
    GpuDoubles.run("mount", "-t", "tmpfs", "-o", "size=12k", "tmpfs", disk.toString());
    try {
      assertThat(runner.command("import", log, "--out", out).expectExit(3).err())
          .contains("No space left on device", "run the command again")
          .doesNotContain("--resume");
      GpuDoubles.run("mount", "-o", "remount,size=20m", disk.toString());

      runner.command("import", log, "--out", out).expectExit(0);
      assertThat(Path.of(out, "report.html")).isNotEmptyFile();
    } finally {
      GpuDoubles.run("umount", disk.toString());
    }
  }

  @Test
  void retrySucceedsAfterKill() throws InterruptedException {
    Runner runner = new Runner(directory);
    String log = runner.write("job.log", HEADING + ROW.repeat(200)).toString();
    Path out = directory.resolve("run");
    Process first = runner.start("import", log, "--out", out.toString()).process();
    while (first.isAlive() && !Files.exists(out.resolve("samples/launch-00002.jsonl"))) {
      Thread.sleep(2);
    }
    for (ProcessHandle process :
        Stream.concat(first.descendants(), Stream.of(first.toHandle())).toList()) {
      process.destroyForcibly();
      process.onExit().join();
    }
    assertThat(out.resolve(".incomplete")).exists();

    runner.command("import", log, "--out", out.toString()).expectExit(0);

    assertThat(new Runner.Result(0, "", "", out).measurements()).hasSize(400);
    assertThat(runner.command("import", log, "--out", out.toString()).expectExit(2).err())
        .contains("already holds files");
  }
}
