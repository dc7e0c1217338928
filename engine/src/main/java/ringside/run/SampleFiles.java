package ringside.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import ringside.fault.BadInput;
import ringside.fault.LimitExceeded;
import ringside.plan.LimitedInput;

/** The files of one kind in a run's {@code samples/}, plain or gzipped. */
record SampleFiles(StoredRun run, String prefix) {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  static SampleFiles points(StoredRun run) {
    return new SampleFiles(
        run, run.info().pruned() == null ? RunFiles.POINTS_PREFIX : RunFiles.PRUNED_PREFIX);
  }

  static SampleFiles links(StoredRun run) {
    return new SampleFiles(run, RunFiles.LINKS_PREFIX);
  }

  static SampleFiles slices(StoredRun run) {
    return new SampleFiles(run, RunFiles.SLICES_PREFIX);
  }

  /** In order, with a plain file before its gzipped copy. */
  List<Path> all() {
    Path samples = run.folder().resolve(RunFiles.SAMPLES);
    if (!Files.isDirectory(samples)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(samples)) {
      return files
          .filter(
              one -> name(one).startsWith(prefix) && name(one).endsWith(RunFiles.SAMPLES_ENDING))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw StoredRun.unreadable(samples, e);
    }
  }

  /** By their plain names. Of two forms the plain one counts, as gzip removes it only when done. */
  SortedMap<String, Path> byName() {
    SortedMap<String, Path> files = new TreeMap<>();
    all().forEach(file -> files.putIfAbsent(name(file), file));
    return files;
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\.gz$", "");
  }

  /** How many whole records each file of the run holds. */
  static Map<String, Integer> count(StoredRun run) {
    Map<String, Integer> records = countUnpruned(run);
    records.putAll(points(run).forEach(Measurement.class, (_, _) -> {}));
    return records;
  }

  /** Likewise for the files that pruning leaves. */
  static Map<String, Integer> countUnpruned(StoredRun run) {
    Map<String, Integer> records = new TreeMap<>(links(run).forEach(LinkRound.class, (_, _) -> {}));
    records.putAll(slices(run).forEach(Slice.class, (_, _) -> {}));
    return records;
  }

  /** Gives each record with its place, and returns their number by file. */
  <T> Map<String, Integer> forEach(Class<T> type, BiConsumer<T, String> action) {
    Map<String, Integer> found = new TreeMap<>();
    byName().forEach((name, file) -> found.put(name, read(file, type, action)));
    Map<String, Integer> written = run.info().records();
    if (written != null) {
      written.forEach((name, records) -> {
        if (name.startsWith(prefix) && found.getOrDefault(name, 0) < records) {
          throw lost(
              found.containsKey(name)
                  ? "samples/%s holds %s of its %s records"
                      .formatted(name, found.get(name), records)
                  : "samples/" + name + " is missing");
        }
      });
    } else if (run.info().status() == RunInfo.Status.COMPLETE
        && !prefix.equals(RunFiles.SLICES_PREFIX)) {
      requirePlanned(found);
    }
    return found;
  }

  // Older runs do not count their records, but a complete one has every launch and planned point.
  private void requirePlanned(Map<String, Integer> found) {
    boolean ofLinks = prefix.equals(RunFiles.LINKS_PREFIX);
    Map<String, Path> others = (ofLinks ? points(run) : links(run)).byName();
    String otherPrefix = ofLinks ? RunFiles.POINTS_PREFIX : RunFiles.LINKS_PREFIX;
    for (LaunchInfo launch : run.info().launches()) {
      if (found.getOrDefault(RunFiles.samplesName(prefix, launch.number()), 0) == 0
          && !others.containsKey(RunFiles.samplesName(otherPrefix, launch.number()))) {
        throw lost("samples/ holds nothing of launch " + launch.number());
      }
    }
    int planned = 0;
    for (RunInfo.PlannedExperiment experiment : run.info().plan()) {
      planned +=
          ofLinks
              ? experiment.links().size()
              : experiment.series().stream().mapToInt(series -> series.sizes().size()).sum();
    }
    if (found.values().stream().mapToInt(Integer::intValue).sum() < planned) {
      throw lost("samples/" + prefix + "*.jsonl lack some of what it planned");
    }
  }

  private BadInput lost(String what) {
    return new BadInput(
        "%s has lost samples: %s. Restore them from a copy, or move the run away. To save space, use prune."
            .formatted(run.folder(), what));
  }

  private static <T> int read(Path file, Class<T> type, BiConsumer<T, String> action) {
    try (LimitedInput stored = new LimitedInput(Files.newInputStream(file));
        LimitedInput input =
            file.toString().endsWith(".gz")
                ? new LimitedInput(stored.decompress(stored, file.toString()))
                : stored) {
      return readLines(file, input, type, action);
    } catch (EOFException _) {
      throw StoredRun.damaged(file.toString(), "it is cut off");
    } catch (ZipException e) {
      throw StoredRun.damaged(file.toString(), String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw StoredRun.unreadable(file, e);
    }
  }

  private static <T> int readLines(
      Path file, LimitedInput input, Class<T> type, BiConsumer<T, String> action)
      throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(input, UTF_8));
    String limitMessage = RunFiles.formatLimitMessage("a line of " + file);
    input.limitNextBytes(RunFiles.MAX_JSON_BYTES, limitMessage);
    ObjectReader reader =
        RunFiles.JSON
            .readerFor(type)
            .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
    int number = 0;
    int records = 0;
    BadInput cut = null;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      input.limitNextBytes(RunFiles.MAX_JSON_BYTES, limitMessage);
      number++;
      String json = line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
      if (json.isBlank()) {
        continue;
      }
      // A kill or a full disk can cut off the last line, and only that one.
      if (cut != null) {
        throw cut;
      }
      String where = file + ":" + number;
      try {
        action.accept(reader.readValue(json), where);
        records++;
      } catch (JsonProcessingException e) {
        if (e instanceof StreamConstraintsException
            || e.getCause() instanceof StreamConstraintsException) {
          throw new LimitExceeded(RunFiles.formatLimitMessage(where));
        }
        cut = StoredRun.damaged(where, e.getOriginalMessage());
        if (isJson(json)) {
          throw cut;
        }
      }
    }
    return records;
  }

  private static boolean isJson(String line) {
    try {
      RunFiles.JSON.readTree(line);
      return true;
    } catch (JsonProcessingException _) {
      return false;
    }
  }
}
