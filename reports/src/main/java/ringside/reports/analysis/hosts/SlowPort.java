package ringside.reports.analysis.hosts;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import ringside.run.GpuInfo;
import ringside.run.HostRecord;
import ringside.run.LaunchInfo;
import ringside.run.Port;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * A port or slot that came up slower or narrower than the same one on other hosts, or than it can.
 *
 * @param isBelowOwnMaximum whether {@code usual} is the port's own maximum, and not its peers' rate
 */
public record SlowPort(String hostname, Port port, Port usual, boolean isBelowOwnMaximum) {
  public static List<SlowPort> allOf(RunInfo run) {
    Map<List<Object>, List<Map.Entry<String, Port>>> alike = new LinkedHashMap<>();
    for (HostRecord host : run.hosts()) {
      Set<String> nics =
          host.ports().stream()
              .filter(port ->
                  port.medium() == Port.Medium.RDMA || port.medium() == Port.Medium.ETHERNET)
              .map(Port::device)
              .collect(toSet());
      for (Port port : whole(host.ports())) {
        // On a lone host, a GPU's peers are its other GPUs.
        String role = run.hosts().size() == 1 && !nics.contains(port.device()) ? "" : port.device();
        alike
            .computeIfAbsent(List.of(role, port.medium()), _ -> new ArrayList<>())
            .add(Map.entry(host.hostname(), port));
      }
    }
    List<SlowPort> slow = new ArrayList<>(findDowntrainedSlots(run));
    Set<List<String>> downtrained =
        slow.stream().map(one -> List.of(one.hostname, one.port.device())).collect(toSet());
    for (List<Map.Entry<String, Port>> peers : alike.values()) {
      peers.removeIf(peer -> Double.isNaN(peer.getValue().rateGBps()));
      if (peers.isEmpty()) {
        continue;
      }
      List<Port> rising =
          peers.stream()
              .map(Map.Entry::getValue)
              .sorted(Comparator.comparingDouble(Port::rateGBps))
              .toList();
      Port usual = rising.get(rising.size() / 2);
      peers.stream()
          .filter(peer -> peer.getValue().rateGBps() < usual.rateGBps())
          .filter(peer ->
              usual.medium() != Port.Medium.PCIE
                  || !downtrained.contains(List.of(peer.getKey(), peer.getValue().device())))
          .forEach(peer -> slow.add(new SlowPort(peer.getKey(), peer.getValue(), usual, false)));
    }
    return slow;
  }

  /** A slot counts only if it was below its maximum in every launch that read it. */
  private static List<SlowPort> findDowntrainedSlots(RunInfo run) {
    Map<List<String>, SlowPort> fastest = new LinkedHashMap<>();
    for (LaunchInfo launch : run.launches()) {
      for (RankInfo rank : launch.ranks()) {
        GpuInfo gpu = rank.device();
        GpuInfo.PcieLink link = gpu == null ? null : gpu.pcieLink();
        if (gpu != null && link != null) {
          fastest.merge(
              List.of(rank.host(), gpu.pci()),
              new SlowPort(
                  rank.host(), link.toTrainedPort(gpu.pci()), link.toMaximumPort(gpu.pci()), true),
              BinaryOperator.maxBy(Comparator.comparingDouble(one -> one.port.rateGBps())));
        }
      }
    }
    return fastest.values().stream()
        .filter(one -> one.port.rateGBps() < one.usual.rateGBps())
        .toList();
  }

  /** With all of a GPU's links as one port, whichever peers they lead to. */
  private static Collection<Port> whole(List<Port> ports) {
    Map<List<Object>, Port> joined = new LinkedHashMap<>();
    for (Port port : ports) {
      joined.merge(
          List.of(port.device(), port.medium()),
          port,
          (one, other) ->
              new Port(one.device(), one.medium(), "", one.rateGBps() + other.rateGBps(), ""));
    }
    return joined.values();
  }
}
