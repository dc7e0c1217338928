package ringside.dsl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import ringside.fault.BadInput;
import ringside.plan.Names;

/**
 * A script or a file that it includes.
 *
 * @param path as the user wrote it
 */
record ScriptFile(Path path, String text) {
  private static final TextFile SCRIPTS = new TextFile("script", 256 * 1024, "use loops");
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  static ScriptFile of(Path path, String text) {
    SCRIPTS.checkLength(path, text.length());
    return new ScriptFile(path, text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
  }

  static ScriptFile read(Path path) {
    try {
      return of(path, SCRIPTS.read(path));
    } catch (NoSuchFileException missing) {
      throw new BadInput(
          "no script at " + path,
          Names.nearest(String.valueOf(path.getFileName()), scriptsBeside(path))
              .map(name -> path.resolveSibling(name).toString())
              .orElse(null));
    }
  }

  /** The file's name without its ending. */
  String name() {
    return String.valueOf(path.getFileName()).replaceFirst("(?<=[^.])\\.[^.]*$", "");
  }

  /** The text with one kind of line end, so that the compiler and errors count lines alike. */
  String code() {
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** The same for every way to reach the file. */
  Path identity() {
    try {
      return path.toRealPath();
    } catch (IOException notOnDisk) {
      return path.toAbsolutePath().normalize();
    }
  }

  private static List<String> scriptsBeside(Path path) {
    try (Stream<Path> files = Files.list(path.toAbsolutePath().resolveSibling(""))) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.endsWith(".groovy"))
          .sorted()
          .toList();
    } catch (IOException noFolder) {
      return List.of();
    }
  }
}
