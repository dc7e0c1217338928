package ringside.runner.launch;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import ringside.plan.Host;

/**
 * Where a launcher is to start processes, numbered host by host.
 *
 * @param hosts each with exactly as many slots as processes
 * @param inLaunchersOrder whether the launcher would by itself take the hosts in this order
 * @param allocated whether Slurm holds the hosts, and has a count of its own for each
 * @param onlyHere whether the runner's host is the only one
 */
record HostSlots(List<Host> hosts, boolean inLaunchersOrder, boolean allocated, boolean onlyHere) {
  int processes() {
    return hosts.stream().mapToInt(Host::slots).sum();
  }

  boolean isEven() {
    return hosts.stream().map(Host::slots).distinct().count() == 1;
  }

  /** {@code a:2,b:1} */
  String counted() {
    return hosts.stream().map(Host::toString).collect(Collectors.joining(","));
  }

  /** {@code a,b} */
  String named() {
    return hosts.stream().map(Host::address).collect(Collectors.joining(","));
  }

  /** {@code a,a,b} */
  String spelledOut() {
    return hosts.stream()
        .flatMap(host -> Collections.nCopies(host.slots(), host.address()).stream())
        .collect(Collectors.joining(","));
  }
}
