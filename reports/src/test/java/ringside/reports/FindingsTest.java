package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static ringside.reports.TestRun.ALL_RANKS;
import static ringside.reports.TestRun.SIZES;
import static ringside.reports.TestRun.around;
import static ringside.reports.TestRun.settings;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.run.Check;
import ringside.run.RunInfo.Status;

class FindingsTest {
  private static final Settings INT8 = settings("dtype", "int8");

  private TestRun run;

  @BeforeEach
  void startRun(@TempDir Path folder) {
    run = new TestRun(folder);
  }

  private List<String> winners() {
    return run.report().stream().filter(sentence -> sentence.startsWith("By ")).toList();
  }

  @Test
  void aCurveIsSummedUpByAlphaBetaAndPeakInTheScriptsUnit() {
    run.shared = Settings.NONE.with("unit", "Gbps");
    run.curve(1, settings(), size -> size < 4096 ? 500 + size / 4.0 : 3000 + size / 8.0);
    assertThat(run.report())
        .containsExactly(
            "all_reduce: alpha is 500 ns for 8 B to 2 KiB (plus 0.250 ns/B, median error 0.0%),"
                + " and beta 0.125 ns/B for 4 KiB to 64 MiB (plus 3.00 µs, median error 0.0%);"
                + " busbw peaks at 96.0 Gbit/s at 64 MiB;"
                + " the curve changes (protocol or cache) at 4 KiB."
                // Without 2 KiB, the line from 756 ns at 1 KiB to 3512 at 4 KiB gives 1675 for
                // 1012.
                + " Over all 24 sizes, the leave-one-out error is 0.0% (at worst 65%).");
  }

  @Test
  void sizesTooSmallForBetaAreSaidToBe() {
    run.curve(1, settings(), size -> 1e6 + size / 1e3);
    assertThat(run.report().getLast()).startsWith("Beta has not settled for all_reduce");
    assertThat(run.rows("fits.csv").getLast()).containsEntry("note", "beta has not settled");
  }

  @Test
  void eachRangeOfSizesHasItsWinnerAndMarginOrATie() {
    run.curve(1, settings(), _ -> 1000)
        .curve(1, INT8, size -> size <= 64 ? 500 : size <= 1024 ? 1020 : 1250);
    assertThat(winners())
        .containsExactly(
            "By dtype: at 8 B to 64 B, int8 is fastest (the next takes 100% longer);"
                + " at 128 B to 1 KiB, a tie (medians within 2.0%);"
                + " at 2 KiB to 64 MiB, float32 is fastest (the next takes 25% longer).");
  }

  @Test
  void overlappingOrMissingIntervalsGiveNoWinner() {
    run.point(1, settings(), 8, 500, 900, 1000, 1000, 1100, 2000)
        .point(1, INT8, 8, 900, 1100, 1200, 1200, 1300, 1400)
        .point(1, settings(), 16, 1000)
        .point(1, INT8, 16, 1500);
    assertThat(winners())
        .containsExactly("By dtype: at 8 B to 16 B, too noisy to call (medians up to 50% apart).");
  }

  @Test
  void mediansThatAreHardlyKnownAreCounted() {
    run.point(1, settings(), 8, around(1000))
        .point(1, settings(), 16, 1000)
        .point(1, settings(), 32, 500, 900, 1000, 1000, 1100, 2000);
    assertThat(run.report())
        .anyMatch(
            said -> said.startsWith("At 2 of 3 points, the median is not known to within 10%."));
  }

  @Test
  void singleLaunchesAreNotToldFromLaunchNoise() {
    run.curve(1, settings("env.ALGO", "(unset)"), _ -> 1000)
        .curve(2, settings("env.ALGO", "Tree"), _ -> 2000);
    List<String> findings = run.report();
    assertThat(findings.get(0)).contains("ALGO", "single launches", "launches 6");
    assertThat(findings.get(1))
        .contains("ALGO=(unset) is fastest")
        .endsWith("may be launch noise.");
  }

  @Test
  void repeatedLaunchesOfTwoSpeedsGiveNoWinner() {
    double[] speeds = {1000, 2300, 1000, 2300, 2300, 1000, 1000, 2300, 1000, 2300, 1000, 1000};
    for (int launch = 0; launch < speeds.length; launch++) {
      run.point(launch + 1, settings("env.A", "v" + launch % 2), 8, around(speeds[launch]));
    }
    assertThat(winners())
        .singleElement()
        .asString()
        .contains("too noisy to call")
        .doesNotContain("launch noise");
  }

