package ringside.cli.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.fault.ExitCode;
import ringside.reports.analysis.compare.Rebaseline;
import ringside.run.RunLock;
import ringside.run.StoredRun;

@Command(name = "rebaseline", description = "Takes a run's times as the new normal of its folder.")
final class RebaselineCommand implements Callable<Integer> {
  @Parameters(paramLabel = "RUN", description = "The first run at the new level.")
  private Path folder = Path.of("");

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why; the history shows it.")
  private String reason = "";

  @Override
  public Integer call() {
    StoredRun run = StoredRun.open(folder);
    try (var _ = RunLock.onStoredRun(folder)) {
      Rebaseline.write(run, reason);
    }
    System.out.println(
        "Later runs are held against this one and those after it. To undo this, delete "
            + Rebaseline.file(run));
    return ExitCode.OK;
  }
}
