package ringside.reports.analysis.hosts;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import ringside.plan.BackendKind;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.reports.analysis.links.Link;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Result;
import ringside.run.GpuInfo;
import ringside.run.LaunchInfo;
import ringside.run.Port;
import ringside.run.Port.Medium;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** The nominal rates of a run's hardware, and what share of them its links and points reach. */
public final class Ceiling {
  private final RunInfo run;
  private final Map<String, List<Port>> portsByHostname = new HashMap<>();
  private final Map<String, Double> linkRates = new HashMap<>();
  private final Set<Integer> launchesWithoutMnnvl;

  public Ceiling(RunInfo run) {
    this.run = run;
    launchesWithoutMnnvl =
        run.launches().stream()
            .filter(launch ->
                "0".equals(launch.variables().get("NCCL_MNNVL_ENABLE"))
                    || "1".equals(launch.variables().get("NCCL_P2P_DISABLE")))
            .map(LaunchInfo::number)
            .collect(toSet());
    run.hosts().forEach(host -> portsByHostname.put(host.hostname(), host.ports()));
    run.plan()
        .forEach(one ->
            one.settings()
                .find(Words.LINK_RATE)
                .ifPresent(rate -> linkRates.put(one.name(), rate)));
    portsByHostname.values().removeIf(List::isEmpty);
  }

  /** As a share; NaN where no nominal rate is known. */
  public double efficiency(LinkProfile profile, Link link) {
    if (isUnknown()) {
      return Double.NaN;
    }
    double nominal;
    List<RankInfo> all = run.ranksOf(profile.launch());
    List<RankInfo> ends =
        link.ranks().stream().filter(rank -> rank < all.size()).map(all::get).toList();
    if (link.crossesHosts()
        && groupByNode(ends, reachesNvLinkDomain(profile.settings(), profile.launch())).size()
            != 1) {
      nominal =
          Math.min(
              nicGBps(profile.experiment(), link.a().host(), link.a().rail()),
              nicGBps(profile.experiment(), link.b().host(), link.b().rail()));
    } else {
      nominal = withinHostGBps(ends);
    }
    return share(link.cost().bandwidthGBps(), nominal);
  }

  /** Likewise. Across nodes it counts what must enter a node, whatever the algorithm. */
  public double efficiency(Result point) {
    if (isUnknown() || !point.isSound() || point.series().op().has(Op.Trait.UNEVEN)) {
      return Double.NaN;
    }
    Op op = point.series().op();
    List<RankInfo> ranks = point.ranks(run);
    if (op.has(Op.Trait.ROUND_TRIP)) {
      ranks = ranks.stream().limit(2).toList();
    }
    double algbw = point.algbwGBps().orElse(Double.NaN);
    if (op.has(Op.Trait.COPIES)) {
      return op == Op.DEVICE_TO_DEVICE ? Double.NaN : share(algbw, least(ranks, this::slotGBps));
    }
    Collection<List<RankInfo>> nodes =
        groupByNode(ranks, reachesNvLinkDomain(point.series().settings(), point.firstLaunch()));
    if (nodes.size() < 2) {
      return share(point.busbwGBps().orElse(Double.NaN), withinHostGBps(ranks));
    }
    double highest = 0;
    for (List<RankInfo> node : nodes) {
      double outside = 1 - (double) node.size() / ranks.size();
      double crossing =
          switch (op) {
            case ALL_TO_ALL -> node.size() * outside;
            case GATHER, SCATTER -> outside;
            default -> op.busFactor(nodes.size());
          };
      highest = Math.max(highest, share(algbw * crossing, getNetworkGBps(point, node)));
    }
    return highest;
  }

  /** The rate of the NICs that the ranks of {@code node} can use at once in this point's op. */
  private double getNetworkGBps(Result point, List<RankInfo> node) {
    String experiment = point.series().experiment();
    Op op = point.series().op();
    if (op.has(Op.Trait.ROUND_TRIP) || op == Op.SENDRECV) {
      return least(node, rank -> nicGBps(experiment, rank.host(), ""));
    }
    return node.stream().collect(groupingBy(RankInfo::host, counting())).entrySet().stream()
        .mapToDouble(host ->
            Math.min(host.getValue(), fastestNics(host.getKey()))
                * nicGBps(experiment, host.getKey(), ""))
        .sum();
  }

