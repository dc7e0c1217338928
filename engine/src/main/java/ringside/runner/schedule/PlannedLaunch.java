package ringside.runner.schedule;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import ringside.machine.placement.Assignment;
import ringside.wire.Job;

/**
 * One start of the launcher.
 *
 * @param assignments by world rank
 * @param pciAddresses of the ranks' GPUs, by world rank; none on host memory
 * @param crowded whether ranks share CPUs, so that a waiting one must yield
 * @param bytesPerRank the buffers, and what MPI may take beside them
 * @param profileVariables those that are the same for every rank
 */
public record PlannedLaunch(
    Job job,
    Layout layout,
    List<Assignment> assignments,
    List<String> pciAddresses,
    boolean crowded,
    long bytesPerRank,
    Map<String, String> profileVariables) {
  /** Whether these arguments ask the launcher itself to bind the ranks. */
  static boolean bindsRanks(List<String> launcherArguments) {
    String line =
        String.join(" ", launcherArguments).replaceAll("--?(bind-to|cpu-bind)[ =]no(ne)?\\b", "");
    return Stream.of(line.split(" ", -1)).anyMatch(PlannedLaunch::concernsBinding);
  }

  public static boolean concernsBinding(String launcherArgument) {
    return launcherArgument.matches(
        "--?(bind-to|cpu-set|cpu-list|rankfile|cpu-bind).*|(?i).*:pe=\\d+.*");
  }

  public PlannedLaunch withJob(Job other) {
    return new PlannedLaunch(
        other, layout, assignments, pciAddresses, crowded, bytesPerRank, profileVariables);
  }
}
