package ringside.rank;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import ringside.machine.ffi.Environment;
import ringside.machine.placement.Assignment;
import ringside.machine.placement.ThisProcess;
import ringside.machine.placement.ThreadMask;
import ringside.machine.placement.Zentorch;
import ringside.machine.survey.ThisHost;
import ringside.plan.AffinityMode;
import ringside.plan.CpuSet;
import ringside.run.GpuInfo;
import ringside.run.RankInfo;
import ringside.wire.RankArguments;

/** Puts this rank where the plan says, and tells where the kernel really has its threads. */
final class RankPlacement {
  private final RankEnvironment place;
  private final Assignment planned;
  private final boolean pinned;
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final Map<CpuSet, List<String>> threadsByMask = new LinkedHashMap<>();

  /** Call it before any library is loaded and any buffer is touched. */
  RankPlacement(RankArguments arguments, RankEnvironment place) {
    this.place = place;
    planned = arguments.assignments().get(place.rank());
    pinned = arguments.affinity() != AffinityMode.NONE;
    if (pinned) {
      ThisProcess.pin(planned);
    }
    if (!arguments.cpuVariables().isEmpty()) {
      Map<String, String> own =
          new LinkedHashMap<>(Zentorch.cpuVariables(ThisProcess.allowedCpus()));
      own.keySet().retainAll(arguments.cpuVariables());
      set(own);
    }
  }

  /** Changes variables for the C libraries that have yet to read them. */
  void set(Map<String, String> changes) {
    variables.putAll(changes);
    changes.forEach(Environment::set);
  }

  /** Those that it set, which {@code System.getenv} does not show. */
  Map<String, String> variables() {
    return variables;
  }

  /** Reads every thread's mask. One that was read before stays, as its thread may have ended. */
  RankInfo readBack(@Nullable GpuInfo device) {
    for (ThreadMask mask : ThisProcess.threadMasks()) {
      threadsByMask.putIfAbsent(mask.cpus(), mask.threads());
    }
    List<RankInfo.Mask> masks = new ArrayList<>();
    threadsByMask.forEach((cpus, names) -> masks.add(new RankInfo.Mask(cpus.toString(), names)));
    return new RankInfo(
        place.rank(),
        place.localRank(),
        place.localSize(),
        ThisHost.name(),
        ProcessHandle.current().pid(),
        CpuSet.union(threadsByMask.keySet()).toString(),
        pinned ? planned.cpus().toString() : "",
        List.copyOf(masks),
        orNull(planned.gpu()),
        pinned ? orNull(planned.numa()) : null,
        device);
  }

  private static @Nullable Integer orNull(int number) {
    return number == Assignment.NONE ? null : Integer.valueOf(number);
  }
}
