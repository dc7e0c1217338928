package ringside.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import ringside.plan.Plan;
import ringside.plan.SecretPatterns;
import ringside.plan.Settings;
import ringside.plan.ShellWords;
import ringside.plan.Task;
import ringside.plan.Words;
import ringside.run.RunInfo.PlannedExperiment;

/**
 * Redacts what a run stores, since run directories get shared.
 *
 * <p>A recognized secret becomes {@code (hidden 1)}, so it may be rotated between runs. An opaque
 * value, which may be either a secret or a setting, becomes {@code (hidden #3f9a)}: 16 bits of a
 * checksum detect a changed setting, and are too few to identify a secret.
 */
public final class Secrets {
  private static final String HIDDEN = SecretPatterns.REDACTED;
  private static final Pattern ASSIGNMENT = Pattern.compile("(\\w++)=([^,]*)");
  private static final Pattern NUMBERED_PLACEHOLDER = Pattern.compile("\\(hidden \\d+\\)");

  private final Map<String, String> placeholderByValue = new HashMap<>();
  private final Map<String, Pattern> patternByValue =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** By column and value: the text in a stored run, where it differs from the default redaction. */
  private final Map<Map.Entry<String, String>, String> storedTexts = new HashMap<>();

  private Secrets(Stream<String> secrets, Stream<String> opaqueValues) {
    secrets.forEachOrdered(
        value -> register(value, "(hidden " + (placeholderByValue.size() + 1) + ")"));
    Map<String, Integer> countByChecksum = new HashMap<>();
    opaqueValues
        .distinct()
        .forEachOrdered(value -> {
          String checksum = computeChecksum(value);
          int count = countByChecksum.merge(checksum, 1, Integer::sum);
          register(value, "(hidden #" + checksum + (count == 1 ? "" : "." + count) + ")");
        });
  }

  private void register(String value, String placeholder) {
    placeholderByValue.putIfAbsent(value, placeholder);
    if (SecretPatterns.isDistinctive(value)) {
      patternByValue.computeIfAbsent(value, Secrets::spellings);
    }
  }

  private static String computeChecksum(String value) {
    CRC32C checksum = new CRC32C();
    checksum.update(value.getBytes(UTF_8));
    return "%04x".formatted(checksum.getValue() & 0xffff);
  }

  /** As in {@code -x NAME=value} or {@code --export=ALL,NAME=value}. */
  private static Stream<Map.Entry<String, String>> setByLauncher(Settings settings) {
    return settings.get(Words.LAUNCHER_ARGS).stream()
        .flatMap(word -> ASSIGNMENT.matcher(word).results())
        .map(found -> Map.entry(found.group(1), found.group(2)));
  }

  /** A value as it is, and as a script writes it between quotes. */
  private static Pattern spellings(String value) {
    StringBuilder pattern = new StringBuilder();
    value
        .codePoints()
        .mapToObj(character ->
            switch (character) {
              case '\n' -> "(?:\\r?\\n|\\\\n)";
              case '\t' -> "(?:\\t|\\\\t)";
              case '\\', '\'', '"', '$', '/' -> "\\\\?\\" + (char) character;
              default -> Pattern.quote(Character.toString(character));
            })
        .forEach(pattern::append);
    return Pattern.compile(pattern.toString());
  }

  /** Knows the secrets of a plan. */
  public static Secrets of(List<PlannedExperiment> plan) {
    return of(plan, List.of());
  }

  /** Also knows the secrets in the script's files and in its -P values. */
  public static Secrets of(List<PlannedExperiment> plan, List<Plan.Source> sources) {
    List<Settings> planned =
        plan.stream().flatMap(PlannedExperiment::tasks).map(Task::settings).toList();
    List<Map.Entry<String, String>> cells =
        Stream.concat(planned.stream(), plan.stream().map(PlannedExperiment::settings))
            .flatMap(settings -> settings.columns().entrySet().stream())
            .distinct()
            .toList();
    // This order fixes the numbers, by which a sweep over a secret matches its baseline runs.
    return new Secrets(
        Stream.of(
                plainIn(planned),
                cells.stream().flatMap(cell -> in(cell.getKey(), cell.getValue())),
                sources.stream().flatMap(source -> source.secretParameterValues().stream()),
                sources.stream().flatMap(source -> ScriptSecrets.findValues(source.text())))
            .flatMap(values -> values),
        cells.stream().flatMap(cell -> findOpaqueValues(cell.getKey(), cell.getValue())));
  }

