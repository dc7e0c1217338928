package ringside.rank;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import ringside.machine.survey.ThisHost;
import ringside.machine.survey.TuningVariables;
import ringside.plan.Words;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.wire.Message;

/** What a rank tells of itself and its host before any timing. */
record RankDescription(RankInfo rank, LaunchInfo.HostInfo host) implements Serializable {
  /** What mpirun sets anew for each launch, which would look like a change between runs. */
  private static final Pattern LAUNCHERS_OWN =
      Pattern.compile(
          "OMPI_MCA_(orte_|ess|pmix|initial_wdir|shmem_RUNTIME|num_procs|cpu_type|.*backing_directory).*");

  static RankDescription of(RankPlacement placement, Optional<RankGpu> gpu) {
    return new RankDescription(
        placement.readBack(gpu.map(RankGpu::info).orElse(null)), ThisHost.describe());
  }

  static Message.Started join(
      List<RankDescription> ranks, List<LaunchInfo.Library> libraries, RankPlacement placement) {
    Map<String, LaunchInfo.HostInfo> hosts = new LinkedHashMap<>();
    ranks.forEach(one -> hosts.putIfAbsent(one.host.name(), one.host));
    Map<String, String> variables = new TreeMap<>(System.getenv());
    variables.putAll(placement.variables());
    variables.values().removeIf(Words.UNSET::equals);
    variables.keySet().removeIf(name -> !affectsTimings(name));
    return new Message.Started(
        libraries,
        List.copyOf(hosts.values()),
        ranks.stream().map(RankDescription::rank).toList(),
        variables);
  }

  private static boolean affectsTimings(String name) {
    return TuningVariables.include(name)
        || (name.startsWith("OMPI_MCA_") && !LAUNCHERS_OWN.matcher(name).matches());
  }
}
