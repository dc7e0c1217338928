package ringside.cli.commands;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options of every command that reads a script. */
final class ScriptOptions {
  @Option(names = "-P", paramLabel = "NAME=VALUE", description = "Sets a param of the script.")
  private Map<String, String> params = new LinkedHashMap<>();

  Map<String, String> params() {
    return params;
  }
}
