package ringside.cli;

import java.util.List;
import ringside.cli.commands.Commands;

/** The runner's process. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // Else picocli loads Groovy, to look for closures in annotations.
    System.setProperty("picocli.disable.closures", "true");
    System.exit(Commands.execute(List.of(arguments)));
  }
}
