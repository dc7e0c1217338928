package ringside.reports.analysis.hosts;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/** Finds the hosts that a fault follows through tests on different sets of hosts. */
final class CommonCause {
  /** A single faulty test does not tell which of its hosts caused the fault. */
  private static final int MIN_FAULTY_TESTS = 2;

  private CommonCause() {}

  /**
   * Returns each host that is in more faulty tests than passed ones, counting only faulty tests
   * whose other hosts all passed a test. Tests on a single host use no network and are ignored.
   *
   * @param faultySets the sorted hosts of each test that showed the fault
   */
  static Set<String> findHosts(RunInfo run, Set<List<String>> faultySets) {
    if (faultySets.size() < MIN_FAULTY_TESTS) {
      return Set.of();
    }
    Map<String, Long> passCounts =
        run.launches().stream()
            .filter(launch -> launch.failure() == null)
            .map(launch -> launch.ranks().stream().map(RankInfo::host).distinct().sorted().toList())
            .distinct()
            .filter(hosts -> hosts.size() > 1 && !faultySets.contains(hosts))
            .flatMap(List::stream)
            .collect(groupingBy(host -> host, counting()));
    Map<String, Integer> faultCounts = new HashMap<>();
    for (List<String> hosts : faultySets) {
      List<String> neverPassed = hosts.stream().filter(h -> !passCounts.containsKey(h)).toList();
      if (hosts.size() > 1 && neverPassed.size() <= 1) {
        (neverPassed.isEmpty() ? hosts : neverPassed)
            .forEach(host -> faultCounts.merge(host, 1, Integer::sum));
      }
    }
    return faultCounts.entrySet().stream()
        .filter(host ->
            host.getValue() >= MIN_FAULTY_TESTS
                && host.getValue() > passCounts.getOrDefault(host.getKey(), 0L))
        .map(Map.Entry::getKey)
        .collect(toSet());
  }
}
