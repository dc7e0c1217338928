package ringside.cli.commands;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import ringside.api.Ringside;
import ringside.cli.console.Columns;
import ringside.fault.CommandName;

@Command(
    name = "run",
    customSynopsis = CommandName.IN_HELP + " [run] SCRIPT [OPTION...]",
    description = "Runs a script, and writes its samples and reports.")
final class RunCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SCRIPT", description = "A Groovy script, or the name of a bundled one.")
  private Path script = Path.of("");

  @Mixin private ScriptOptions reader = new ScriptOptions();
  @Mixin private RunOptions options = new RunOptions();

  @Override
  public Integer call() {
    Ringside run = Ringside.script(script);
    reader.params().forEach(run::param);
    return options.run(run, Columns.USUAL);
  }
}
