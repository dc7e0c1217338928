package ringside.reports.analysis.results;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.run.Check;
import ringside.run.LaunchFailure;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo;

/**
 * An imported test that did not end normally.
 *
 * @param hosts all that took part, sorted
 * @param namedHost the host that printed {@code message}, or null if the log does not say
 */
public record LoggedFailure(
    int launch, List<String> hosts, String message, @Nullable String namedHost) {
  private static final Pattern BANDWIDTH_VERDICT =
      Pattern.compile("^(?:Avg bus bandwidth|average_bus_bandwidth)");
  private static final Pattern GPU_ERROR = Pattern.compile("(?i)(?:cuda|hip) (?:failure|error)");

  private static final Pattern INDIRECT_ERROR =
      Pattern.compile("(?i)remote process|timeout|invalid (?:argument|usage)|incompatible");

  public static List<LoggedFailure> findAll(RunInfo run) {
    List<LoggedFailure> failures = new ArrayList<>();
    for (LaunchInfo launch : run.launches()) {
      LaunchFailure failure = launch.failure();
      if (failure != null) {
        List<String> hosts =
            Stream.concat(
                    launch.ranks().stream().map(RankInfo::host), Stream.ofNullable(failure.host()))
                .distinct()
                .sorted()
                .toList();
        failures.add(new LoggedFailure(launch.number(), hosts, failure.message(), failure.host()));
      }
    }
    return failures;
  }

  /** Removes the points that only an aborted test measured, except those with wrong data. */
  public static List<Result> excludeAborted(RunInfo run, List<Result> results) {
    Set<Integer> aborted =
        findAll(run).stream()
            .filter(failure -> !failure.isBandwidthVerdict())
            .map(LoggedFailure::launch)
            .collect(toSet());
    return results.stream()
        .filter(point ->
            point.check() == Check.WRONG
                || !aborted.contains(point.firstLaunch())
                || point.launches().stream().anyMatch(times -> !aborted.contains(times.launch())))
        .toList();
  }

  /** Whether the test ran to its end and missed its own {@code NCCL_TESTS_MIN_BW}. */
  public boolean isBandwidthVerdict() {
    return BANDWIDTH_VERDICT.matcher(message).find();
  }

  /** Whether the log ends without an error message, so the file may be what is incomplete. */
  public boolean isTruncation() {
    return message.startsWith("the log stops at line");
  }

  /** Whether a healthy host prints it too: after a peer's failure, or for a misconfigured test. */
  public boolean isIndirectError() {
    return INDIRECT_ERROR.matcher(message).find();
  }

  /** Whether it is an error of the named host's own GPU, which no peer can have caused. */
  public boolean isGpuError() {
    return GPU_ERROR.matcher(message).find();
  }
}
