package ringside.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/**
 * The output directory of a command that is repeated, not resumed, after a failure. Until {@link
 * #commit}, it holds a locked marker file. {@link #close} deletes uncommitted output; after a kill,
 * the next command that claims the directory finds the marker unlocked and deletes the output.
 */
public final class OutputDirectory implements AutoCloseable {
  static final String MARKER = ".incomplete";

  /** Only these are deleted, so a file that the user adds to the directory is kept. */
  private static final Pattern OUTPUT_NAME =
      Pattern.compile(
          "samples|plots|(run|verdict|links|\\.summary)\\.json|report\\.(html|md)"
              + "|(results|fits|links|hosts|collectives|ranks)\\.csv"
              + "|junit\\.xml|metrics\\.prom|replay\\.groovy|\\..+\\.part");

  private final Path path;
  private final FileChannel marker;
  private boolean committed;

  private OutputDirectory(Path path, FileChannel marker) {
    this.path = path;
    this.marker = marker;
  }

  /** Claims {@code requested}, or else a new directory under {@link RunFolders#RUNS}, for a run. */
  public static OutputDirectory claimForRun(@Nullable Path requested, String name) {
    Path path = requested == null ? RunFolders.claim(null, name) : requested;
    return claim(path, requested == null, true);
  }

  /** Claims {@code path} for files that are not a run. */
  public static OutputDirectory claimForFiles(Path path) {
    return claim(path, false, false);
  }

  private static OutputDirectory claim(Path path, boolean isClaimed, boolean isRun) {
    try {
      OutputDirectory output =
          Files.isRegularFile(path.resolve(MARKER), NOFOLLOW_LINKS)
              ? takeOver(path)
              : createMarked(path, isClaimed);
      try {
        Path samples = path.resolve(RunFiles.SAMPLES);
        if (isRun) {
          Files.createDirectories(samples);
        } else {
          Files.deleteIfExists(samples);
        }
      } catch (IOException e) {
        output.close();
        throw e;
      }
      return output;
    } catch (IOException e) {
      throw RunWriter.cannotWrite(path, e);
    }
  }

  private static OutputDirectory createMarked(Path path, boolean isClaimed) throws IOException {
    if (!isClaimed) {
      RunFolders.claimExactly(path);
    }
    FileChannel marker;
    try {
      marker = FileChannel.open(path.resolve(MARKER), CREATE_NEW, WRITE);
    } catch (IOException e) {
      Files.delete(path.resolve(RunFiles.SAMPLES));
      throw e;
    }
    try {
      requireLock(path, marker);
    } catch (IOException _) {
      // The file system has no locks, so no other process can take the directory over either.
    }
    return new OutputDirectory(path, marker);
  }

  private static OutputDirectory takeOver(Path path) throws IOException {
    FileChannel marker = FileChannel.open(path.resolve(MARKER), WRITE);
    try {
      requireLock(path, marker);
      deleteOutput(path);
    } catch (IOException e) {
      marker.close();
      throw e;
    }
    return new OutputDirectory(path, marker);
  }

  private static void requireLock(Path path, FileChannel marker) throws IOException {
    try {
      // The previous owner may have committed between the opening of the marker and this lock.
      if (marker.tryLock() != null && Files.exists(path.resolve(MARKER))) {
        return;
      }
    } catch (OverlappingFileLockException _) {
      // Another thread of this process holds the lock.
    }
    marker.close();
    throw new BadInput(path + " is being written by another command. Give --out a new directory.");
  }

  /** Follows no symbolic link below {@code directory}. */
  private static void deleteOutput(Path directory) throws IOException {
    List<Path> outputs;
    try (Stream<Path> entries = Files.list(directory)) {
      outputs =
          entries
              .filter(entry -> OUTPUT_NAME.matcher(String.valueOf(entry.getFileName())).matches())
              .toList();
    }
    for (Path output : outputs) {
      try (Stream<Path> tree = Files.walk(output)) {
        for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (UncheckedIOException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }

  public Path getPath() {
    return path;
  }

  /** Marks the output as complete, after which no command overwrites it. */
  public void commit() {
    try {
      Files.delete(path.resolve(MARKER));
      committed = true;
    } catch (IOException e) {
      throw RunWriter.cannotWrite(path, e);
    }
  }

  @Override
  public void close() {
    try (marker) {
      if (!committed) {
        deleteOutput(path);
        Files.delete(path.resolve(MARKER));
      }
    } catch (IOException _) {
      // The marker remains, so the next attempt deletes the rest.
    }
  }
}
