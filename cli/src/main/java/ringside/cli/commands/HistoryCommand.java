package ringside.cli.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.ExitCode;
import ringside.reports.render.page.HistoryPage;

/** What the history shows does not decide the exit code: each night's own run has done that. */
@Command(
    name = "history",
    description = "Writes one page of trends and steps over a folder of runs.")
final class HistoryCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "A folder of runs, such as runs/nightly.")
  private Path folder = Path.of("");

  @Override
  public Integer call() {
    HistoryPage history = new HistoryPage(folder);
    history.warnings().forEach(warning -> RunConsole.printWarning(warning));
    Path page = history.write();
    history.sentences().forEach(System.out::println);
    System.out.println("History: " + page);
    return ExitCode.OK;
  }
}
