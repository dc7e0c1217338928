package ringside.machine.survey;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.plan.Host;
import ringside.plan.HostList;

/** What Slurm's variables tell a process of its job. */
public final class Slurm {
  private static final String NODES = "SLURM_JOB_NODELIST";
  private static final Pattern REPEATED = Pattern.compile("(\\d{1,6})(?:\\(x(\\d{1,6})\\))?");

  private Slurm() {}

  /**
   * The job's hosts; none outside a job. Their slots are its tasks, if it asked for more than one
   * on any: a single task for each node is how jobs say that they start their own processes.
   */
  public static List<Host> allocation(Map<String, String> environment) {
    String nodes = environment.getOrDefault(NODES, "");
    if (nodes.isBlank() || !environment.containsKey("SLURM_JOB_ID")) {
      return List.of();
    }
    List<Host> hosts;
    try {
      hosts = HostList.parse(nodes);
    } catch (BadInput fault) {
      throw new BadInput(NODES + ": " + fault.getMessage());
    }
    List<Integer> tasks = counts(environment.getOrDefault("SLURM_TASKS_PER_NODE", ""));
    boolean stated =
        environment.containsKey("SLURM_NTASKS")
            && tasks.size() == hosts.size()
            && Collections.max(tasks) > 1;
    return stated
        ? IntStream.range(0, hosts.size())
            .mapToObj(index -> new Host(hosts.get(index).address(), tasks.get(index)))
            .toList()
        : hosts;
  }

  /** By node: {@code 4(x2),3} is four on each of two nodes, then three on one. */
  public static List<Integer> counts(String text) {
    List<Integer> counts = new ArrayList<>();
    for (Matcher part = REPEATED.matcher(text); part.find(); ) {
      int nodes = part.group(2) == null ? 1 : Integer.parseInt(part.group(2));
      counts.addAll(Collections.nCopies(nodes, Integer.valueOf(part.group(1))));
    }
    return counts;
  }
}
