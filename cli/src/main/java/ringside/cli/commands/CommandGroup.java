package ringside.cli.commands;

import static java.util.stream.Collectors.joining;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help;

/** The commands of one job, under one heading of {@code --help}. */
record CommandGroup(String job, List<Class<?>> commands) {
  CommandGroup(String job, Class<?>... commands) {
    this(job, List.of(commands));
  }

  /** In place of picocli's single list. */
  static void listInHelp(CommandLine root, List<CommandGroup> groups) {
    root.getHelpSectionMap().remove(SECTION_KEY_COMMAND_LIST_HEADING);
    root.getHelpSectionMap()
        .put(
            SECTION_KEY_COMMAND_LIST,
            help -> groups.stream().map(group -> group.text(help)).collect(joining()));
  }

  private String text(Help help) {
    List<String> names = commands.stream().map(type -> Commands.about(type).name()).toList();
    Map<String, Help> own = new LinkedHashMap<>(help.subcommands());
    own.keySet().retainAll(names);
    return help.createHeading("%n%s:%n", job) + help.commandList(own);
  }
}