  /**
   * For adding to a stored run of this plan. Its points keep their keys, whichever release and -P
   * values redacted them.
   */
  public static Secrets of(List<PlannedExperiment> plan, RunInfo stored) {
    Secrets secrets = of(plan);
    Map<String, List<Task>> storedTasksByExperiment = new HashMap<>();
    stored.plan().forEach(one -> storedTasksByExperiment.put(one.name(), one.tasks().toList()));
    for (PlannedExperiment experiment : plan) {
      List<Task> tasks = experiment.tasks().toList();
      List<Task> storedTasks = storedTasksByExperiment.getOrDefault(experiment.name(), List.of());
      for (int index = 0; tasks.size() == storedTasks.size() && index < tasks.size(); index++) {
        secrets.adoptRedactions(tasks.get(index).settings(), storedTasks.get(index).settings());
      }
    }
    return secrets;
  }

  private void adoptRedactions(Settings current, Settings stored) {
    current
        .columns()
        .forEach((column, value) -> {
          String storedText = stored.columns().get(column);
          if (storedText != null
              && isSet(value)
              && !hide(column, value).equals(storedText)
              && registerIfRedactedAs(splitValue(column, value), splitValue(column, storedText))) {
            storedTexts.putIfAbsent(Map.entry(column, value), storedText);
          }
        });
  }

  private static List<String> splitValue(String column, String value) {
    return column.equals(Words.LAUNCHER_ARGS.column()) ? ShellWords.split(value) : List.of(value);
  }

  /** Whether each token is its stored form with some text in place of each numbered placeholder. */
  private boolean registerIfRedactedAs(List<String> tokens, List<String> storedTokens) {
    if (tokens.size() != storedTokens.size()) {
      return false;
    }
    for (int index = 0; index < tokens.size(); index++) {
      String storedToken = storedTokens.get(index);
      Pattern template =
          Pattern.compile(
              Stream.of(NUMBERED_PLACEHOLDER.split(storedToken, -1))
                  .map(Pattern::quote)
                  .collect(Collectors.joining("(.+?)")),
              Pattern.DOTALL);
      Matcher match = template.matcher(tokens.get(index));
      if (!match.matches()) {
        // The token may hold an opaque value beside the secret.
        if (!scrub(tokens.get(index), this::getPlaceholder).equals(storedToken)) {
          return false;
        }
        continue;
      }
      Matcher placeholder = NUMBERED_PLACEHOLDER.matcher(storedToken);
      for (int group = 1; placeholder.find(); group++) {
        register(match.group(group), placeholder.group());
      }
    }
    return true;
  }

  private static Stream<String> plainIn(List<Settings> planned) {
    return Stream.concat(
            planned.stream().flatMap(settings -> settings.variables().entrySet().stream()),
            planned.stream().flatMap(Secrets::setByLauncher))
        .filter(
            one -> isSet(one.getValue()) && SecretPatterns.isPlainly(one.getKey(), one.getValue()))
        .map(Map.Entry::getValue);
  }

  private static Stream<String> in(String column, String value) {
    if (column.startsWith(Words.ENV_PREFIX)) {
      return isSecret(column.substring(Words.ENV_PREFIX.length()), value)
          ? Stream.concat(Stream.of(value), SecretPatterns.within(value))
          : Stream.empty();
    }
    if (column.equals(Words.LAUNCHER_ARGS.column())) {
      return inArguments(ShellWords.split(value));
    }
    return isFreeText(column) ? SecretPatterns.within(value) : Stream.empty();
  }

  private static boolean isFreeText(String column) {
    return column.equals(Words.DESCRIPTION.column()) || column.startsWith(Words.LABEL_PREFIX);
  }

