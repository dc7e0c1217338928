package ringside.rank.backend.nccl;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import ringside.fault.Warning;
import ringside.plan.DeviceKind;
import ringside.plan.HostIds;

/** The variables that a rank sets for NCCL or RCCL. The run records them with the user's own. */
public final class NcclVariables {
  /** RCCL's ways around its usual algorithms, each with the value that turns it off. */
  private static final Map<String, String> BYPASSES =
      new TreeMap<>(
          Map.of(
              "RCCL_MSCCL_ENABLE", "0",
              "RCCL_MSCCLPP_ENABLE", "0",
              "RCCL_DIRECT_ALLGATHER_DISABLE", "1"));

  private NcclVariables() {}

  /** What to change, given the variables as they are. One that the user has set stays. */
  public static Map<String, String> of(
      DeviceKind device, int rank, Function<String, Optional<String>> current) {
    Map<String, String> wanted = new TreeMap<>();
    if (device == DeviceKind.CUDA) {
      // nccl-tests asks for this in each communicator's configuration.
      wanted.put("NCCL_NVLINK_UTIL_CENTRIC_SCHED_ENABLE", "1");
    } else if (device == DeviceKind.HIP && forcesAlgorithm(current)) {
      wanted.putAll(BYPASSES);
    }
    wanted.keySet().removeIf(name -> current.apply(name).isPresent());
    current
        .apply(HostIds.VARIABLE)
        .filter(HostIds::differByRank)
        .ifPresent(id -> wanted.put(HostIds.VARIABLE, HostIds.ofRank(id, rank)));
    return wanted;
  }

  /** Where the user's own settings let RCCL pass over a forced algorithm. */
  static Optional<Warning> bypassWarning(Function<String, Optional<String>> current) {
    List<String> open =
        BYPASSES.entrySet().stream()
            .filter(off -> !current.apply(off.getKey()).equals(Optional.of(off.getValue())))
            .map(Map.Entry::getKey)
            .toList();
    return open.isEmpty() || !forcesAlgorithm(current)
        ? Optional.empty()
        : Optional.of(
            new Warning(
                "RCCL may pass over NCCL_ALGO and NCCL_PROTO, so their values may all time one algorithm.",
                "Unset " + String.join(" and ", open) + "."));
  }

  private static boolean forcesAlgorithm(Function<String, Optional<String>> current) {
    return Stream.of("NCCL_ALGO", "NCCL_PROTO").anyMatch(name -> current.apply(name).isPresent());
  }
}
