package ringside.cli.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.ExitCode;
import ringside.plan.Bytes;
import ringside.reports.Pruner;
import ringside.reports.text.Figures;
import ringside.run.StoredRuns;
import ringside.run.StoredRuns.Dated;

@Command(
    name = "prune",
    description = "Drops the raw samples of old runs, and keeps all their figures.")
final class PruneCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "A folder of runs, such as runs/nightly.")
  private Path folder = Path.of("");

  @Option(
      names = "--keep",
      required = true,
      paramLabel = "N",
      description = "How many of the latest runs keep their raw samples.")
  private int keep;

  @Override
  public Integer call() {
    if (keep < 0) {
      throw new BadInput("--keep takes a number of runs, 0 or more, not " + keep);
    }
    List<Dated> runs = runs();
    LongSummaryStatistics freed = new LongSummaryStatistics();
    int exitCode = ExitCode.OK;
    for (Dated run : runs.subList(0, Math.max(0, runs.size() - keep))) {
      try {
        if (run.started().equals(Instant.MIN)) {
          throw new BadInput(
              run.folder() + " has no start time in its run.json. Restore it from a copy.");
        }
        Pruner.prune(run.folder()).ifPresent(freed);
      } catch (BadInput skipped) {
        RunConsole.printWarning("Not pruned: " + skipped.getMessage());
      } catch (CannotRun failed) {
        exitCode = Commands.explain(failed);
      }
    }
    System.out.printf(
        "Pruned %s of %s, and freed %s.%n",
        freed.getCount(),
        Figures.count(runs.size(), "run"),
        Bytes.text(Math.max(0, freed.getSum())));
    return exitCode;
  }

  // A link may lead to a run that is kept elsewhere, so none is followed.
  private List<Dated> runs() {
    String fix = " Name the folder that holds the runs themselves, such as runs/nightly.";
    if (!Files.isDirectory(folder)) {
      throw new BadInput("no folder at " + folder + "." + fix);
    }
    if (StoredRuns.isRun(folder)) {
      throw new BadInput(folder + " is one run." + fix);
    }
    List<Dated> runs =
        StoredRuns.under(
                folder,
                1,
                (_, e) -> {
                  throw new BadInput(
                      "cannot read " + folder + " (" + e + "). Check its permissions.");
                })
            .stream()
            .filter(run -> StoredRuns.isRun(run.folder()) && !Files.isSymbolicLink(run.folder()))
            .toList();
    if (runs.isEmpty()) {
      throw new BadInput(folder + " holds no run." + fix);
    }
    return runs;
  }
}
