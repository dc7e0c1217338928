package ringside.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;

/**
 * The steps that replace a run's raw samples, under its {@link RunLock}. Only run.json decides
 * which files are read, so the run is whole before, within and after each step.
 */
public final class Pruning {
  private static final String FILE = RunFiles.PRUNED_PREFIX + RunFiles.SAMPLES_ENDING;

  private Pruning() {}

  /** The files that hold every timing. A pruned run has some only if pruning was stopped. */
  public static List<Path> rawFiles(StoredRun run) {
    return new SampleFiles(run, RunFiles.POINTS_PREFIX).all();
  }

  /** Refuses a run whose samples/ is a symbolic link: other runs or users may own those files. */
  public static void requireOwnSamples(Path runDirectory) {
    RunFiles.requireNoSymbolicLink(runDirectory.resolve(RunFiles.SAMPLES));
  }

  /** Step 1: writes the condensed copy, and returns the run as it will read after step 2. */
  public static StoredRun prepare(StoredRun run, UnaryOperator<Measurement> condense)
      throws IOException {
    Path samples = run.folder().resolve(RunFiles.SAMPLES);
    Path file = samples.resolve(FILE + ".gz");
    Map<String, Integer> records = SampleFiles.countUnpruned(run);
    try (OutputStream out = new GZIPOutputStream(RunFiles.createFile(file))) {
      run.forEachMeasurement(raw -> {
        try {
          out.write((RunFiles.JSON.writeValueAsString(condense.apply(raw)) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        records.merge(FILE, 1, Integer::sum);
      });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    sync(file);
    sync(samples);
    return new StoredRun(run.folder(), run.info().with(RunWriter.now(), records));
  }

  /** Step 2: says so in run.json, and keeps the fields that a later version may have added. */
  public static void commit(StoredRun prepared) throws IOException {
    Path file = prepared.folder().resolve(RunFiles.INFO);
    ObjectNode info = RunFiles.JSON.readValue(file.toFile(), ObjectNode.class);
    info.put("format", RunInfo.PRUNED_FORMAT)
        .put("pruned", prepared.info().pruned())
        .putPOJO("records", prepared.info().records());
    Path draft = RunFiles.draftOf(file);
    String text = RunFiles.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(info) + "\n";
    try (OutputStream out = RunFiles.createFile(draft)) {
      out.write(text.getBytes(UTF_8));
    }
    sync(draft);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    sync(prepared.folder());
  }

  /** Step 3: deletes the raw samples. Returns how many bytes more they took than their copy. */
  public static long sweep(StoredRun pruned) throws IOException {
    long freed = 0;
    for (Path file : rawFiles(pruned)) {
      freed += Files.isSymbolicLink(file) ? 0 : Files.size(file);
      Files.delete(file);
    }
    for (Path file : SampleFiles.points(pruned).all()) {
      freed -= Files.size(file);
    }
    return freed;
  }

  // Or a power cut could keep the deletions and lose the copy.
  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }
}
