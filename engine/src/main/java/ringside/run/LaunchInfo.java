package ringside.run;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import ringside.plan.Settings;

/**
 * What one launch ran on, as its ranks saw it.
 *
 * @param number counts from 1, in the order of starting
 * @param settings the words that hold for a launch
 * @param variables those of rank 0 that can affect timings
 * @param failure set only for an imported test that failed or whose output stops early
 */
public record LaunchInfo(
    int number,
    String experiment,
    Settings settings,
    List<String> command,
    List<Library> libraries,
    List<HostInfo> hosts,
    List<RankInfo> ranks,
    Map<String, String> variables,
    @Nullable LaunchFailure failure) {

  /** For a launch without a logged failure. */
  public LaunchInfo(
      int number,
      String experiment,
      Settings settings,
      List<String> command,
      List<Library> libraries,
      List<HostInfo> hosts,
      List<RankInfo> ranks,
      Map<String, String> variables) {
    this(number, experiment, settings, command, libraries, hosts, ranks, variables, null);
  }

  /** A library that the ranks loaded. */
  public record Library(String name, String version, String path) implements Serializable {}

  /** A machine that held ranks. */
  public record HostInfo(String name, String cpuModel, int cpus, long memoryBytes, String kernel)
      implements Serializable {}
}
