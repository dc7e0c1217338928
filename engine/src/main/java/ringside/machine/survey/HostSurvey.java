package ringside.machine.survey;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import ringside.machine.placement.ThisProcess;
import ringside.machine.placement.Zentorch;
import ringside.machine.topology.Ports;
import ringside.machine.topology.Sysfs;
import ringside.machine.topology.Topology;
import ringside.plan.CpuSet;
import ringside.plan.Settings;
import ringside.run.Port;

/**
 * All that scheduling needs to know of a host, as plain data.
 *
 * @param allowed the CPUs that ranks there may use
 */
public record HostSurvey(
    String name,
    Topology topology,
    CpuSet allowed,
    long freeMemoryBytes,
    Zentorch zentorch,
    GpuViews gpus,
    List<Port> ports,
    boolean hasRankArchive)
    implements Serializable {

  public static HostSurvey ofThisHost(GpuViews.Wanted views) {
    Topology topology = Sysfs.read();
    GpuViews gpus = GpuViews.take(views);
    return new HostSurvey(
        ThisHost.name(),
        topology,
        ThisProcess.allowedCpus(),
        FreeMemory.bytes(Path.of("/")),
        Zentorch.here(System.getenv()),
        gpus,
        Ports.read(Path.of("/sys"), topology, gpus.all()),
        RankArchive.isHere());
  }

  /** This host for a rank that has only its own GPU, as {@link #joined} takes it. */
  public static HostSurvey ofThisRank(GpuSurvey own) {
    return ofThisHost(new GpuViews.Wanted(List.of())).with(ThisProcess.allowedCpus(), own);
  }

  /** The host of these ranks, with the CPUs and GPUs that they have between them. */
  public static HostSurvey joined(List<HostSurvey> ranks) {
    return ranks
        .getFirst()
        .with(
            CpuSet.union(ranks.stream().map(HostSurvey::allowed).toList()),
            GpuSurvey.joined(ranks.stream().map(rank -> rank.gpus.seenBy(Settings.NONE)).toList()));
  }

  private HostSurvey with(CpuSet cpus, GpuSurvey seen) {
    return new HostSurvey(
        name,
        topology,
        cpus,
        freeMemoryBytes,
        zentorch,
        new GpuViews(Map.of(Map.of(), seen)),
        ports,
        hasRankArchive);
  }

  /** The physical cores among the allowed CPUs. */
  public int cores() {
    return (int) topology.cores().stream().filter(allowed::intersects).count();
  }
}
