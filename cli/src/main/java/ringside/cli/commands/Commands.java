package ringside.cli.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;
import ringside.api.RingsideException;
import ringside.cli.console.RunConsole;
import ringside.coordinator.BundledScripts;
import ringside.fault.BadInput;
import ringside.fault.CannotRun;
import ringside.fault.CommandName;
import ringside.fault.ExitCode;
import ringside.plan.Names;
import ringside.runner.launch.OuterLaunch;

/** Picks the command, and turns its faults into messages and exit codes. */
@Command(
    name = CommandName.IN_HELP,
    description = "Times collectives across MPI ranks, and reports medians and alpha/beta fits.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Commands.Version.class)
public final class Commands {
  /** In the order of {@code --help}. */
  private static final List<CommandGroup> GROUPS =
      List.of(
          new CommandGroup(
              "Measure",
              RunCommand.class,
              BenchCommand.class,
              ImportCommand.class,
              OverlayCommand.class,
              ReportCommand.class),
          new CommandGroup("Accept hosts (run accept)", HostsCommand.class, ProveCommand.class),
          new CommandGroup("Explain a step", TraceCommand.class, PredictCommand.class),
          new CommandGroup("Tune", TuneCommand.class, PlacementCommand.class, ExecCommand.class),
          new CommandGroup(
              "Gate a night (run SCRIPT --baseline DIR)",
              CompareCommand.class,
              HistoryCommand.class,
              RebaselineCommand.class,
              PruneCommand.class),
          new CommandGroup(
              "Set up, and write scripts",
              DoctorCommand.class,
              InitCommand.class,
              ListCommand.class,
              CheckCommand.class,
              CompletionCommand.class));

  private static final List<Class<?>> COMMANDS =
      GROUPS.stream().flatMap(group -> group.commands().stream()).toList();

  /** Added after the first release, so a user's script may have such a name. */
  private static final Set<String> LATER =
      Set.of("hosts", "overlay", "prune", "rebaseline", "trace", "tune");

  private static final Set<String> RUN_RANKS = Set.of("run", "bench");

  private static final Set<String> OWN_OPTIONS = Set.of("-h", "--help", "-V", "--version");

  private Commands() {}

  static CommandLine allCommands() {
    return commands(_ -> true);
  }

  // Reading every command's options takes a fifth of a second, so the others are only listed.
  private static CommandLine commands(Predicate<String> needed) {
    CommandLine root = new CommandLine(new Commands());
    for (Class<?> type : COMMANDS) {
      Command about = about(type);
      if (needed.test(about.name())) {
        root.addSubcommand(new CommandLine(type));
      } else {
        CommandSpec listed = CommandSpec.create();
        listed.usageMessage().description(about.description());
        root.addSubcommand(about.name(), listed);
      }
    }
    // Set last, or the commands would inherit it.
    root.getCommandSpec()
        .usageMessage()
        .customSynopsis(
            CommandName.TYPED + " SCRIPT [OPTION...]",
            "       " + CommandName.TYPED + " COMMAND [ARGUMENT...]");
    CommandGroup.listInHelp(root, GROUPS);
    return root;
  }

  static Command about(Class<?> command) {
    return Objects.requireNonNull(command.getAnnotation(Command.class));
  }

  /** Never throws: an uncaught error would be exit 1, which means that a gate failed. */
  public static int execute(List<String> arguments) {
    try {
      List<String> words = withCommand(arguments);
      if (!words.isEmpty() && RUN_RANKS.contains(words.getFirst())) {
        OuterLaunch.joinIfAny(words);
      } else if (!words.isEmpty() && words.getFirst().equals("tune")) {
        OuterLaunch.requireNoLauncher("tune");
      }
      return commands(words::contains)
          .setExpandAtFiles(false)
          .setParameterExceptionHandler((fault, _) -> explainUsage(fault))
          .setExecutionExceptionHandler((fault, _, _) -> explain(fault))
          .execute(words.toArray(String[]::new));
    } catch (RuntimeException | Error fault) {
      return explain(fault);
    }
  }

  // A script stands for "run SCRIPT".
  private static List<String> withCommand(List<String> words) {
    List<String> names = COMMANDS.stream().map(type -> about(type).name()).toList();
    if (words.isEmpty()
        || OWN_OPTIONS.contains(words.getFirst())
        || (names.contains(words.getFirst()) && !meansScript(words))) {
      return words;
    }
    refuseMistyped(words.getFirst(), names);
    return Stream.concat(Stream.of("run"), words.stream()).toList();
  }

  // An option's value is no operand, and only run's parser can tell the two apart.
  private static boolean meansScript(List<String> words) {
    if (!LATER.contains(words.getFirst()) || !Files.isRegularFile(Path.of(words.getFirst()))) {
      return false;
    }
    try {
      new CommandLine(RunCommand.class)
          .setExpandAtFiles(false)
          .parseArgs(words.toArray(String[]::new));
      return true;
    } catch (ParameterException notOfRun) {
      return false;
    }
  }

  private static void refuseMistyped(String word, List<String> commands) {
    if (!word.matches("[A-Za-z]+")
        || Files.exists(Path.of(word))
        || Files.exists(Path.of(word + BundledScripts.ENDING))) {
      return;
    }
    List<String> known =
        Stream.concat(BundledScripts.byName().keySet().stream(), commands.stream()).toList();
    Optional<String> meant = Names.nearest(word, known).filter(commands::contains);
    if (meant.isPresent()) {
      throw new BadInput("no command or script named '" + word + "'", meant.get());
    }
  }

  private static int explainUsage(ParameterException fault) {
    CommandLine command = fault.getCommandLine();
    System.err.println(fault.getMessage());
    if (command.getParent() == null) {
      command.usage(System.err);
    } else if (!UnmatchedArgumentException.printSuggestions(fault, System.err)) {
      System.err.println("See: " + CommandName.TYPED + " " + command.getCommandName() + " --help");
    }
    return ExitCode.BAD_INPUT;
  }

  static int explain(Throwable fault) {
    switch (fault) {
      case BadInput bad -> {
        System.err.println(bad.text());
        return ExitCode.BAD_INPUT;
      }
      case RingsideException refusal -> {
        System.err.println(refusal.getMessage());
        return refusal.exitCode();
      }
      case RunConsole.ClosedPipe _ -> {
        return ExitCode.CLOSED_PIPE;
      }
      case CannotRun cannot -> System.err.println(cannot.getMessage());
      case OutOfMemoryError _ ->
          System.err.println(
              "Java ran out of memory. Give it more, as in: "
                  + (CommandName.TYPED.equals(CommandName.JAR)
                      ? "java -Xmx8g -jar runner.jar"
                      : "JDK_JAVA_OPTIONS=-Xmx8g " + CommandName.TYPED));
      default -> {
        System.err.println("Ringside has a bug. Please report it with these lines:");
        fault.printStackTrace(System.err);
      }
    }
    return ExitCode.CANNOT_RUN;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Ringside " + Commands.class.getPackage().getImplementationVersion()};
    }
  }
}
