package ringside.run;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds the runs in a folder without opening them, as it may hold years of long ones. */
public final class StoredRuns {
  /** {@code started} is {@link Instant#MIN} where run.json does not tell. */
  public record Dated(Path folder, Instant started) implements Comparable<Dated> {
    public static Dated of(Path folder) {
      try {
        return new Dated(folder, Instant.parse(field(folder.resolve(RunFiles.INFO), "started")));
      } catch (IOException | DateTimeParseException _) {
        return new Dated(folder, Instant.MIN);
      }
    }

    @Override
    public int compareTo(Dated other) {
      int byTime = started.compareTo(other.started);
      return byTime != 0 ? byTime : folder.compareTo(other.folder);
    }
  }

  private StoredRuns() {}

  /** Those within {@code depth} levels, the oldest first. */
  public static List<Dated> under(
      Path folder, int depth, BiConsumer<Path, IOException> unreadable) {
    return find(folder, depth, unreadable).stream().map(Dated::of).sorted().toList();
  }

  // A link such as "latest" is another name for a run, not another run.
  private static Collection<Path> find(
      Path folder, int depth, BiConsumer<Path, IOException> unreadable) {
    Map<Path, Path> byRealPath = new LinkedHashMap<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry :
          entries
              .filter(Files::isDirectory)
              .sorted(Comparator.comparing(Files::isSymbolicLink))
              .toList()) {
        if (isClaimed(entry)) {
          byRealPath.putIfAbsent(entry.toRealPath(), entry);
        } else if (depth > 1) {
          for (Path run : find(entry, depth - 1, unreadable)) {
            byRealPath.putIfAbsent(run.toRealPath(), run);
          }
        }
      }
    } catch (IOException e) {
      unreadable.accept(folder, e);
    }
    return byRealPath.values();
  }

  public static boolean isRun(Path folder) {
    return Files.isRegularFile(folder.resolve(RunFiles.INFO));
  }

  /** Whether it is a run, or what is left of one, or is about to become one. */
  public static boolean isClaimed(Path folder) {
    return isRun(folder) || Files.isDirectory(folder.resolve(RunFiles.SAMPLES));
  }

  /** Reads a run's JSON file only as far as one top-level field. */
  public static String field(Path file, String name) throws IOException {
    try (JsonParser json = RunFiles.JSON.createParser(file.toFile())) {
      json.nextToken();
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        json.nextToken();
        if (json.currentName().equals(name)) {
          return json.getText();
        }
        json.skipChildren();
      }
      throw new IOException("'" + name + "' is missing");
    }
  }
}
