package ringside.run;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/** Claims a folder for a new run. Making a folder is atomic, so two runs never share one. */
public final class RunFolders {
  private static final DateTimeFormatter UTC_TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH-mm-ss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Where runs go unless the user names a folder. */
  public static final Path RUNS = Path.of("runs");

  private RunFolders() {}

  /** The folder that the user asked for, or else a new one under {@link #RUNS}. */
  public static Path claim(@Nullable Path asked, String name) {
    return asked == null ? claimUnder(RUNS, name, Instant.now()) : claimExactly(asked);
  }

  /** {@code <runs>/<script name>/<UTC time>}, with a number after it if that is taken. */
  public static Path claimUnder(Path runs, String scriptName, Instant now) {
    Path parent = home(runs, scriptName);
    for (int attempt = 1; ; attempt++) {
      Path folder = parent.resolve(UTC_TIME.format(now) + (attempt == 1 ? "" : "-" + attempt));
      if (claim(folder)) {
        return folder;
      }
    }
  }

  /** The folder of a script's runs. */
  public static Path home(Path runs, String scriptName) {
    return runs.resolve(scriptName.replaceAll("^\\.*$|/", "_"));
  }

  /** Exactly {@code folder}, which must be new or empty. */
  public static Path claimExactly(Path folder) {
    if (!claim(folder)) {
      throw new BadInput(
          folder
              + " already holds files, and a run is never overwritten. Give --out a new folder.");
    }
    return folder;
  }

  /** Likewise for files that are no run. */
  public static void claimForFiles(Path folder) {
    try {
      Files.delete(claimExactly(folder).resolve(RunFiles.SAMPLES));
    } catch (IOException e) {
      throw RunWriter.cannotWrite(folder, e);
    }
  }

  private static boolean claim(Path folder) {
    if (Files.isRegularFile(folder)) {
      return false;
    }
    try {
      Files.createDirectories(folder);
      try (Stream<Path> files = Files.list(folder)) {
        return files.findAny().isEmpty() && makeSamplesFolder(folder);
      }
    } catch (IOException e) {
      throw RunWriter.cannotWrite(folder, e);
    }
  }

  private static boolean makeSamplesFolder(Path folder) throws IOException {
    try {
      Files.createDirectory(folder.resolve(RunFiles.SAMPLES));
      return true;
    } catch (FileAlreadyExistsException anotherRunWon) {
      return false;
    }
  }
}
