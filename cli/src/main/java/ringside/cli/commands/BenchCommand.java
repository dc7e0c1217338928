package ringside.cli.commands;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import ringside.api.Ringside;
import ringside.cli.console.Columns;
import ringside.cli.console.RunConsole;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;
import ringside.fault.Warning;

@Command(
    name = "bench",
    customSynopsis = CommandName.IN_HELP + " bench [OPTION...]",
    description = "Runs without a script, with the flags of DeepSpeed's communication benchmark.",
    sortOptions = false)
final class BenchCommand implements Callable<Integer> {
  @Mixin private BenchFlags flags = new BenchFlags();

  @Option(names = "--raw", description = "Prints bytes and microseconds as plain numbers.")
  private boolean raw;

  @Option(names = "--debug", description = "Shows the script on standard error, then runs it.")
  private boolean debug;

  @Option(names = "--print-script", description = "Prints the script instead of running it.")
  private boolean printScript;

  @Mixin private RunOptions options = new RunOptions();

  @Override
  public Integer call() {
    String script = flags.script();
    flags.warning().map(Warning::text).ifPresent(RunConsole::printWarning);
    if (printScript) {
      System.out.print(script);
      return ExitCode.OK;
    }
    if (debug) {
      System.err.print(script);
    }
    return options.run(Ringside.text("bench.groovy", script), new Columns(true, raw));
  }
}
