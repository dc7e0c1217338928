package ringside.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.ExitCode;
import ringside.reports.TraceReports;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.importers.trace.TraceFiles;
import ringside.reports.render.page.TraceReport;
import ringside.reports.render.words.TraceWords;
import ringside.reports.text.Phrases;
import ringside.run.StoredRun;

/** What the traces show does not decide the exit code. */
@Command(
    name = "trace",
    description = "Tells from PyTorch profiler traces why a job is slow, and writes its replay.")
final class TraceCommand implements Callable<Integer> {
  private static final int MOST_ROWS = 20;

  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "A rank's trace, or a folder or tar archive of them; also gzipped.")
  private List<Path> traces = new ArrayList<>();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new folder for the tables, the reports and replay.groovy.")
  private Path out = Path.of("");

  @Option(
      names = "--against",
      paramLabel = "RUN",
      description = "A run on the same cluster, whose curves each call is held against.")
  private @Nullable Path against;

  @Override
  public Integer call() {
    Optional<StoredRun> run = Optional.ofNullable(against).map(StoredRun::open);
    JobAnalysis analysis = JobAnalysis.of(TraceFiles.read(traces), run);
    TraceReports.write(analysis, out);
    TraceWords words = new TraceWords(analysis);
    if (!analysis.collectives().isEmpty()) {
      System.out.println(TraceReport.collectives(analysis, MOST_ROWS).plainText());
    }
    words.cautions().forEach(it -> RunConsole.printWarning(Phrases.oneLine(it.sentence())));
    System.out.println("Report: " + out.resolve("report.html"));
    System.out.println("Replay: " + out.resolve("replay.groovy"));
    words.findings().forEach(it -> System.out.println(Phrases.oneLine(it.sentence())));
    return ExitCode.OK;
  }
}
