package ringside.reports.analysis.hosts;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.results.LoggedFailure;
import ringside.run.GpuInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;
import ringside.run.Slice;

/**
 * Attributes failed tests, stalls, throttling, slowdowns and slow groups to hosts. A fault on
 * several hosts makes none of them bad, but none of them good either until a bad host explains it.
 */
final class FaultEvidence {
  /** A healthy GPU under load reaches its power cap, so that reason is not among these. */
  private static final Pattern HARDWARE_THROTTLING =
      Pattern.compile("heat|hardware slowdown|power brake");

  private final RunInfo run;
  private final Map<String, List<Evidence>> provenByHost = new HashMap<>();
  private final Map<String, List<Evidence.Unattributed>> sharedByHost = new HashMap<>();

  FaultEvidence(RunInfo run) {
    this.run = run;
    addFailures(LoggedFailure.findAll(run));
    run.launches().stream()
        .flatMap(launch -> launch.ranks().stream())
        .forEach(this::addThrottlingAtStart);
  }

  private void addFailures(List<LoggedFailure> failures) {
    Set<String> causes =
        CommonCause.findHosts(run, failures.stream().map(LoggedFailure::hosts).collect(toSet()));
    boolean hasPassedTest = run.launches().stream().anyMatch(launch -> launch.failure() == null);
    for (LoggedFailure failure : failures) {
      Set<String> failedHosts = new HashSet<>(failure.hosts());
      failedHosts.retainAll(causes);
      // In a test of several hosts, the one that prints an error may only be waiting for the cause.
      String namedHost = failure.namedHost();
      if (namedHost != null && failure.isGpuError() && !failure.isIndirectError()) {
        failedHosts.add(namedHost);
      }
      boolean crashedAlone =
          failure.hosts().size() == 1 && !failure.isTruncation() && !failure.isIndirectError();
      // As in a measured run, a fault that every host has proves none of them bad.
      if (failedHosts.isEmpty()
          && (failure.isBandwidthVerdict() || (crashedAlone && hasPassedTest))) {
        failedHosts.addAll(failure.hosts());
      }
      Evidence evidence = new Evidence.FailedTest(failure);
      failedHosts.forEach(host -> addProven(host, evidence));
      addShared(failure.hosts(), evidence);
    }
  }

  private void addThrottlingAtStart(RankInfo rank) {
    GpuInfo gpu = rank.device();
    if (gpu != null && !gpu.throttleReasons().isEmpty()) {
      addThrottling(
          List.of(rank.host()),
          "GPU " + gpu.index() + ": " + String.join(", ", gpu.throttleReasons()));
    }
  }

  private void addThrottling(List<String> hosts, String detail) {
    if (HARDWARE_THROTTLING.matcher(detail).find()) {
      add(hosts, new Evidence.Throttled(detail));
    }
  }

  void addBurnIn(BurnIn burnIn) {
    for (List<Slice.Incident> incidents : burnIn.incidents()) {
      Slice.Incident longest =
          Collections.max(incidents, Comparator.comparingDouble(Slice.Incident::seconds));
      if (longest.what() == Slice.Happening.THROTTLING) {
        incidents.stream()
            .map(Slice.Incident::detail)
            .distinct()
            .forEach(detail -> addThrottling(longest.hosts(), detail));
      } else {
        add(longest.hosts(), new Evidence.Stalled(longest));
      }
    }
    for (Course.Decline decline : burnIn.declines()) {
      add(decline.course().curve().points().getFirst().hosts(run), new Evidence.Drifting(decline));
    }
  }

  void addSlowCycles(List<SlowCycles> tests) {
    Set<String> causes =
        CommonCause.findHosts(run, tests.stream().map(SlowCycles::hosts).collect(toSet()));
    for (SlowCycles test : tests) {
      Evidence evidence = new Evidence.Unsteady(test);
      test.hosts().stream().filter(causes::contains).forEach(host -> addProven(host, evidence));
      add(test.hosts(), evidence);
    }
  }

  /** Adds a fault that is proven if it involves a single host, and shared otherwise. */
  void add(List<String> hosts, Evidence evidence) {
    if (hosts.size() == 1) {
      addProven(hosts.getFirst(), evidence);
    } else {
      addShared(hosts, evidence);
    }
  }

  void addProven(String host, Evidence evidence) {
    provenByHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(evidence);
  }

  private void addShared(List<String> hosts, Evidence evidence) {
    Evidence.Unattributed shared = new Evidence.Unattributed(hosts, evidence);
    hosts.forEach(host -> sharedByHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(shared));
  }

  List<Evidence> getProven(String host) {
    return provenByHost.getOrDefault(host, List.of());
  }

  /** The first fault that the host took part in and that none of {@code badHosts} explains. */
  Optional<Evidence> findUnexplained(String host, Map<String, Evidence> badHosts) {
    return sharedByHost.getOrDefault(host, List.of()).stream()
        .filter(shared ->
            shared.hosts().stream()
                .map(badHosts::get)
                .noneMatch(cause -> cause != null && canExplain(cause, shared.fault())))
        .findFirst()
        .map(Evidence.class::cast);
  }

  /** A slow host explains a slow test, but no crash and no stall. */
  private static boolean canExplain(Evidence cause, Evidence fault) {
    return switch (fault) {
      case Evidence.FailedTest _, Evidence.Stalled _ ->
          cause instanceof Evidence.Sick || cause.getClass() == fault.getClass();
      default -> true;
    };
  }
}
