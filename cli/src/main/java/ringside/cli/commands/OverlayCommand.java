package ringside.cli.commands;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.fault.ExitCode;
import ringside.reports.ReportFolder;
import ringside.reports.analysis.compare.Overlay;
import ringside.reports.render.page.OverlayReport;
import ringside.reports.render.words.OverlayWords;
import ringside.reports.text.Phrases;

/** What the runs show does not decide the exit code: {@code compare} is the gate. */
@Command(
    name = "overlay",
    description = "Draws up to eight runs on the same axes, with their ratio to the first.")
final class OverlayCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "RUN",
      arity = "1..*",
      description = "Two to eight runs, measured or imported. The first is the reference.")
  private List<Path> runs = new ArrayList<>();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new folder for report.html and report.md.")
  private Path out = Path.of("");

  @Override
  public Integer call() {
    Overlay overlay = Overlay.of(runs);
    ReportFolder.write(out, OverlayReport.of(overlay).files());
    OverlayWords words = new OverlayWords(overlay);
    words.cautions().forEach(it -> RunConsole.printWarning(Phrases.oneLine(it.sentence())));
    words.findings().forEach(it -> System.out.println(Phrases.oneLine(it.sentence())));
    System.out.println("Report: " + out.resolve("report.html"));
    return ExitCode.OK;
  }
}
