package ringside.rank.device.cuda;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import jcuda.JCudaVersion;
import jcuda.driver.JCudaDriver;
import ringside.fault.CannotRun;

/**
 * Loads JCuda's native half from a private copy. Left alone, JCuda unpacks it to one fixed name,
 * and ranks that start together crash on each other's half-written file.
 */
public final class JCudaNatives {
  private static final String FOLDER_PROPERTY = "java.io.tmpdir";

  private JCudaNatives() {}

  /** JCuda is built for x86-64 alone. */
  public static boolean exist() {
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    return JCudaNatives.class.getResource(
            "/lib/libJCudaDriver-%s-linux-%s.so".formatted(JCudaVersion.get(), processor))
        != null;
  }

  static void load() {
    String usual = System.getProperty(FOLDER_PROPERTY);
    // Containers mount /dev/shm, where a rank's TMPDIR lies, so that nothing in it may run.
    Path folder =
        Stream.of(System.getenv("TMPDIR"), usual, System.getProperty("user.home"))
            .filter(Objects::nonNull)
            .flatMap(parent -> folderForCode(parent).stream())
            .findFirst()
            .orElseThrow(() ->
                new CannotRun(
                    "there is no folder to unpack JCuda's native library to. Make "
                        + usual
                        + " or your home writable, and not mounted noexec; or use cudaBinding direct."));
    System.setProperty(FOLDER_PROPERTY, folder.toString());
    try {
      JCudaDriver.setExceptionsEnabled(false);
    } catch (LinkageError e) {
      throw new CannotRun(
          "JCuda's native library does not load (%s). Install libstdc++ and make room in %s, or use cudaBinding direct."
              .formatted(
                  String.valueOf(e.getMessage())
                      .lines()
                      .filter(line -> line.contains(folder.toString()))
                      .findFirst()
                      .orElse(e.toString()),
                  folder.getParent()),
          e);
    } finally {
      System.setProperty(FOLDER_PROPERTY, usual);
      remove(folder);
    }
  }

  private static Optional<Path> folderForCode(String parent) {
    try {
      Path folder = Files.createTempDirectory(Path.of(parent), "ringside-jcuda");
      Path trial = Files.createFile(folder.resolve("trial"));
      if (trial.toFile().setExecutable(true) && Files.isExecutable(trial)) {
        return Optional.of(folder);
      }
      remove(folder);
    } catch (IOException _) {
      // Not writable.
    }
    return Optional.empty();
  }

  private static void remove(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
      Files.delete(folder);
    } catch (IOException _) {
      // NFS keeps a hidden name for a file that is still mapped.
    }
  }
}
