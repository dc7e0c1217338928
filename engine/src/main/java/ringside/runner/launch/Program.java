package ringside.runner.launch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import ringside.plan.Words;
import ringside.run.Secrets;

/**
 * What a launcher starts on each host. Launchers carry these words themselves, so no remote shell
 * ever splits or expands them.
 *
 * @param variables a value may be {@link Words#UNSET}
 */
record Program(Map<String, String> variables, List<String> command) {
  /** These must travel in the launcher's environment, where no process list shows them. */
  Map<String, String> secrets() {
    Map<String, String> secrets = new LinkedHashMap<>(variables);
    secrets.entrySet().removeIf(one -> !Secrets.isSensitive(one.getKey(), one.getValue()));
    return secrets;
  }

  // Through env also because mpirun 4 rewrites the arguments of a program named java.
  List<String> words() {
    List<String> words = new ArrayList<>(List.of("env"));
    List<String> set = new ArrayList<>();
    variables.forEach((name, value) -> {
      if (value.equals(Words.UNSET)) {
        words.addAll(List.of("-u", name));
      } else if (!Secrets.isSensitive(name, value)) {
        set.add(name + "=" + value);
      }
    });
    words.addAll(set);
    words.addAll(command);
    return words;
  }
}
