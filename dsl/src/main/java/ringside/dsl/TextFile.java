package ringside.dsl;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.CodingErrorAction.REPORT;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.UserText;

/**
 * A kind of file that people write.
 *
 * @param kind what errors call it
 * @param shorten how to get under {@code mostBytes}
 */
record TextFile(String kind, int mostBytes, String shorten) {
  /** A script means a file beside it, but a path from -P is typed in the working folder. */
  static Path find(String name, Path script, Function<Path, ?> content) {
    Path beside = script.resolveSibling(name);
    Path here = Path.of(name);
    if (!Files.exists(beside) && Files.exists(here)) {
      return here;
    }
    if (Files.isRegularFile(here) && !content.apply(beside).equals(content.apply(here))) {
      throw new BadInput(
          "both %s and %s exist, and they differ; give the full path"
              .formatted(beside, here.toAbsolutePath()));
    }
    return beside;
  }

  /** A missing file is left to the caller, who may know what was meant. */
  String read(Path path) throws NoSuchFileException {
    if (Files.isDirectory(path)) {
      throw new BadInput(path + " is a folder; name a " + kind + " in it");
    }
    try (InputStream input = Files.newInputStream(path)) {
      return decode(path, input.readNBytes(mostBytes + 1));
    } catch (NoSuchFileException missing) {
      throw missing;
    } catch (AccessDeniedException denied) {
      throw new BadInput("cannot read " + path + "; check its permissions");
    } catch (IOException e) {
      throw new BadInput("cannot read " + path + ": " + e.getMessage());
    }
  }

  void checkLength(Path path, int byteCount) {
    if (byteCount > mostBytes) {
      throw new BadInput(
          "%s is over %s, too long for a %s; %s"
              .formatted(path, Bytes.text(mostBytes), kind, shorten));
    }
  }

  private String decode(Path path, byte[] bytes) throws IOException {
    checkLength(path, bytes.length);
    try {
      return UserText.reader(new ByteArrayInputStream(bytes), REPORT).readAllAsString();
    } catch (CharacterCodingException notText) {
      String lossy = UserText.reader(new ByteArrayInputStream(bytes), REPLACE).readAllAsString();
      long line = lossy.substring(0, lossy.indexOf('\uFFFD') + 1).lines().count();
      throw new BadInput(
          path + ":" + line + ": this is not UTF-8 text; save the " + kind + " as UTF-8");
    }
  }
}
