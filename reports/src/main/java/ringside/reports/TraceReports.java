package ringside.reports;

import java.nio.file.Path;
import java.util.Map;
import ringside.plan.Plan;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.render.export.ReplayScript;
import ringside.reports.render.export.TraceCsv;
import ringside.reports.render.page.Report;
import ringside.reports.render.page.TraceReport;

/** Writes the tables, the script and the reports of a job's traces. */
public final class TraceReports {
  private TraceReports() {}

  /** {@code folder} must be new or empty. */
  public static void write(JobAnalysis analysis, Path folder) {
    Plan.Source replay = new Plan.Source("replay.groovy", ReplayScript.text(analysis));
    Report report = TraceReport.of(analysis, replay);
    Map<String, String> files = report.files();
    files.put("collectives.csv", TraceCsv.collectives(analysis.collectives()));
    files.put("ranks.csv", TraceCsv.ranks(analysis.ranks()));
    files.put(replay.path(), replay.text());
    ReportFolder.write(folder, files);
  }
}
