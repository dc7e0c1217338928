package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.run.PartTime;

class StepsTest {
  private static final double MS = 1e6;
  private static final Settings STEP =
      TestRun.settings("op", "step", "step", "<layer>", "step_digest", "1");

  @TempDir Path folder;
  private double extraMs;

  /** Two all_gathers of 4 ms, then three times 10 ms of all_reduce beside 6 ms of computation. */
  private TestRun run(double... overlapMsByLaunch) {
    Step.Stage gather = new Step.Stage(List.of(List.of(0)));
    Step.Stage overlap = new Step.Stage(List.of(List.of(2), List.of(1)));
    Step step =
        new Step(
            List.of(
                new Step.Part(
                    Settings.NONE.with("op", "all_gather").with("dtype", "int8"),
                    1024,
                    0,
                    List.of()),
                new Step.Part(Settings.NONE, 0, 6_000_000, List.of()),
                new Step.Part(Settings.NONE.with("op", "all_reduce"), 2048, 0, List.of())),
            List.of(gather, gather, overlap, overlap, overlap));
    TestRun run = new TestRun(folder.resolve("run"));
    run.plan.add(new Series(STEP, List.of(0L), List.of(TestRun.ALL_RANKS), step, List.of()));
    for (int launch = 0; launch < overlapMsByLaunch.length; launch++) {
      double both = overlapMsByLaunch[launch] * MS;
      run.parts =
          List.of(
              new PartTime(4 * MS, 4 * MS, 0),
              new PartTime(6 * MS, both, 10 * MS),
              new PartTime(10 * MS, both, 6 * MS));
      run.point(launch + 1, STEP, 0, TestRun.around((8 + extraMs) * MS + 3 * both));
    }
    return run;
  }

  @Test
  void aPartExposesWhatItsOverlapWouldSaveWithoutIt() {
    TestRun run = run(9.9, 9.8, 30);

    assertThat(run.report())
        .contains(
            "step <layer> takes 37.7 ms, and its computation alone 18.0 ms. Of its ops, part 3 (3 calls of all_reduce of 2 KiB) adds the most: 11.7 ms.")
        .noneMatch(sentence -> sentence.contains("progress"));
    assertThat(
            run.read("steps.csv").lines().map(line -> line.replaceFirst(",[^,]*,,,,,trial.*", "")))
        .hasSize(4)
        .endsWith(
            "<layer>,1,all_gather,1024,2,8000,8000",
            "<layer>,2,compute,0,3,18000,0",
            "<layer>,3,all_reduce,2048,3,30000,11700")
        .first()
        .asString()
        .startsWith("step,part,op,size_bytes,calls,alone_us,exposed_us,");
    assertThat(run.rows("results.csv").getFirst())
        .containsEntry("op", "step")
        .containsEntry("step", "<layer>")
        .containsEntry("busbw_GBps", "");
    assertThat(run.read("report.html") + run.read("plots/step-0-0.svg"))
        .contains("&lt;layer&gt;")
        .doesNotContain("<layer>");
  }

  @Test
  void aStepThatItsPartsDoNotAccountForSaysSo() {
    extraMs = 10;
    assertThat(run(10).report())
        .anyMatch(sentence ->
            sentence.contains("takes 48.0 ms") && sentence.contains("take only 38.0 ms"));
  }

  @Test
  void anOverlapThatTakesTheSumOfItsLanesIsNamed() {
    assertThat(run(15.5).report())
        .anyMatch(sentence ->
            sentence.startsWith(
                "MPI made next to no progress in the background in step <layer>: parts 2 and 3 take 15.5 ms together, where the computation alone takes 6.00 ms and the ops 10.0 ms."));
  }
}
