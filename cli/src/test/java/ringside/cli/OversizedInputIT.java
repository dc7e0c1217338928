package ringside.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gzip files of a few MB that expand to 2 GB: exit 2 under -Xmx512m, with file and limit. */
@Timeout(120)
class OversizedInputIT {
  private static final long EXPANDED_BYTES = 2_000_000_000L;
  private static final int CHUNK_BYTES = 1 << 20;

  @TempDir Path directory;

  private static byte[] compress(byte[] content) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream output = new GZIPOutputStream(compressed)) {
      output.write(content);
    }
    return compressed.toByteArray();
  }

  /** Concatenated gzip members decompress as one stream, so only one chunk is compressed. */
  private Path writeRepeated(String name, byte[] prefix, String unit) throws IOException {
    byte[] chunk = compress(unit.repeat(CHUNK_BYTES / unit.length()).getBytes(UTF_8));
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream output = Files.newOutputStream(file)) {
      output.write(compress(prefix));
      for (long written = 0; written < EXPANDED_BYTES; written += CHUNK_BYTES) {
        output.write(chunk);
      }
    }
    return file;
  }

  private static byte[] createTarHeader(byte type, long size) {
    TarArchiveEntry entry = new TarArchiveEntry("entry", type);
    entry.setSize(size);
    byte[] header = new byte[TarConstants.DEFAULT_RCDSIZE];
    entry.writeEntryHeader(header);
    return header;
  }

  private String runToRefusal(String... arguments) {
    return new Runner(directory)
        .java(Runner.JAVA.toString(), "-Xmx512m")
        .command(arguments)
        .expectExit(2)
        .err();
  }

  @ParameterizedTest
  @ValueSource(bytes = {TarConstants.LF_GNUTYPE_LONGNAME, TarConstants.LF_PAX_EXTENDED_HEADER_LC})
  void aHugeTarHeaderIsRefused(byte type) throws IOException {
    ByteArrayOutputStream prefix = new ByteArrayOutputStream();
    prefix.write(createTarHeader(type, EXPANDED_BYTES));
    prefix.write((EXPANDED_BYTES + " path=").getBytes(UTF_8));
    writeRepeated("big.tar.gz", prefix.toByteArray(), "a");

    assertThat(runToRefusal("trace", "big.tar.gz", "--out", "out"))
        .contains("big.tar.gz", "262,144 bytes of headers");
  }

  @ParameterizedTest
  @CsvSource({"48, '10,000 files that are not traces'", "53, '100,000 entries'"})
  void millionsOfEmptyTarEntriesAreRefused(byte type, String limit) throws IOException {
    writeRepeated("big.tar.gz", new byte[0], new String(createTarHeader(type, 0), UTF_8));

    assertThat(runToRefusal("trace", "big.tar.gz", "--out", "out")).contains("big.tar.gz", limit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"distributedInfo":{"pg_config":[{"ranks":[ | 0, | 2,000,000 JSON tokens
          {"traceEvents":[ | {"cat":"user_annotation","name":"ProfilerStep#1","ts":1,"dur":1}, | 100,000 ProfilerStep
          {"traceEvents":[{"cat":"cpu_op","name":"nccl:all_reduce","args":{"Input Dims":[ | [1], | 200,000 JSON tokens
          {"traceEvents":[{"cat":"cpu_op","name":"aten::add","args":{"Input Dims":[ | [1], | expands over 250 times
          {"traceEvents":[{"name":" | a | maximum allowed (16777216
          """)
  void aTracePastALimitIsRefusedAlsoInADirectory(String prefix, String unit, String limit)
      throws IOException {
    writeRepeated("traces/big.json.gz", prefix.getBytes(UTF_8), unit);

    assertThat(runToRefusal("trace", "traces", "--out", "out"))
        .startsWith("traces/big.json.gz")
        .contains(limit);
  }

  @Test
  void aStoredRunPastALimitIsRefused() throws IOException {
    Path log =
        Runner.ROOT.resolve("reports/src/test/resources/ringside/reports/logs/osu-allgather.log");
    new Runner(directory)
        .command("import", log.toString(), "--ranks", "4", "--out", "run")
        .expectExit(0);

    writeRepeated("run/samples/launch-00009.jsonl.gz", "{\"nanos\":[".getBytes(UTF_8), "1,");
    assertThat(runToRefusal("report", "run")).contains("launch-00009.jsonl.gz", "the limit");

    Files.writeString(directory.resolve("run/run.json"), "{\"plan\":[" + "{},".repeat(10_000_000));
    assertThat(runToRefusal("report", "run")).contains("run.json", "the limit");
  }
}