  // A word ends its value, whatever that holds: -x NAME=value, --name value, --mca name value.
  private static Stream<String> inArguments(List<String> words) {
    List<String> found = new ArrayList<>();
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      String[] pair = word.split("=", 2);
      if (pair.length == 2
          && pair[0].matches("[\\w-]+")
          && SecretPatterns.isNamed(pair[0], pair[1])) {
        found.add(pair[1]);
      }
      boolean isName = word.startsWith("-") || (at > 0 && words.get(at - 1).endsWith("mca"));
      if (isName && pair.length == 1 && at + 1 < words.size()) {
        String next = words.get(at + 1);
        if (!next.startsWith("-") && SecretPatterns.isNamed(word, next)) {
          found.add(next);
        }
      }
      SecretPatterns.within(word).forEach(found::add);
    }
    return found.stream();
  }

  private static Stream<String> findOpaqueValues(String column, String value) {
    Stream<Map.Entry<String, String>> variables = Stream.empty();
    if (column.startsWith(Words.ENV_PREFIX)) {
      variables = Stream.of(Map.entry(column.substring(Words.ENV_PREFIX.length()), value));
    } else if (column.equals(Words.LAUNCHER_ARGS.column())) {
      variables = findExportedVariables(ShellWords.split(value));
    }
    return variables
        .filter(one -> isOpaque(one.getKey(), one.getValue()))
        .filter(one -> !isSecret(one.getKey(), one.getValue()))
        .map(Map.Entry::getValue);
  }

  /** Those of mpirun's {@code -x} and of srun's {@code --export}. */
  private static Stream<Map.Entry<String, String>> findExportedVariables(List<String> arguments) {
    List<String> assignments = new ArrayList<>();
    String previous = "";
    for (String argument : arguments) {
      if (previous.matches("--?x")) {
        assignments.add(argument);
      } else if (previous.equals("--export") || argument.startsWith("--export=")) {
        assignments.addAll(
            List.of(argument.replaceFirst("^--export=", "").split(",(?=\\w+=)", -1)));
      }
      previous = argument;
    }
    return assignments.stream()
        .map(assignment -> assignment.split("=", 2))
        .filter(pair -> pair.length == 2)
        .map(pair -> Map.entry(pair[0], pair[1]));
  }

  private static boolean isSet(String value) {
    return !value.equals(Words.UNSET);
  }

  private static boolean isOpaque(String name, String value) {
    return isSet(value) && SecretPatterns.isOpaque(name, value);
  }

  static boolean isSecret(String name, String value) {
    return isSet(value)
        && (SecretPatterns.isPlainly(name, value)
            || SecretPatterns.isNamed(name, value)
            || SecretPatterns.within(value).findAny().isPresent());
  }

  /** Whether a variable's value must stay out of runs and off command lines. */
  public static boolean isSensitive(String name, String value) {
    return isOpaque(name, value) || isSecret(name, value);
  }

  /** An older run's text, without the secrets that it still shows. */
  public static String shownIn(String column, String stored) {
    // There a secret in a launcher's argument ended at its first comma.
    String value = stored.replaceAll("(\\(hidden \\d+\\)),[^'=]+'", "$1'");
    Stream<String> secrets = in(column, value).filter(one -> !one.startsWith("(hidden"));
    return redactOpaqueValues(column, new Secrets(secrets, Stream.empty()).scrub(value));
  }

  /**
   * Makes a setting compare equal between runs that stored an opaque value and runs that hid it.
   */
  public static String redactOpaqueValues(String column, String stored) {
    List<String> values = findOpaqueValues(column, stored).toList();
    return values.isEmpty()
        ? stored
        : new Secrets(Stream.empty(), values.stream()).hide(column, stored);
  }

  /** A variable's value, for the console. */
  public static String shown(String name, String value) {
    return isSecret(name, value) ? HIDDEN : value;
  }

  /** Distinct values get distinct placeholders, so that a sweep keeps its series apart. */
  public Settings hide(Settings settings) {
    Map<String, String> hidden = new LinkedHashMap<>(settings.columns());
    hidden.replaceAll(this::hide);
    return new Settings(hidden);
  }

  public String hide(String column, String value) {
    String storedText = storedTexts.get(Map.entry(column, value));
    if (storedText != null) {
      return storedText;
    }
    if (column.startsWith(Words.ENV_PREFIX)) {
      return isSensitive(column.substring(Words.ENV_PREFIX.length()), value)
          ? getPlaceholder(value)
          : scrub(value, this::getPlaceholder);
    }
    if (column.equals(Words.LAUNCHER_ARGS.column())) {
      return ShellWords.join(
          ShellWords.split(value).stream().map(word -> scrub(word, this::getPlaceholder)).toList());
    }
    return isFreeText(column) ? scrub(value) : value;
  }

  Map<String, String> hide(Map<String, String> variables) {
    Map<String, String> hidden = new LinkedHashMap<>(variables);
    hidden.replaceAll(
        (name, value) -> isSecret(name, value) ? HIDDEN : hide(Words.ENV_PREFIX + name, value));
    return hidden;
  }

  /** Also cuts the secrets that the run never used: those replaced by -P, or in comments. */
  String scrubScript(String script) {
    return ScriptSecrets.redact(scrub(script, _ -> HIDDEN));
  }

  /** For a message, a label or a launcher's argument, which may hold secrets of its own. */
  String scrub(String text) {
    String scrubbed = scrub(text, _ -> HIDDEN);
    return SecretPatterns.redactValues(scrubbed, SecretPatterns.within(scrubbed).toList());
  }

  private String scrub(String text, UnaryOperator<String> standIn) {
    String scrubbed = text;
    for (Map.Entry<String, Pattern> secret : patternByValue.entrySet()) {
      scrubbed = secret.getValue().matcher(scrubbed).replaceAll(standIn.apply(secret.getKey()));
    }
    return scrubbed;
  }

  /** A value that is not in the plan, such as an inherited variable's, is treated as opaque. */
  private String getPlaceholder(String value) {
    return value.startsWith("(hidden")
        ? value
        : placeholderByValue.getOrDefault(value, "(hidden #" + computeChecksum(value) + ")");
  }
}
