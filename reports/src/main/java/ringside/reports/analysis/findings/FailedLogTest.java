package ringside.reports.analysis.findings;

import java.util.Map;
import java.util.TreeMap;
import ringside.reports.analysis.results.LoggedFailure;

/** An imported test that reports its own failure. */
record FailedLogTest(LoggedFailure failure) implements Finding.Diagnostic {
  @Override
  public FindingKind kind() {
    return FindingKind.TEST_FAILED;
  }

  @Override
  public Map<String, String> subject() {
    String hosts = String.join(" ", failure.hosts());
    String namedHost = failure.namedHost();
    return namedHost == null
        ? Map.of("hosts", hosts)
        : new TreeMap<>(Map.of("host", namedHost, "hosts", hosts));
  }

  @Override
  public Map<String, Double> figures() {
    return Map.of("launch", (double) failure.launch());
  }

  @Override
  public String message() {
    return "%s failed%s: \"%s\"."
        .formatted(
            switch (failure.hosts().size()) {
              case 0 -> "A test";
              case 1, 2 -> "The test of " + String.join(" and ", failure.hosts());
              default -> "A test of " + failure.hosts().size() + " hosts";
            },
            failure.namedHost() == null ? "" : " on " + failure.namedHost(),
            failure.message());
  }

  @Override
  public String fix() {
    return failure.isBandwidthVerdict()
        ? "Check the network of these hosts, or the test's NCCL_TESTS_MIN_BW."
        : "Check the kernel log of its hosts, and rerun it with NCCL_DEBUG=WARN.";
  }
}
