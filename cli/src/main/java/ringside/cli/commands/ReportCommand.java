package ringside.cli.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import ringside.fault.ExitCode;
import ringside.reports.Reports;
import ringside.run.StoredRun;

/** Makes a stored run's reports again. How the run itself went does not decide the exit code. */
@Command(name = "report", description = "Makes a run's tables and reports again from its samples.")
final class ReportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "RUN", description = "The run's folder, which holds run.json.")
  private Path folder = Path.of("");

  @Override
  public Integer call() {
    Reports.write(StoredRun.open(folder)).forEach(System.out::println);
    System.out.println("Report: " + folder.resolve("report.html"));
    return ExitCode.OK;
  }
}
