package ringside.cli.commands;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What follows {@code exec}: options and {@code NAME=value} overrides, then a command. */
record ExecLine(List<String> options, Map<String, String> overrides, List<String> command) {
  private static final Pattern OVERRIDE = Pattern.compile("([A-Za-z_]\\w*)=(.*)", Pattern.DOTALL);
  private static final Pattern COUNT =
      Pattern.compile("--(?:ngpus|nproc_per_node|nproc-per-node)(?:=(.*))?");

  /** Options and overrides end at {@code --}, or at the first word that is neither. */
  static ExecLine split(List<String> words, Predicate<String> takesValue) {
    List<String> options = new ArrayList<>();
    Map<String, String> overrides = new LinkedHashMap<>();
    Deque<String> left = new ArrayDeque<>(words);
    while (!left.isEmpty()) {
      String word = left.getFirst();
      Matcher pair = OVERRIDE.matcher(word);
      if (word.equals("--")) {
        left.removeFirst();
        break;
      } else if (pair.matches()) {
        overrides.put(pair.group(1), pair.group(2));
        left.removeFirst();
      } else if (word.startsWith("-")) {
        options.add(left.removeFirst());
        if (takesValue.test(word) && !left.isEmpty()) {
          options.add(left.removeFirst());
        }
      } else {
        break;
      }
    }
    return new ExecLine(options, overrides, List.copyOf(left));
  }

  /** The command's own count of GPUs. torchrun's {@code auto} and {@code gpu} are not counts. */
  Optional<Integer> gpuCount() {
    for (int at = 1; at < command.size(); at++) {
      Matcher flag = COUNT.matcher(command.get(at));
      if (flag.matches()) {
        return Optional.ofNullable(flag.group(1))
            .or(command.stream().skip(at + 1L)::findFirst)
            .filter(count -> count.matches("[1-9]\\d{0,5}"))
            .map(Integer::valueOf);
      }
    }
    return Optional.empty();
  }
}
