package ringside.reports;

import java.nio.file.Path;
import java.util.Map;
import ringside.run.OutputDirectory;

/** A folder of reports that is no run, as {@code trace} and {@code overlay} write. */
public final class ReportFolder {
  private ReportFolder() {}

  /** {@code folder} must be new or empty. {@code files} holds the text of each by its path. */
  public static void write(Path folder, Map<String, String> files) {
    try (OutputDirectory output = OutputDirectory.claimForFiles(folder)) {
      files.forEach((name, text) -> Reports.save(folder.resolve(name), out -> out.write(text)));
      output.commit();
    }
  }
}
