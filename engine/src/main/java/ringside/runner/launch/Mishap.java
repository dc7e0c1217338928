package ringside.runner.launch;

import java.util.List;
import java.util.Optional;
import ringside.run.Point;
import ringside.run.Sickness;

/**
 * How a launch went wrong.
 *
 * @param point where, if it had begun one
 * @param sickness as a host that is to blame would have it
 * @param culprits the addresses of the hosts that the launch itself could name
 */
public record Mishap(Optional<Point> point, Sickness sickness, List<String> culprits) {}
