package ringside.cli.commands;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;

@Command(
    name = "completion",
    customSynopsis = "source <(" + CommandName.IN_HELP + " completion)",
    description = "Prints completion for bash and zsh, for a command named ringside.")
final class CompletionCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    System.out.print(
        AutoComplete.bash("ringside", Commands.allCommands().setCommandName("ringside")));
    return ExitCode.OK;
  }
}