  @Test
  void valuesThatShareLaunchesAreComparedWithinEach() {
    double[] speeds = {1000, 2300, 1100};
    for (int launch = 0; launch < speeds.length; launch++) {
      run.point(launch + 1, settings(), 8, around(speeds[launch]))
          .point(launch + 1, INT8, 8, around(speeds[launch] * (1.19 + launch / 200.0)));
    }
    assertThat(winners())
        .containsExactly("By dtype: at 8 B, float32 is fastest (the next takes 20% longer).");
  }

  @Test
  void theSlowestGroupStandsForItsValueAndGroupsOfAnotherSizeAreOtherWork() {
    run.group(settings("groups", "per_host"), 8, 0, List.of(0, 1), 500)
        .group(settings("groups", "per_host"), 8, 1, List.of(2, 3), 3000)
        .group(settings("groups", "across_hosts"), 8, 0, List.of(0, 2), 1000)
        .group(settings("groups", "across_hosts"), 8, 1, List.of(1, 3), 900)
        .point(1, settings("groups", "all"), 8, around(100));
    assertThat(winners())
        .containsExactly(
            "By groups: at 8 B, groups=across_hosts is fastest (the next takes 200% longer).");
  }

  @Test
  void aWordThatFollowsAnotherIsNoAxisOfItsOwn() {
    run.point(1, settings(), 8, around(1000))
        .point(2, settings("device", "cuda", "backend", "nccl"), 8, around(500));
    assertThat(winners()).singleElement().asString().startsWith("By device: at 8 B, device=cuda");
    assertThat(run.read("report.md")).contains("host memory and GPUs (cuda)");
  }

  @Test
  void opsAreNotRacedAgainstEachOther() {
    run.point(1, settings("reduction", "sum"), 8, around(1000))
        .point(1, settings("reduction", "max"), 8, around(3000))
        .point(1, settings("op", "broadcast"), 8, around(2000))
        .point(1, settings("op", "barrier"), 0, around(100));
    assertThat(winners())
        .containsExactly(
            "By reduction (all_reduce): at 8 B, reduction=sum is fastest (the next takes 200% longer).");
  }

  @Test
  void wrongDataLeadsAndNeverWins() {
    run.point(1, settings(), 8, around(1000))
        .point(1, settings("dtype", "int32"), 8, around(2000))
        .noted(INT8, 8, Check.WRONG, "rank 1, offset 4", around(10));
    assertThat(run.report().subList(0, 2))
        .containsExactly(
            "Wrong data: all_reduce, int8 at 8 B (rank 1, offset 4). Fits, plots and winners leave"
                + " this point out.",
            "By dtype: at 8 B, float32 is fastest (the next takes 100% longer; no result for int8).");
  }

  @Test
  void emulatedAndUnsupportedPointsAreNamed() {
    run.noted(settings(), 8, Check.OK, "emulated", 1000)
        .noted(settings(), 16, Check.UNSUPPORTED, "too many elements");
    assertThat(run.report())
        .anyMatch(sentence -> sentence.startsWith("The reduction is emulated for all_reduce"))
        .contains("Unsupported, so not measured: 1 point for all_reduce (too many elements).");
  }

  @Test
  void aRunThatDidNotFinishSaysSoFirst() {
    run.plan.add(new Series(settings(), SIZES, List.of(ALL_RANKS)));
    var writer = run.point(1, settings(), 8, 1000).store();
    assertThat(run.reportAsItIs().getFirst())
        .isEqualTo(
            "This run is partial: it is still running, or it was killed."
                + " It holds 1 of 24 planned measurements.");
    writer.finish(Status.PARTIAL, "Rank 1 died.");
    assertThat(run.reportAsItIs().getFirst()).contains("stopped early").endsWith("Rank 1 died.");
    writer.finish(Status.COMPLETE, null);
    assertThat(run.reportAsItIs().getFirst()).contains("has lost samples");
  }

  @Test
  void aRunThatFailedAtOnceStillHasReports() {
    run.store().finish(Status.FAILED, "No mpirun.");
    String said = "This run failed. It holds no points. Cause: No mpirun.";
    assertThat(run.reportAsItIs()).containsExactly(said);
    assertThat(List.of("report.md", "report.html", "junit.xml"))
        .allSatisfy(file -> assertThat(run.read(file)).contains(said));
  }

  @Test
  void aWideSweepIsCutShortOnTheConsoleAlone() {
    for (int root = 0; root < 10; root++) {
      run.point(1, settings("root", "" + root), 8, around(1000 + 100 * root));
    }
    assertThat(run.report()).hasSize(6).endsWith("The reports hold 6 more findings.");
    assertThat(run.read("report.md")).contains("root=9: the median is 1.90 µs");
  }
}
