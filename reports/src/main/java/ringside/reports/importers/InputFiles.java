package ringside.reports.importers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import ringside.fault.BadInput;

/** The files that a path on the command line stands for. */
public final class InputFiles {
  private static final int MOST_FILES = 100_000;

  private InputFiles() {}

  /** The file itself, or all but the hidden ones in a folder. {@code noun} says what they are. */
  public static List<Path> in(Path path, String noun) {
    if (!Files.exists(path)) {
      throw new BadInput("no " + noun + " at " + path + ". Check the path.");
    }
    if (!Files.isDirectory(path)) {
      return List.of(path.normalize());
    }
    try (Stream<Path> tree = Files.walk(path.resolve("."))) {
      List<Path> files =
          tree.map(Path::normalize)
              .filter(file ->
                  Files.isRegularFile(file)
                      && !("/" + path.normalize().relativize(file)).contains("/."))
              .limit(MOST_FILES + 1L)
              .sorted()
              .toList();
      if (files.isEmpty() || files.size() > MOST_FILES) {
        throw new BadInput(
            path
                + (files.isEmpty() ? " holds no file" : " holds over " + MOST_FILES + " files")
                + ". Name the folder of the "
                + noun
                + "s.");
      }
      return files;
    } catch (IOException | UncheckedIOException e) {
      throw new BadInput("cannot read " + path + " (" + e.getMessage() + "). Check its rights.");
    }
  }
}
