package ringside.machine.placement;

import java.io.Serializable;
import java.util.List;
import ringside.fault.Warning;
import ringside.plan.AffinityMode;

/**
 * Where one host's ranks run.
 *
 * @param mode the one really used, never {@code AUTO}
 * @param assignments by local rank
 */
public record Placement(AffinityMode mode, List<Assignment> assignments, List<Warning> warnings)
    implements Serializable {}
