package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static ringside.reports.TestRun.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.plan.Series;
import ringside.reports.render.page.HistoryPage;
import ringside.run.Check;
import ringside.run.RunInfo.Status;

/** What a report says first, and how it names its run. */
class ReportOpeningTest {
  @TempDir Path folder;

  private static List<String> whatToDo(TestRun run) {
    String[] sections = run.read("report.md").split("\n## ", -1);
    assertThat(sections[1]).startsWith("What to do");
    return sections[1].lines().filter(line -> line.startsWith("- ")).toList();
  }

  @Test
  void manyFaultsTakeFiveLinesAndLeaveNoFiguresToPlanWith() {
    TestRun run = new TestRun(folder).curve(1, settings("op", "all_gather"), size -> 1e3 + size);
    IntStream.range(0, 9)
        .forEach(root ->
            run.noted(settings("op", "reduce", "root", "" + root), 8, Check.WRONG, "rank 1", 1000));
    run.report();

    assertThat(whatToDo(run))
        .hasSize(5)
        .allMatch(line -> line.contains("gave wrong data at 8 B"))
        .last()
        .asString()
        .endsWith("Findings has 4 more.");
  }

  @Test
  void aRunThatFailedOnlyByWrongDataIsNotCalledIncomplete() {
    TestRun run = new TestRun(folder).noted(settings(), 8, Check.WRONG, "rank 1", 1000);
    run.store().finish(Status.FAILED, null);
    run.reportAsItIs();

    assertThat(whatToDo(run)).singleElement().asString().contains("gave wrong data at 8 B");
  }

  @Test
  void aSweepSaysWhichValueToPrefer() {
    TestRun run = new TestRun(folder);
    run.curve(1, settings("in_place", "false"), size -> 2e3 + 2 * size)
        .curve(1, settings("in_place", "true"), size -> 1e3 + size)
        .report();

    assertThat(whatToDo(run))
        .first()
        .isEqualTo("- Prefer in_place=true at 8 B to 64 MiB: the next value takes 100% longer.");
  }

  @Test
  void aComparisonIsDrawnAndItsTimesNameTheirStatistic() {
    TestRun run = TestRun.withFailedGates(folder);

    assertThat(whatToDo(run))
        .satisfiesExactly(
            line -> assertThat(line).contains("t\\:1"),
            line -> assertThat(line).contains("all_reduce at 8 B to 16 MiB takes 2.00 times"));
    assertThat(run.read("report.md"))
        .containsSubsequence(
            "plots/time-against-1.svg",
            "plots/ratio-1.svg",
            "| baseline, robust mean | run, robust mean |",
            "plots/time-1.svg",
            "| median |",
            "| rank mean |");
  }

  @Test
  void aComparisonThatLeavesPointsUnjudgedHasSomethingToMend() {
    IntStream.rangeClosed(1, 6)
        .forEach(night -> threeLaunches("nights/" + night, 8L, 1L << 10, 1L << 20));
    Path nights = folder.resolve("nights");

    assertThat(whatToDo(threeLaunches("all", 8L, 1L << 10, 1L << 20).reportAgainst(nights)))
        .anyMatch(line -> line.contains("Nothing to mend"));
    assertThat(whatToDo(threeLaunches("fewer", 8L).reportAgainst(nights)))
        .anyMatch(line -> line.contains("lacks points of the baseline"))
        .noneMatch(line -> line.contains("Nothing to mend"));
  }

  private TestRun threeLaunches(String name, Long... sizes) {
    TestRun run = new TestRun(folder.resolve(name));
    run.plan.add(new Series(settings(), List.of(sizes), List.of(TestRun.ALL_RANKS)));
    for (int launch = 1; launch <= 3; launch++) {
      for (long size : sizes) {
        run.point(launch, settings(), size, TestRun.around((1 + launch / 200.0) * (1000 + size)));
      }
    }
    run.complete();
    return run;
  }

  @Test
  void theSlowestLinksListEachCauseFirstAndCountTheRest() {
    // Rank 13 has 38 links to other hosts.
    SimulatedLinks machine = new SimulatedLinks(folder, 20, 2);
    Reports.write(
        machine.run((a, b) ->
            a / 2 == b / 2 ? 200 : a == 13 || b == 13 ? 4 : a + b == 29 && a * b == 54 ? 11 : 23));

    String table = new TestRun(folder).read("report.md").split("their class first\n\n", -1)[1];
    List<String> rows = table.lines().skip(2).takeWhile(line -> line.startsWith("|")).toList();
    assertThat(rows).hasSize(30);
    assertThat(rows.get(0)).contains("| rank 13 on node-g (38 links) |");
    assertThat(rows.get(1))
        .matches("\\| rank 2 on node-b \\| rank 27 on node-n \\| 1[01]\\.\\d GB/s .* this link .*");
    assertThat(table).contains("9 more rows");
  }

  @Test
  void aLogGetsNoMapOfCpusThatItNeverNamed() {
    String log = "nccl-allreduce.log";

    assertThat(TestLog.of(folder, log, TestLog.sample(log)).reported().read("report.md"))
        .contains("| local rank |")
        .doesNotContain("read back from the kernel", "placement.svg");
  }

  @Test
  void oneStepAsksForMoreBeforeItBlamesARank() {
    SimulatedJob job = new SimulatedJob(4, SimulatedJob.TraceLayout.NEW);
    job.steps(
        1,
        () -> {
          job.compute(rank -> rank == 1 ? 9000 : 3000);
          job.allReduce(1 << 20, 500);
        });
    TraceReports.write(job.analysed(folder.resolve("traces")), folder.resolve("why"));

    assertThat(whatToDo(new TestRun(folder.resolve("why"))))
        .satisfies(lines -> assertThat(lines.getFirst()).contains("Profile five steps or more"))
        .anyMatch(line -> line.contains("of rank 1 on node-1"));
  }

  @Test
  void aTuningsConditionsThatDoNotFitAreCountedAndFollow() {
    TuningReports.write(
        SamplePages.tuning(List.of("One.", "Two.", "Three.", "Four.", "Five.")), folder);
    TestRun tuning = new TestRun(folder);

    assertThat(whatToDo(tuning))
        .containsExactly(
            "- Source tuning.env before your job.",
            "- One.",
            "- Two.",
            "- Three.",
            "- Four. Findings has 1 more.");
    assertThat(tuning.read("report.md"))
        .containsSubsequence("## Findings", "2.00 times as fast", "Five.", "## Rules");
  }

  @Test
  void aNightIsNamedByItsLabelAndLinksToItsHistory() throws IOException {
    HistoryTest.night(folder, 1, 1, "LL");
    TestRun night = new TestRun(folder.resolve("march/second"));
    night.label = "new <firmware>";
    night.noted(settings(), 8, Check.WRONG, "rank 1", 1000).complete();

    HistoryPage history = new HistoryPage(folder);
    assertThat(Files.readString(history.write())).contains(">new &lt;firmware&gt;</td>");
    assertThat(history.sentences().getFirst()).contains("run 2 (new <firmware>, ");
    night.reportAsItIs();
    assertThat(night.read("report.html"))
        .containsPattern("<title>trial: new &lt;firmware&gt; · \\d{4}-\\d\\d-\\d\\d ")
        .contains("href=\"../../history.html\">");
  }
}
