package ringside.coordinator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.reports.render.export.MetricsText;
import ringside.run.RunFiles;

/** The file of {@code --metrics}, which a collector reads at any moment and as another user. */
public record MetricsFile(Path file) {
  /** Refuses now what would fail only after the run. */
  public MetricsFile {
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(file) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new BadInput(
          "cannot write the metrics to "
              + file
              + ". Name a file in a folder that you may write to.");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadInput(
          file + " is no plain file, and would be replaced. Name a file such as ringside.prom.");
    }
  }

  public void refused(String script, int exitCode) {
    replace(MetricsText.ofRefusal(script, exitCode));
  }

  void replace(RunFiles.Content text) {
    try {
      RunFiles.replace(file, text);
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    } catch (IOException e) {
      throw new CannotRun(
          "cannot write the metrics to "
              + file
              + " ("
              + e
              + "). The run's folder has them as metrics.prom.",
          e);
    }
  }
}
