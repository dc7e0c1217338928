package ringside.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import ringside.fault.BadInput;

/** The names and the encoding of a run folder's files. */
public final class RunFiles {
  static final String INFO = "run.json";
  static final String SAMPLES = "samples";
  static final String POINTS_PREFIX = "launch-";
  static final String LINKS_PREFIX = "links-";
  static final String SLICES_PREFIX = "burn-in-";
  static final String PRUNED_PREFIX = "pruned";
  static final String SAMPLES_ENDING = ".jsonl";

  /** Of one JSON file or line. The limits follow the heap, so that -Xmx opens any valid run. */
  static final long MAX_JSON_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private static final long MAX_JSON_TOKENS = Runtime.getRuntime().maxMemory() / 64;

  static final ObjectMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxDocumentLength(MAX_JSON_BYTES)
                          .maxTokenCount(MAX_JSON_TOKENS)
                          .build())
                  .build())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .build();

  private RunFiles() {}

  static String formatLimitMessage(String location) {
    return "%s is past the limit for one JSON document in this heap: %s MiB or %s tokens, nested %s deep. Restore the run from a copy; if it is valid, raise -Xmx."
        .formatted(
            location,
            MAX_JSON_BYTES >> 20,
            MAX_JSON_TOKENS,
            StreamReadConstraints.DEFAULT_MAX_DEPTH);
  }

  static String samplesName(String prefix, int launch) {
    return String.format(Locale.ROOT, "%s%05d%s", prefix, launch, SAMPLES_ENDING);
  }

  static Path draftOf(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".part");
  }

  /** Unlinks an existing file first, so that nothing is written through a symbolic or hard link. */
  static OutputStream createFile(Path file) throws IOException {
    Files.deleteIfExists(file);
    return Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
  }

  /** Refuses a subdirectory of a run in which files are about to be replaced or deleted. */
  public static void requireNoSymbolicLink(Path directory) {
    if (Files.isSymbolicLink(directory)) {
      throw new BadInput(
          directory
              + " is a symbolic link, and files behind a link are never replaced or deleted. Replace the link with a directory.");
    }
  }

  /** Readies the JSON library, which takes half a second, so another thread can do it early. */
  public static void prepare() {
    JSON.writerFor(RunInfo.class);
    JSON.writerFor(Measurement.class);
  }

  /** Writes a file so that a reader, or a kill, finds either the old content or all of the new. */
  public static void replace(Path file, String text) throws IOException {
    replace(file, out -> out.write(text));
  }

  /** Text that is too long to hold at once. */
  public interface Content {
    void writeTo(Writer out) throws IOException;
  }

  /** As {@link #replace(Path, String)}. */
  public static void replace(Path file, Content content) throws IOException {
    Path draft = draftOf(file);
    try {
      try (Writer out =
          new BufferedWriter(new OutputStreamWriter(createFile(draft), UTF_8.newEncoder()))) {
        content.writeTo(out);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
