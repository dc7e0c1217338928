package ringside.reports.analysis.hosts;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.Result;
import ringside.run.GpuInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** Finds hosts that have fewer GPUs than the other hosts with their GPU model. */
final class GpuCounts {
  /** For each set of peers, the GPU count by host. */
  private final Map<List<Object>, Map<String, Integer>> countsByPeerKey = new LinkedHashMap<>();

  private GpuCounts() {}

  /** A measured run knows each host's GPUs; a log shows only those that its test used. */
  static Map<String, Evidence> findMissingGpus(
      RunInfo run, List<Result> results, List<LinkProfile> profiles) {
    GpuCounts counts = new GpuCounts();
    profiles.stream()
        .flatMap(profile -> profile.ends().stream())
        .filter(end -> !end.gpu().isEmpty())
        .forEach(end ->
            counts.add(List.of(end.gpuModel()), end.host(), end.wiring().paths().size() + 1));
    Set<Integer> seenLaunches = new HashSet<>();
    for (Result point : results) {
      if (point.isMean() && seenLaunches.add(point.firstLaunch())) {
        Map<String, List<RankInfo>> ranksByHost =
            run.ranksOf(point.firstLaunch()).stream().collect(inOrder(RankInfo::host));
        ranksByHost.forEach((host, ranks) -> {
          GpuInfo gpu = ranks.getFirst().device();
          String model = gpu == null ? "" : gpu.model();
          counts.add(List.of(model, point.series().op(), ranksByHost.size()), host, ranks.size());
        });
      }
    }
    Map<String, Evidence> missing = new HashMap<>();
    counts.countsByPeerKey.values().forEach(peers -> compareCounts(peers, missing));
    return missing;
  }

  private void add(List<Object> peerKey, String host, int gpuCount) {
    countsByPeerKey.computeIfAbsent(peerKey, _ -> new HashMap<>()).merge(host, gpuCount, Math::max);
  }

  private static void compareCounts(Map<String, Integer> peers, Map<String, Evidence> missing) {
    int maxCount = Collections.max(peers.values());
    Map<Integer, Long> hostCounts =
        peers.values().stream().collect(groupingBy(count -> count, counting()));
    peers.forEach((host, count) -> {
      // A divisor, such as 4 beside 8, is another node type unless this host is the exception.
      boolean isException =
          hostCounts.getOrDefault(count, 0L) == 1 && hostCounts.getOrDefault(maxCount, 0L) > 1;
      if (count < maxCount && (maxCount % count != 0 || isException)) {
        missing.putIfAbsent(host, new Evidence.FewerGpus(count, maxCount));
      }
    });
  }
}
