package ringside.machine.topology;

import java.util.List;
import ringside.fault.Warning;
import ringside.plan.CpuSet;

/**
 * A host as a file gives it.
 *
 * @param allowed the CPUs that whoever saved it could use; all of them where it does not say
 * @param warnings reasons to doubt the file
 */
public record SavedTopology(Topology host, CpuSet allowed, List<Warning> warnings) {
  /** The most that Linux can be built for. */
  static final int MOST_CPUS = 8192;

  /** Of GPUs, and of NICs. The paths between them grow with the square. */
  static final int MOST_DEVICES = 512;

  SavedTopology(Topology host) {
    this(host, host.cpus(), List.of());
  }
}
