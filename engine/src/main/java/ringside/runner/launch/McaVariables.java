package ringside.runner.launch;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import ringside.fault.Warning;
import ringside.plan.Names;
import ringside.plan.Words;
import ringside.run.Secrets;

/** Open MPI's variables as its {@code ompi_info} lists them, with their values on this host. */
public final class McaVariables {
  public static final String PREFIX = "OMPI_MCA_";
  public static final String DYNAMIC_RULES = "coll_tuned_use_dynamic_rules";

  /** Those that force a collective's algorithm, or name a file that does. */
  public static final Pattern FORCING =
      Pattern.compile("coll_tuned_(\\w+_algorithm|dynamic_rules_filename)");

  private static final Pattern LINE =
      Pattern.compile(
          "mca:[^:]*:[^:]*:param:(?<name>[^:]+):(?<field>value|type|enumerator:value):(?<rest>.*)");

  /** From version 5 on, mpirun hands these to PRRTE and PMIx, and ompi_info does not list them. */
  private static final Pattern OF_LAUNCHER =
      Pattern.compile(
          "(orte|prte|pmix|plm|ras|rmaps|rml|routed|oob|odls|iof|ess|errmgr|grpcomm|hwloc|rtc|state|schizo|gds|ptl|psec)(_.*)?");

  private static final String NUMBER = "(?i)\\s*[-+]?(0x\\p{XDigit}+|\\d+)([kmg].*|\\s*)";
  private static final String TRUTH =
      "(?i)\\s*([-+]?\\d+|t|true|y|yes|enabled|f|false|n|no|disabled)";

  private final String version;
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> types = new HashMap<>();
  private final Map<String, Map<Integer, String>> choices = new HashMap<>();

  McaVariables(String version, String listing) {
    this.version = version;
    for (Matcher line : listing.lines().map(LINE::matcher).filter(Matcher::matches).toList()) {
      String name = line.group("name");
      String rest = line.group("rest");
      switch (line.group("field")) {
        case "value" -> values.put(name, rest);
        case "type" -> types.put(name, rest);
        default -> {
          String[] choice = rest.split(":", 2);
          choices
              .computeIfAbsent(name, _ -> new TreeMap<>())
              .put((int) Long.parseLong(choice[0]), choice[1]);
        }
      }
    }
  }

  /** Lists nothing where the installation has no {@code ompi_info}. */
  public static McaVariables of(OpenMpi mpi) {
    return new McaVariables(
        mpi.version(),
        mpi.info()
            .map(tool -> Tools.output(tool.toString(), "--all", "--internal", "--parsable"))
            .orElse(""));
  }

  /** The value that the environment or a file of parameters gives it here, else its default. */
  public Map<String, String> values() {
    return Collections.unmodifiableMap(values);
  }

  /** The names of a variable's values, by their numbers. */
  public Map<Integer, String> choices(String name) {
    return choices.getOrDefault(name, Map.of());
  }

  /** Whether such a value of a {@link #FORCING} variable forces anything. */
  public static boolean forces(String value) {
    return !List.of("", "0", "ignore", Words.UNSET).contains(value);
  }

  /** Open MPI goes on without a word after most of these faults. */
  List<Warning> warnings(Map<String, String> variables) {
    List<Warning> warnings = new ArrayList<>();
    String dynamic =
        variables.getOrDefault(PREFIX + DYNAMIC_RULES, values.getOrDefault(DYNAMIC_RULES, ""));
    variables.forEach((variable, value) -> {
      if (variable.startsWith(PREFIX) && !value.equals(Words.UNSET) && !types.isEmpty()) {
        warning(variable.substring(PREFIX.length()), value, dynamic).ifPresent(warnings::add);
      }
    });
    return warnings;
  }

  private Optional<Warning> warning(String name, String value, String dynamic) {
    if (!types.containsKey(name)) {
      return OF_LAUNCHER.matcher(name).matches() && !version.startsWith("4.")
          ? Optional.empty()
          : Optional.of(unknown(name));
    }
    Optional<String> wanted = wanted(name, value);
    if (wanted.isPresent()) {
      return Optional.of(
          new Warning(
              "Open MPI %s does not take %s for %s, so those points do not measure it."
                  .formatted(version, Secrets.shown(name, value), PREFIX + name),
              "Give it " + wanted.get() + "."));
    }
    if (FORCING.matcher(name).matches()
        && forces(value)
        && dynamic.matches("(?i)0|f|false|n|no|disabled|\\(unset\\)")) {
      return Optional.of(
          new Warning(
              "Open MPI ignores %s without its dynamic rules.".formatted(PREFIX + name),
              "Add: env " + PREFIX + DYNAMIC_RULES + ": 1"));
    }
    return Optional.empty();
  }

  private Warning unknown(String name) {
    return new Warning(
        "Open MPI %s on this host has no variable %s, so its values likely all measure the same."
            .formatted(version, PREFIX + name),
        Names.nearest(name, new TreeSet<>(types.keySet()))
            .map(near -> "Did you mean " + PREFIX + near + "?")
            .orElse("ompi_info --all lists those that it has."));
  }

  /** What it takes, if that is not {@code value}. */
  private Optional<String> wanted(String name, String value) {
    Map<Integer, String> named = choices(name);
    if (named.containsValue("true")) {
      return value.matches(TRUTH) || named.containsValue(value)
          ? Optional.empty()
          : Optional.of("true or false");
    }
    if (named.isEmpty()) {
      return value.matches(NUMBER) || !types.getOrDefault(name, "").matches(".*(int|long|size_t).*")
          ? Optional.empty()
          : Optional.of("a whole number");
    }
    // Levels lie between their names, and flags add up.
    boolean anyNumber = name.endsWith("verbose") || name.endsWith("flags");
    List<String> taken = new ArrayList<>(named.values());
    named.keySet().forEach(number -> taken.add(number.toString()));
    return Stream.of(value.split("[,:]", -1))
            .allMatch(part ->
                (anyNumber && part.matches(NUMBER))
                    || taken.stream().anyMatch(part.strip()::equalsIgnoreCase))
        ? Optional.empty()
        : Optional.of(
            named.entrySet().stream()
                .map(choice -> choice.getKey() + " (" + choice.getValue() + ")")
                .collect(joining(", ", "one of ", "")));
  }
}
