package ringside.machine.placement;

import java.io.Serializable;
import java.util.List;
import ringside.plan.CpuSet;

/**
 * The threads of a process that the kernel holds to one set of CPUs.
 *
 * @param threads their names
 */
public record ThreadMask(CpuSet cpus, List<String> threads) implements Serializable {}
