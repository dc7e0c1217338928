package ringside.cli.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.coordinator.BundledScripts;
import ringside.coordinator.tuning.Tuner;
import ringside.fault.ExitCode;
import ringside.fault.Warning;
import ringside.reports.analysis.tuning.Tuning;
import ringside.reports.render.page.TuningReport;
import ringside.reports.render.words.TuningWords;

/** What it finds does not decide the exit code. */
@Command(
    name = "tune",
    description = "Finds the best algorithms, writes a rules file, and measures again with it.")
final class TuneCommand implements Callable<Integer>, Tuner.Reporter {
  @Parameters(paramLabel = "SCRIPT", description = "Gives the ops, sizes, ranks and hosts.")
  private Path script = Path.of("");

  @Mixin private ScriptOptions reader = new ScriptOptions();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new folder, which every host sees under this path.")
  private Path out = Path.of("");

  @Option(names = "--channels", description = "Also tries limits on NCCL's channel count.")
  private boolean channels;

  @Option(
      names = "--assume-commutative",
      description =
          "Also tries Open MPI algorithms that need commutative reductions, or equal counts and datatypes on all ranks.")
  private boolean assumeCommutative;

  @Option(names = "--resume", description = "Finishes the tuning in DIR, without repeating points.")
  private boolean resume;

  @Override
  public Integer call() {
    Tuner.Options options = new Tuner.Options(channels, assumeCommutative);
    Tuning tuning =
        new Tuner(BundledScripts.load(script, reader.params()).plan(), out, options, this)
            .run(resume);
    if (!tuning.rules().isEmpty()) {
      System.out.println(TuningReport.rules(tuning).plainText());
    }
    System.out.println("Report: " + out.resolve("report.html"));
    TuningWords.findings(tuning).forEach(remark -> System.out.println(remark.sentence()));
    TuningWords.conditions(tuning).forEach(remark -> System.out.println(remark.sentence()));
    return ExitCode.OK;
  }

  @Override
  public void note(String line) {
    System.err.println(line);
  }

  @Override
  public void warn(Warning warning) {
    RunConsole.printWarning(warning.text());
  }
}
