package ringside.cli.commands;

import static ringside.reports.text.Figures.count;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import ringside.cli.console.RunConsole;
import ringside.coordinator.BundledScripts;
import ringside.fault.BadInput;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;

@Command(
    name = "check",
    customSynopsis = CommandName.IN_HELP + " check SCRIPT... [OPTION...]",
    description = "Validates scripts, whatever this machine's MPI, memory and GPUs.")
final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SCRIPT", arity = "1..*", description = "Groovy scripts of experiments.")
  private List<Path> scripts = List.of();

  @Mixin private ScriptOptions options = new ScriptOptions();

  @Override
  public Integer call() {
    int exit = ExitCode.OK;
    for (Path script : scripts) {
      try {
        var loaded = BundledScripts.load(script, options.params());
        loaded.warnings().forEach(warning -> RunConsole.printWarning(warning.text()));
        int experiments = loaded.plan().experiments().size();
        System.out.println(script + ": ok, " + count(experiments, "experiment"));
      } catch (BadInput fault) {
        exit = Commands.explain(fault);
      }
    }
    return exit;
  }
}
