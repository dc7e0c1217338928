package ringside.cli.commands;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import ringside.coordinator.BundledScripts;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;

@Command(name = "list", description = "Lists the bundled experiments, which run by their names.")
final class ListCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    Map<String, Path> scripts = BundledScripts.byName();
    int width = scripts.keySet().stream().mapToInt(String::length).max().orElse(1);
    scripts.forEach((name, script) ->
        System.out.printf(
            Locale.ROOT,
            "%s%s  %s%n",
            name,
            " ".repeat(width - name.length()),
            BundledScripts.summary(script)));
    System.out.println("\nRun one with: " + CommandName.TYPED + " NAME");
    return ExitCode.OK;
  }
}
