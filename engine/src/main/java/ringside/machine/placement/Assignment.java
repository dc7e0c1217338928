package ringside.machine.placement;

import java.io.Serializable;
import ringside.plan.CpuSet;

/**
 * Where one rank runs.
 *
 * @param gpu the ordinal among the visible GPUs, or {@link #NONE}
 * @param numa the node for its memory, or {@link #NONE} where no one node is local
 */
public record Assignment(int gpu, CpuSet cpus, int numa) implements Serializable {
  public static final int NONE = -1;
}
