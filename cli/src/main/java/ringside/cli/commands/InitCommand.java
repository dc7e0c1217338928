package ringside.cli.commands;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import ringside.dsl.Completion;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;
import ringside.run.RunFiles;

@Command(name = "init", description = "Writes a starter script, and completion for IntelliJ IDEA.")
final class InitCommand implements Callable<Integer> {
  private static final String STARTER = "starter.groovy";

  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Where to (default: here).")
  private Path folder = Path.of("");

  @Override
  public Integer call() {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new BadInput(folder + " is a file. Name a folder.");
    }
    Path script = folder.resolve(STARTER);
    try {
      Files.createDirectories(folder.toAbsolutePath());
      writeStarter(script);
      writeCompletion(folder.resolve("ringside.gdsl"));
    } catch (IOException e) {
      throw new CannotRun(
          "cannot write into %s (%s). Name a folder of your own."
              .formatted(folder.toAbsolutePath(), e),
          e);
    }
    System.out.println("Run it with: " + CommandName.TYPED + " " + script);
    return ExitCode.OK;
  }

  private static void writeStarter(Path script) throws IOException {
    if (Files.exists(script, LinkOption.NOFOLLOW_LINKS)) {
      System.out.println("Kept " + script + ", which is already there.");
      return;
    }
    try (InputStream text =
        Objects.requireNonNull(InitCommand.class.getResourceAsStream(STARTER))) {
      String starter = new String(text.readAllBytes(), StandardCharsets.UTF_8);
      Files.writeString(
          script,
          starter.replace(CommandName.JAR, CommandName.TYPED),
          StandardOpenOption.CREATE_NEW);
    }
    System.out.println("Wrote " + script + ".");
  }

  private static void writeCompletion(Path file) throws IOException {
    if (Files.exists(file)
        && !new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
            .startsWith(Completion.MARK)) {
      System.out.println("Kept " + file + ", which init did not write. Remove it for a new one.");
      return;
    }
    RunFiles.replace(file, Completion.gdsl());
    System.out.println("Wrote " + file + ". In IntelliJ IDEA, mark its folder as a sources root.");
  }
}
