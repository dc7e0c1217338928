package ringside.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host that the run was given.
 *
 * @param host as the script or Slurm names it
 * @param hostname as it names itself; empty if no rank was planned on it
 * @param leftOutFrom the first experiment that went on without it
 */
public record HostRecord(
    String host,
    String hostname,
    List<Port> ports,
    @Nullable Sickness sickness,
    @Nullable String leftOutFrom) {

  public static HostRecord of(String host, String hostname) {
    return new HostRecord(host, hostname, List.of(), null, null);
  }

  public HostRecord described(String name, List<Port> seen) {
    return new HostRecord(host, name, seen, sickness, leftOutFrom);
  }

  public HostRecord sickWith(Sickness found) {
    return new HostRecord(host, hostname, ports, found, leftOutFrom);
  }

  public HostRecord leftOut(String experiment) {
    return new HostRecord(host, hostname, ports, sickness, experiment);
  }
}
