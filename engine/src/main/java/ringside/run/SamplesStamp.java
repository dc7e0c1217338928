package ringside.run;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Tells whether a run's samples are still those from which something was derived. */
public record SamplesStamp(long bytes, long changedMillis, long checksum) {
  public static SamplesStamp of(StoredRun run) {
    try {
      List<Path> files = files(run);
      return new SamplesStamp(bytes(files), changedMillis(files), checksum(files));
    } catch (IOException e) {
      throw StoredRun.unreadable(run.folder().resolve(RunFiles.SAMPLES), e);
    }
  }

  /** Reads the samples only if their dates have changed, as those of a copy have. */
  public boolean holdsFor(StoredRun run) {
    try {
      List<Path> files = files(run);
      // What was derived from no samples says nothing of a run that lost them.
      return bytes > 0
          && bytes == bytes(files)
          && (changedMillis == changedMillis(files) || checksum == checksum(files));
    } catch (IOException _) {
      return false;
    }
  }

  private static List<Path> files(StoredRun run) {
    return Stream.of(SampleFiles.points(run), SampleFiles.links(run))
        .flatMap(kind -> kind.byName().values().stream())
        .toList();
  }

  private static long bytes(List<Path> files) throws IOException {
    long bytes = 0;
    for (Path file : files) {
      bytes += Files.size(file);
    }
    return bytes;
  }

  private static long changedMillis(List<Path> files) throws IOException {
    long latest = 0;
    for (Path file : files) {
      latest = Math.max(latest, Files.getLastModifiedTime(file).toMillis());
    }
    return latest;
  }

  private static long checksum(List<Path> files) throws IOException {
    CRC32C checksum = new CRC32C();
    for (Path file : files) {
      try (InputStream in = Files.newInputStream(file)) {
        in.transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
      }
    }
    return checksum.getValue();
  }
}
