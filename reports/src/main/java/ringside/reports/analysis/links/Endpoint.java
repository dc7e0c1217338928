package ringside.reports.analysis.links;

import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.plan.Wiring;
import ringside.run.GpuInfo;
import ringside.run.HostRecord;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * A rank as the end of links.
 *
 * @param place counts from 0 among a profile's ends, which are ordered by host
 * @param numa the node of its memory, or null where it was bound to none
 * @param gpuModel empty on host memory
 * @param nvLinkDomain the ID of its multi-node NVLink domain, or empty
 * @param isHost whether it stands for all ranks of its host, as in other tools' logs
 */
public record Endpoint(
    int place,
    int rank,
    String host,
    @Nullable Integer numa,
    Wiring wiring,
    String gpuModel,
    String nvLinkDomain,
    boolean isHost) {
  /** The chosen ranks of a launch, host by host. */
  static List<Endpoint> allOf(
      RunInfo run, LaunchInfo launch, Set<Integer> chosen, List<Wiring> wiringOfRank) {
    Map<String, String> domainsByHost = new HashMap<>();
    for (HostRecord host : run.hosts()) {
      host.ports().stream()
          .flatMap(port -> Stream.ofNullable(port.nvLinkDomain()))
          .forEach(domain -> domainsByHost.put(host.hostname(), domain));
    }
    List<Endpoint> ends = new ArrayList<>();
    launch.ranks().stream()
        .filter(info -> chosen.contains(info.rank()))
        .collect(inOrder(RankInfo::host))
        .values()
        .stream()
        .flatMap(List::stream)
        .forEach(info -> {
          int rank = info.rank();
          Wiring wiring =
              rank >= 0 && rank < wiringOfRank.size() ? wiringOfRank.get(rank) : Wiring.NONE;
          ends.add(
              new Endpoint(
                  ends.size(),
                  rank,
                  info.host(),
                  info.numa(),
                  wiring,
                  getGpuModel(info),
                  info.device() == null ? "" : domainsByHost.getOrDefault(info.host(), ""),
                  false));
        });
    return List.copyOf(ends);
  }

  static String getGpuModel(RankInfo rank) {
    GpuInfo gpu = rank.device();
    return gpu == null ? "" : gpu.model();
  }

  /** Its index on the host; empty on host memory. */
  public String gpu() {
    return wiring.gpu();
  }

  public String rail() {
    return wiring.rail();
  }

  /** Such as {@code rank 5 on node-b (GPU 1)}. */
  public String name() {
    return isHost
        ? host
        : "rank " + rank + " on " + host + (gpu().isEmpty() ? "" : " (GPU " + gpu() + ")");
  }

  boolean sharesHostWith(Endpoint other) {
    return host.equals(other.host);
  }

  /** What the hardware says of a link, before any timing. */
  String pathTo(Endpoint other) {
    if (!sharesHostWith(other)) {
      if (!nvLinkDomain.isEmpty() && nvLinkDomain.equals(other.nvLinkDomain)) {
        return "same NVLink domain";
      }
      if (rail().isEmpty() || other.rail().isEmpty()) {
        return "network";
      }
      return rail().equals(other.rail()) ? "network, same rail" : "network, across rails";
    }
    if (gpu().isEmpty()) {
      return Objects.equals(numa, other.numa) ? "same host" : "same host, across NUMA nodes";
    }
    return gpu().equals(other.gpu())
        ? "same GPU"
        : wiring.paths().getOrDefault(other.gpu(), "same host");
  }
}
