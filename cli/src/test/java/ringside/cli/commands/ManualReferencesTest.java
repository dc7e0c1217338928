package ringside.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The manual names only flags that exist, and all of them, and its links lead somewhere. */
class ManualReferencesTest {
  private static final Path ROOT = Path.of(System.getProperty("ringside.root")).normalize();
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");
  private static final Pattern FLAG =
      Pattern.compile("(?<![\\w-])(--[a-z][\\w-]*|-[A-Za-z])(?![\\w-])");
  private static final Pattern COMMAND_LINE =
      Pattern.compile("(?:-jar runner\\.jar|bin/ringside) +(\\S+)([^\n`|#)]*)");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)|\\bsrc=\"([^\"]+)\"");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  /** Other programs' flags that the manual names without their program. */
  private static final List<String> OTHERS =
      List.of(
          """
          --exclude --nodelist --gpus-per-node --export --ntasks-per-gpu --pty --container-image --mca
          --bind-to --enable-mpi-java --nproc_per_node --nproc-per-node --token
          """
              .split("\\s+"));

  private final Map<String, CommandLine> commands = Commands.allCommands().getSubcommands();

  private static Map<Path, String> pages() throws IOException {
    Map<Path, String> pages = new TreeMap<>();
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs).toList()) {
        if (page.toString().endsWith(".md")) {
          pages.put(page, Files.readString(page));
        }
      }
    }
    return pages;
  }

  private static String prose(String page) {
    return FENCED.matcher(page).replaceAll("");
  }

  private static Stream<String> flagsIn(String text) {
    return FLAG.matcher(text).results().map(MatchResult::group);
  }

  private static Stream<String> flagsOf(CommandLine command) {
    return command.getCommandSpec().options().stream()
        .filter(option -> !option.hidden())
        .flatMap(option -> Stream.of(option.names()));
  }

  /** A script stands for {@code run}, and what follows {@code --} is another program's. */
  private Stream<String> unknownFlags(String command, String arguments) {
    List<String> known = flagsOf(commands.getOrDefault(command, commands.get("run"))).toList();
    return flagsIn(arguments.replaceFirst(" -- .*", ""))
        .filter(flag -> !known.contains(flag))
        .map(flag -> command + " " + flag);
  }

  @Test
  void everyFlagIsInTheHelpOfItsCommand() throws IOException {
    List<String> ours = new ArrayList<>();
    commands.values().stream().flatMap(ManualReferencesTest::flagsOf).forEach(ours::add);
    try (Stream<Path> trials = Files.list(ROOT.resolve("benchmarks"))) {
      for (Path trial : trials.filter(Files::isRegularFile).toList()) {
        flagsIn(Files.readString(trial)).forEach(ours::add);
      }
    }
    List<String> unknown = new ArrayList<>();
    pages()
        .forEach((page, text) -> {
          Consumer<String> fault = flag -> unknown.add(page.getFileName() + ": " + flag);
          COMMAND_LINE
              .matcher(text)
              .results()
              .flatMap(line -> unknownFlags(line.group(1), line.group(2)))
              .forEach(fault);
          for (MatchResult span : CODE.matcher(prose(text)).results().toList()) {
            String first = span.group(1).split("[\\s=]", -1)[0];
            if (commands.containsKey(first) || first.equals("SCRIPT")) {
              unknownFlags(first, span.group(1)).forEach(fault);
            } else if (first.matches("--[\\w-]+")
                && !ours.contains(first)
                && !OTHERS.contains(first)) {
              fault.accept(first);
            }
          }
        });
    assertThat(unknown).as("flags that are neither ours nor listed as other tools'").isEmpty();
  }

  @Test
  void everyOptionOfTheHelpIsInTheManual() throws IOException {
    List<String> named = pages().values().stream().flatMap(ManualReferencesTest::flagsIn).toList();
    assertThat(
            commands.values().stream()
                .flatMap(command -> command.getCommandSpec().options().stream())
                .filter(option -> !option.hidden() && !option.usageHelp() && !option.versionHelp())
                .filter(option -> Stream.of(option.names()).noneMatch(named::contains))
                .map(option -> option.command().name() + " " + option.longestName()))
        .isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    Map<Path, String> pages = pages();
    List<String> links = new ArrayList<>();
    List<String> broken = new ArrayList<>();
    pages.forEach((page, text) -> {
      for (MatchResult found : LINK.matcher(prose(text)).results().toList()) {
        String link = found.group(found.group(1) == null ? 2 : 1);
        String[] parts = link.split("#", 2);
        Path file = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]).normalize();
        links.add(link);
        if (!link.startsWith("https://")
            && !(Files.exists(file)
                && (parts.length == 1
                    || anchors(pages.getOrDefault(file, "")).contains(parts[1])))) {
          broken.add(page.getFileName() + ": " + link);
        }
      }
    });
    assertThat(links).isNotEmpty();
    assertThat(broken).isEmpty();
  }

  /** As GitHub makes them. */
  private static List<String> anchors(String page) {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading ->
            heading
                .group(1)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\d _-]", "")
                .replace(' ', '-'))
        .toList();
  }
}
