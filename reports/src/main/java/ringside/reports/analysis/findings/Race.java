package ringside.reports.analysis.findings;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import ringside.reports.analysis.compare.Readings;
import ringside.reports.analysis.compare.SlowdownTest;
import ringside.reports.analysis.results.Result;
import ringside.run.RunInfo;

/** The values of one swept axis, held against each other by the judge of every comparison. */
final class Race {
  private final Map<Long, Map<String, Result>> bySize = new TreeMap<>();
  private final Map<String, Readings> readings = new HashMap<>();

  /** Of one leader against each other value. Those of all leaders would fill the heap. */
  private final Map<String, SlowdownTest> tests = new HashMap<>();

  private String leader = "";
  private final SlowdownTest.Rules rules;
  private boolean hidesLaunchNoise;

  /** {@code points} has each value's sound points, by size. */
  Race(Map<String, List<Result>> points, RunInfo run, long testsInRun) {
    rules = new SlowdownTest.Rules(SlowdownTest.DEFAULT_TOLERANCE, testsInRun);
    points.forEach((value, own) ->
        own.forEach(point ->
            bySize
                .computeIfAbsent(point.sizeBytes(), _ -> new LinkedHashMap<>())
                .put(value, point)));
    bySize.values().removeIf(runners -> runners.size() < 2);
    points.forEach((value, own) -> {
      if (!own.isEmpty() && !bySize.isEmpty()) {
        readings.put(value, Readings.of(own, run));
      }
    });
  }

  /** The sizes at which two values or more have a point. */
  Map<Long, Map<String, Result>> bySize() {
    return bySize;
  }

  /** Whether a lead was told that rests on one launch for each side, and so is no verdict. */
  boolean hidesLaunchNoise() {
    return hidesLaunchNoise;
  }

  boolean beats(String faster, String slower, long size) {
    if (!faster.equals(leader)) {
      leader = faster;
      tests.clear();
    }
    SlowdownTest test =
        tests.computeIfAbsent(
            slower,
            _ ->
                SlowdownTest.withinRun(
                    Objects.requireNonNull(readings.get(faster)),
                    Objects.requireNonNull(readings.get(slower)),
                    rules));
    Map<String, Result> runners = Objects.requireNonNull(bySize.get(size));
    Result first = Objects.requireNonNull(runners.get(faster));
    int at = test.find(size) >= 0 ? test.find(size) : test.find(first.series().alignedSize(size));
    if (at < 0) {
      return false;
    }
    if (test.isSlower(at) || test.showsNoise(at)) {
      return test.isSlower(at);
    }
    Result other = Objects.requireNonNull(runners.get(slower));
    hidesLaunchNoise |= first.firstLaunch() != other.firstLaunch();
    return test.isSuspect(at)
        && first.time(times -> times.median().high()) < other.time(times -> times.median().low());
  }
}
