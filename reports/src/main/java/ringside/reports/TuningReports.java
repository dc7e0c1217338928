package ringside.reports;

import java.nio.file.Path;
import java.util.Map;
import ringside.reports.analysis.tuning.Tuning;
import ringside.reports.render.export.TuningFiles;
import ringside.reports.render.page.TuningReport;

/** Writes what a tuning ends in. */
public final class TuningReports {
  private TuningReports() {}

  /** {@code tuning.env} comes last, so it never names a file that is not there. */
  public static void write(Tuning tuning, Path folder) {
    Map<String, String> files = TuningReport.of(tuning).files();
    files.put("tuning.csv", TuningFiles.csv(tuning));
    files.put(tuning.deployment().file().path(), tuning.deployment().file().text());
    files.put(TuningFiles.ENV, TuningFiles.env(tuning));
    Reports.saveAll(folder, files);
  }

  public static void write(Path file, String text) {
    Reports.save(file, out -> out.write(text));
  }
}