  /** NCCL sends over NVLink between the hosts of one domain, unless it is told not to. */
  private boolean reachesNvLinkDomain(Settings settings, int launchNumber) {
    return settings.find(Words.BACKEND).equals(Optional.of(BackendKind.NCCL))
        && !launchesWithoutMnnvl.contains(launchNumber);
  }

  /** A node is a multi-node NVLink domain where {@code joinsDomains} is set, and else a host. */
  private Collection<List<RankInfo>> groupByNode(List<RankInfo> ranks, boolean joinsDomains) {
    return ranks.stream()
        .collect(
            groupingBy(rank ->
                ofGpu(rank, Medium.GPU_LINK)
                    .map(Port::nvLinkDomain)
                    .filter(domain -> joinsDomains && domain != null)
                    .findAny()
                    .orElse(rank.host())))
        .values();
  }

  private boolean isUnknown() {
    return portsByHostname.isEmpty() && linkRates.isEmpty();
  }

  private static double share(double reached, double nominal) {
    return nominal > 0 ? reached / nominal : Double.NaN;
  }

  /** The script's rate; else that of the NIC of this name, or without one of the fastest. */
  private double nicGBps(String experiment, String host, String name) {
    return linkRates.getOrDefault(
        experiment,
        nics(host).stream()
            .filter(port -> name.isEmpty() || port.device().equals(name))
            .mapToDouble(Port::rateGBps)
            .max()
            .orElse(Double.NaN));
  }

  private long fastestNics(String host) {
    double fastest = nics(host).stream().mapToDouble(Port::rateGBps).max().orElse(0);
    return Math.max(
        1,
        nics(host).stream()
            .filter(port -> port.rateGBps() == fastest)
            .map(port -> Objects.requireNonNullElse(port.physicalFunction(), port.device()))
            .distinct()
            .count());
  }

  /** Those with RDMA, if any is up. */
  private List<Port> nics(String host) {
    List<Port> rdma = ports(host, Medium.RDMA).filter(port -> port.rateGBps() > 0).toList();
    return rdma.isEmpty() ? ports(host, Medium.ETHERNET).toList() : rdma;
  }

  /** What the worst-linked GPU can send to the others: by NVLink or xGMI, else through its slot. */
  private double withinHostGBps(List<RankInfo> ranks) {
    Set<String> gpus = ranks.stream().map(Ceiling::address).collect(toSet());
    // The hosts of an NVLink domain have their GPUs at the same PCI addresses.
    if (ranks.stream().map(rank -> rank.host() + " " + address(rank)).distinct().count() < 2) {
      return Double.NaN;
    }
    return least(
        ranks,
        rank -> {
          double linked =
              ofGpu(rank, Medium.GPU_LINK)
                  .filter(port -> port.peer().isEmpty() || gpus.contains(port.peer()))
                  .mapToDouble(Port::rateGBps)
                  .sum();
          return linked == 0 ? slotGBps(rank) : linked;
        });
  }

  /** The rate of a GPU's link to its CPU, as it would be had it trained to its maximum. */
  private double slotGBps(RankInfo rank) {
    return ofGpu(rank, Medium.GPU_LINK)
        .filter(port -> port.peer().equals(Port.CPU_PEER))
        .findAny()
        .or(() ->
            Optional.ofNullable(rank.device())
                .map(GpuInfo::pcieLink)
                .map(link -> link.toMaximumPort(address(rank))))
        .or(() -> ofGpu(rank, Medium.PCIE).findAny())
        .map(Port::rateGBps)
        .orElse(Double.NaN);
  }

  private static double least(List<RankInfo> ranks, ToDoubleFunction<RankInfo> rate) {
    return ranks.stream().mapToDouble(rate).min().orElse(Double.NaN);
  }

  private Stream<Port> ofGpu(RankInfo rank, Medium medium) {
    return ports(rank.host(), medium).filter(port -> port.device().equals(address(rank)));
  }

  private Stream<Port> ports(String host, Medium medium) {
    return portsByHostname.getOrDefault(host, List.of()).stream()
        .filter(port -> port.medium() == medium);
  }

  private static String address(RankInfo rank) {
    GpuInfo gpu = rank.device();
    return gpu == null ? "" : gpu.pci();
  }
}
