package ringside.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.ExitCode;
import ringside.plan.Op;
import ringside.plan.Words;
import ringside.reports.Reports;
import ringside.reports.importers.ImportedLog;
import ringside.run.OutputDirectory;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

@Command(
    name = "import",
    description = "Makes a run of logs from nccl-tests, rccl-tests, OSU, IMB or DeepSpeed.")
final class ImportCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "LOG",
      arity = "1..*",
      description = "The tool's output, as text, JSON or CSV, or a folder of such files.")
  private List<Path> logs = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "A new folder for the run (default: runs/<log name>/<UTC time>).")
  private @Nullable Path out;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "Names the run in history and overlays.")
  private @Nullable String label;

  @Option(names = "--op", paramLabel = "OP", description = "The op, where the log names none.")
  private @Nullable String op;

  @Option(
      names = "--ranks",
      paramLabel = "N",
      description = "The number of ranks, where the log does not list them all.")
  private @Nullable String ranks;

  @Override
  public Integer call() {
    String name = label == null ? null : RunInfo.checkedLabel(label);
    ImportedLog log =
        ImportedLog.read(
            logs,
            op == null ? null : Op.named(op),
            ranks == null ? null : Words.RANKS.parse(ranks));
    int exit = log.reportsWrongData() ? ExitCode.WRONG_DATA : ExitCode.OK;
    Path folder;
    List<String> findings;
    try (OutputDirectory output = OutputDirectory.claimForRun(out, log.name())) {
      folder = output.getPath();
      log.store(folder, name);
      log.warnings().forEach(warning -> RunConsole.printWarning(warning.text()));
      // Release the parsed logs: the JVM would sooner grow its heap than collect them.
      log = null;
      System.gc();
      findings = Reports.write(StoredRun.open(folder));
      output.commit();
    }
    findings.forEach(System.out::println);
    System.out.println("Report: " + folder.resolve("report.html"));
    return exit;
  }
}
