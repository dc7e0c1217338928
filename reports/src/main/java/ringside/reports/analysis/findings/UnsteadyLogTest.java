package ringside.reports.analysis.findings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import ringside.reports.analysis.hosts.SlowCycles;

/** An imported test with slow cycles, which the mean over all cycles hides. */
record UnsteadyLogTest(SlowCycles cycles) implements Finding.Diagnostic {
  @Override
  public FindingKind kind() {
    return FindingKind.DECLINE;
  }

  @Override
  public Map<String, String> subject() {
    Map<String, String> subject = new LinkedHashMap<>(cycles.point().series().columns());
    subject.put("hosts", String.join(" ", cycles.hosts()));
    subject.put("size_bytes", Long.toString(cycles.point().sizeBytes()));
    return subject;
  }

  @Override
  public Map<String, Double> figures() {
    return new TreeMap<>(
        Map.of(
            "ratio", cycles.getRatio(),
            "slow_cycles", (double) cycles.slowCount(),
            "first_slow_cycle", (double) cycles.firstSlowCycle()));
  }

  @Override
  public String message() {
    List<String> hosts = cycles.hosts();
    String location =
        switch (hosts.size()) {
          case 0 -> "";
          case 1, 2 -> " on " + String.join(" and ", hosts);
          default -> " on %s and %s other hosts".formatted(hosts.getFirst(), hosts.size() - 1);
        };
    return "Slow cycles" + location + ": " + cycles.describeSlowdown() + ".";
  }

  @Override
  public String fix() {
    return "Check temperatures, clocks and other traffic during those cycles.";
  }
}
