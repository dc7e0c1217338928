package ringside.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import ringside.fault.BadInput;

/** Hosts as text: {@code a:8 b:8}, {@code a,b}, or with Slurm's ranges, {@code gpu[01-04,07]:8}. */
public final class HostList {
  private static final int MOST = 65_536;
  private static final int MAX_RANGES_PER_NAME = 16;
  private static final Pattern SEPARATOR = Pattern.compile("\\s+|,(?![\\d,-]*])");
  private static final Pattern BRACKETS = Pattern.compile("([^\\[]*)\\[([\\d,-]+)](.*)");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  // No leading dash, which ssh would take for an option. A bare number is a misplaced count.
  private static final Pattern ADDRESS =
      Pattern.compile("(\\w[\\w.-]{0,63}@)?(?!\\d+$)\\w[\\w.-]{0,252}");

  /** How Open MPI 4 and 5 are told of a default hostfile. */
  public static final List<String> DEFAULT_FILE_VARIABLES =
      List.of("OMPI_MCA_orte_default_hostfile", "PRTE_MCA_prte_default_hostfile");

  private HostList() {}

  public static Optional<String> defaultFile(Map<String, String> environment) {
    return DEFAULT_FILE_VARIABLES.stream()
        .map(name -> environment.getOrDefault(name, ""))
        .filter(path -> !path.isBlank() && !path.equals("none"))
        .findFirst();
  }

  static Word.Values<List<Host>> words() {
    return new Word.Values<>(
        text -> parse(String.join(" ", ShellWords.split(text))), HostList::text, List.of());
  }

  public static List<Host> parse(String text) {
    List<Host> hosts = new ArrayList<>();
    SEPARATOR
        .splitAsStream(text)
        .filter(entry -> !entry.isEmpty())
        .forEach(entry -> append(hosts, entries(entry)));
    if (hosts.isEmpty()) {
      throw new BadInput("hosts needs a name, as in: hosts 'a:8', 'b:8'");
    }
    return merged(hosts);
  }

  public static String text(List<Host> hosts) {
    return hosts.stream().map(Host::toString).collect(Collectors.joining(" "));
  }

  /** The hosts of one {@code name} or {@code name:slots}. */
  public static List<Host> entries(String entry) {
    String[] parts = entry.split(":", 2);
    int slots = parts.length == 1 ? Host.UNSTATED : slots(parts[1]);
    return expand(parts[0]).stream().map(address -> new Host(address, slots)).toList();
  }

  public static int slots(String text) {
    return (int) ValueKinds.whole("a host's count of slots", text, 1, MOST);
  }

  /**
   * Each host once, with its slots added up. Where a bare name repeats, as in the node files of PBS
   * and LSF, every bare name stands for one slot.
   */
  public static List<Host> merged(List<Host> entries) {
    Map<String, List<Host>> byName = new LinkedHashMap<>();
    for (Host entry : entries) {
      byName
          .computeIfAbsent(entry.address().toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
          .add(entry);
    }
    if (byName.size() == entries.size()) {
      return List.copyOf(entries);
    }
    return byName.values().stream()
        .map(same ->
            new Host(
                same.getFirst().address(),
                Math.clamp(
                    same.stream().mapToLong(one -> Math.max(1, one.slots())).sum(), 1, MOST)))
        .toList();
  }

  /** Adds {@code more} to {@code all}, unless that makes more than a launch can have. */
  public static <T> void append(List<T> all, List<T> more) {
    if (all.size() + more.size() > MOST) {
      throw new BadInput("this names over " + MOST + " hosts; name fewer");
    }
    all.addAll(more);
  }

  private static List<String> expand(String pattern) {
    if (pattern.chars().filter(character -> character == '[').count() > MAX_RANGES_PER_NAME) {
      throw new BadInput(
          "'%.60s' has over %s ranges, the limit for a name; list the hosts"
              .formatted(pattern, MAX_RANGES_PER_NAME));
    }
    Matcher brackets = BRACKETS.matcher(pattern);
    if (pattern.length() > MOST || !brackets.matches()) {
      if (!ADDRESS.matcher(pattern).matches()) {
        throw new BadInput(
            "'%.60s' is not a host's name; write name, name:8 or name[01-04]:8".formatted(pattern));
      }
      return List.of(pattern);
    }
    List<String> names = new ArrayList<>();
    for (String part : brackets.group(2).split(",", -1)) {
      Matcher range = RANGE.matcher(part);
      int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first < 0 || last < first) {
        throw new BadInput("'" + part + "' is not a range of hosts; write it as in gpu[01-04,07]");
      }
      for (int number = first; number <= last; number++) {
        String digits = Integer.toString(number);
        String zeros = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
        append(names, expand(brackets.group(1) + zeros + digits + brackets.group(3)));
      }
    }
    return names;
  }
}
