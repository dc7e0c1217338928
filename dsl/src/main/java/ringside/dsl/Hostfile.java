package ringside.dsl;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ringside.fault.BadInput;
import ringside.plan.Host;
import ringside.plan.HostList;

/** A file of hosts, one a line, as Open MPI, MPICH, DeepSpeed and batch systems write them. */
final class Hostfile {
  private static final TextFile HOSTFILES =
      new TextFile("hostfile", 4 << 20, "use ranges, as in gpu[001-128] slots=8");
  private static final String SLOTS = "slots";
  private static final String MOST_SLOTS = "max_slots";
  private static final Set<String> SLOT_KEYS = Set.of(SLOTS, "count", "cpu");

  private static final Set<String> USER_KEYS = Set.of("user", "username", "user_name");

  private Hostfile() {}

  /** The arguments of {@code hostfile} as those of {@code hosts}; several files are a sweep. */
  static Arguments asHosts(Arguments arguments, Path script) {
    if (arguments.asksForDefault()) {
      return arguments;
    }
    arguments.allowOnly(Vocabulary.HOSTFILE, List.of());
    List<String> names = ArgumentStyle.VALUES.each(Vocabulary.HOSTFILE, arguments.plain());
    if (names.isEmpty()) {
      throw Vocabulary.needsValue(Vocabulary.HOSTFILE);
    }
    List<Path> files = names.stream().flatMap(name -> named(name, script).stream()).toList();
    return Arguments.lone(
        files.isEmpty()
            ? null
            : files.stream().map(file -> List.of(HostList.text(read(file)))).toList());
  }

  /**
   * Empty for {@code auto} where Open MPI has no default hostfile. A file of that name comes first.
   */
  private static Optional<Path> named(String name, Path script) {
    Path file = TextFile.find(name, script, Hostfile::read);
    return name.equals("auto") && !Files.isRegularFile(file)
        ? HostList.defaultFile(System.getenv()).map(Path::of)
        : Optional.of(file);
  }

  private static List<Host> read(Path file) {
    try {
      return parse(file.toString(), HOSTFILES.read(file));
    } catch (NoSuchFileException missing) {
      throw new BadInput("no hostfile at " + file + "; give its path from the script's folder");
    }
  }

  static List<Host> parse(String file, String text) {
    List<Host> hosts = new ArrayList<>();
    List<Host> excludedHosts = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      try {
        HostList.append(hosts, line(lines.get(index), excludedHosts));
      } catch (BadInput fault) {
        throw new BadInput(file + ":" + (index + 1) + ": " + fault.getMessage());
      }
    }
    if (hosts.isEmpty()) {
      throw new BadInput(file + " names no host; write one a line, as in: node-a slots=8");
    }
    return HostList.merged(hosts);
  }

  /** Adds hosts with no slots to {@code excludedHosts}, so that their number is limited too. */
  private static List<Host> line(String line, List<Host> excludedHosts) {
    String bare =
        line.replaceFirst("(?s)(#|//).*", "")
            .replaceAll("[\\h\\uFEFF\\u200B\\x1A]+", " ")
            .replaceAll(" ?([=:]) ?", "$1")
            .strip();
    if (bare.isEmpty()) {
      return List.of();
    }
    List<String> words = List.of(bare.split(" ", -1));
    List<Host> hosts = HostList.entries(words.getFirst());
    Map<String, String> counts = new HashMap<>();
    if (hosts.getFirst().slots() != Host.UNSTATED) {
      counts.put(SLOTS, String.valueOf(hosts.getFirst().slots()));
    }
    String user = null;
    for (String word : words.subList(1, words.size())) {
      String[] pair = word.matches("\\d+") ? new String[] {SLOTS, word} : word.split("=", 2);
      String key = pair[0].toLowerCase(Locale.ROOT).replace('-', '_');
      if (pair.length == 2 && key.equals("port")) {
        throw new BadInput(
            "Ringside passes on no port from a hostfile; remove it, and write: launcherArgs '--mca', 'plm_rsh_args', '-p %.10s'. Ports that differ go in ~/.ssh/config"
                .formatted(pair[1]));
      }
      if (pair.length == 2 && USER_KEYS.contains(key)) {
        user = pair[1];
        continue;
      }
      if (pair.length < 2 || !(SLOT_KEYS.contains(key) || key.equals(MOST_SLOTS))) {
        throw new BadInput(
            "'%.60s' cannot follow a host; write one host a line, as in: node-a slots=8"
                .formatted(word));
      }
      if (counts.put(key.equals(MOST_SLOTS) ? MOST_SLOTS : SLOTS, pair[1]) != null) {
        throw new BadInput("this line counts its slots twice; keep one count");
      }
    }
    if (user != null) {
      hosts = HostList.entries(user + "@" + words.getFirst());
    }
    String count = counts.getOrDefault(SLOTS, counts.get(MOST_SLOTS));
    if (count == null) {
      return hosts;
    }
    // Open MPI's way to leave a host out.
    if (count.equals("0")) {
      HostList.append(excludedHosts, hosts);
      return List.of();
    }
    return hosts.stream().map(host -> new Host(host.address(), HostList.slots(count))).toList();
  }
}
