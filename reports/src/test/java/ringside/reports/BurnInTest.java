package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.plan.Settings;
import ringside.reports.render.words.Statement;
import ringside.run.RunInfo;
import ringside.run.RunWriter;
import ringside.run.Slice;
import ringside.run.StoredRun;

/** Two hours in slices of a minute, with 3% of noise. */
class BurnInTest {
  private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
  private static final long MINUTE = 60_000;

  @TempDir Path folder;

  private List<String> findings(
      long seed, IntToDoubleFunction slowdown, Slice.Incident... incidents) {
    TestRun run = new TestRun(folder.resolve("run-" + seed));
    run.shared = Settings.NONE.with("duration", "2 h");
    RunWriter writer = run.point(1, TestRun.settings(), 1024, TestRun.around(5000)).store();
    Random random = new Random(seed);
    for (int minute = 0; minute < 120; minute++) {
      double[][] nanos = {
        {5000 * slowdown.applyAsDouble(minute) * (1 + 0.03 * random.nextGaussian())}
      };
      long from = START + minute * MINUTE;
      writer.append(
          new Slice(
              1,
              run.name,
              TestRun.settings(),
              List.of(1024L),
              from,
              from + MINUTE,
              10,
              nanos,
              minute == 0 ? List.of(incidents) : List.of()));
    }
    writer.finish(RunInfo.Status.COMPLETE, null);
    return Reports.read(StoredRun.open(run.folder)).findings().stream()
        .map(Statement::sentence)
        .toList();
  }

  @Test
  void steadyRunsAndPassingSpellsHaveNoDrift() {
    for (int seed = 0; seed < 20; seed++) {
      int spell = 6 * seed;
      assertThat(findings(seed, minute -> minute >= spell && minute < spell + 4 ? 2 : 1))
          .contains(
              "Burn-in: 'trial' went round 1200 more times in 120 min, of the 120 min asked for.")
          .noneMatch(line -> line.startsWith("Drift"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {25, 70, 90})
  void aLastingSlowdownIsNamedWithItsStart(int start) {
    assertThat(findings(1, minute -> minute < start ? 1 : 1.3))
        .filteredOn(line -> line.startsWith("Drift"))
        .singleElement()
        .asString()
        .contains("(" + start + " min in)", "on node-a and node-b");
  }

  @Test
  void aPauseExplainsTheStallBesideIt() {
    List<String> found =
        findings(
            1,
            _ -> 1,
            new Slice.Incident(Slice.Happening.PAUSE, START + 9000, List.of("node-b"), 2, "rank 3"),
            new Slice.Incident(
                Slice.Happening.STALL, START + 9000, List.of("node-a", "node-b"), 2, "all_reduce"),
            new Slice.Incident(
                Slice.Happening.THROTTLING, START + 30_000, List.of("node-a"), 0, "GPU 1: heat"));

    assertThat(found)
        .filteredOn(line -> line.matches("(Stall|Throttling).*"))
        .containsExactly(
            "Stall: rank 3 on node-b stood still for 2.00 s, until 2026-01-01T00:00:09Z (9 s in).",
            "Throttling: a GPU of node-a lowered its clock (GPU 1: heat) at 2026-01-01T00:00:30Z (30 s in).");
  }
}
