package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static ringside.reports.TestRun.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.BadInput;
import ringside.fault.Warning;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.reports.analysis.compare.Overlay;
import ringside.reports.render.page.OverlayReport;
import ringside.run.Check;

class OverlayTest {
  private static final List<Long> SIZES = List.of(1L << 10, 1L << 15, 1L << 20);

  @TempDir Path folder;

  /** Each of its series takes these microseconds at the three sizes. */
  private TestRun run(String name, List<Settings> series, double... micros) {
    TestRun run = new TestRun(folder.resolve(name));
    for (Settings settings : series) {
      run.plan.add(new Series(settings, SIZES, List.of(TestRun.ALL_RANKS)));
      for (int at = 0; at < micros.length; at++) {
        run.point(1, settings, SIZES.get(at), TestRun.around(1000 * micros[at]));
      }
    }
    return run;
  }

  private Path plain(String name, double... micros) {
    return run(name, List.of(settings()), micros).complete();
  }

  private static Map<String, String> files(Path... runs) {
    return OverlayReport.of(Overlay.of(List.of(runs))).files();
  }

  private static String markdown(Path... runs) {
    return files(runs).get("report.md");
  }

  @Test
  void runsAreHeldAgainstTheFirstWithWhatDiffersInTheirSetUp() {
    TestRun ring = run("a", List.of(settings("env.NCCL_ALGO", "Ring")), 10, 20, 100);
    TestRun tree = run("b", List.of(settings("env.NCCL_ALGO", "Tree")), 5, 22, 300);
    tree.label = "with trees";
    ring.label = "with rings";

    Map<String, String> files = files(ring.complete(), tree.complete());

    assertThat(files.get("report.md"))
        .containsSubsequence(
            "# with trees against with rings",
            "Start with all_reduce at 1 MiB, where with trees takes 3.00 times as long",
            "what differs: variable NCCL_ALGO.",
            "takes 1.10 times as long as with rings (the median over 3 sizes), from 0.500 at 1 KiB to 3.00 at 1 MiB.",
            "plots/ratio-1.svg",
            "| variable NCCL_ALGO | Ring | Tree |",
            "| all_reduce | 32 KiB | 20.0 µs | 22.0 µs | 1.10 | median |");
    // From 0.5 to 4 on a log axis that is 300 high, a ratio of 1 lies a third of the way up.
    assertThat(files.get("plots/ratio-1.svg"))
        .contains("points=\"64.0,236.0 376.0,236.0 688.0,236.0\"", "points=\"64.0,336.0 ");
  }

  @Test
  void besideALogARunIsDrawnByItsRankMean() {
    Path log =
        TestLog.of(folder, "osu-allgather.log", TestLog.sample("osu-allgather.log")).run.folder();
    Path measured = run("ours", List.of(settings("op", "all_gather")), 10, 20, 100).complete();

    // A test run's ranks have means of 700 and 900 ns.
    assertThat(markdown(log, measured))
        .contains("| all_gather | 32 KiB | 32.0 µs | 800 ns | 0.0250 | rank mean |", "Beside a log")
        .contains("| all_gather | 32 MiB | 2.10 ms | \\- | \\- | rank mean |")
        .doesNotContain("OMPI_MCA_btl");
  }

  @Test
  void differentWorkSharesTheAxesWithAWarning() {
    Path wide = run("wide", List.of(settings("ranks", "8")), 20).complete();

    assertThat(markdown(plain("narrow", 10), wide))
        .contains("wide takes 2.00 times as long as narrow at 1 KiB", "The runs differ in ranks")
        .contains("| ranks | 4 | 8 |");
  }

  @Test
  void aLoneCurveMeetsItsLikeInASweepOrElseEachValue() {
    Path types = run("types", List.of(settings(), settings("dtype", "int8")), 20).complete();
    List<Settings> algorithms = List.of(settings("env.A", "ring"), settings("env.A", "tree"));
    Path lone = plain("lone", 10);

    assertThat(markdown(lone, types))
        .contains("| all_reduce, float32 | 1 KiB | 10.0 µs | 20.0 µs | 2.00 | median |")
        .contains("| all_reduce, int8 | 1 KiB | \\- | 20.0 µs | \\- | median |");
    assertThat(markdown(lone, run("swept", algorithms, 30).complete()))
        .contains("A=ring: swept takes 3.00 times", "A=tree: swept takes 3.00 times");
  }

  @Test
  void runsAreAlikeOnlyIfAllAreSoundAndHaveRatios() {
    Path first = plain("first", 10);
    Path same = plain("same", 10);
    TestRun wrong = run("wrong", List.of(settings()), 10);
    wrong.noted(settings(), 1 << 15, Check.WRONG, "rank 1", 1000);
    Path other = run("other", List.of(settings("op", "broadcast")), 10).complete();

    assertThat(markdown(first, same)).contains("Take the runs as alike");
    assertThat(markdown(first, wrong.complete()))
        .containsPattern("What to do\\s+- Open the report of wrong first")
        .doesNotContain("Take the runs as alike");
    assertThat(markdown(first, same, other)).doesNotContain("Take the runs as alike");
  }

  @Test
  void whatCannotBeDrawnIsTold() {
    TestRun wrong = run("wrong", List.of(settings("op", "broadcast")), 10);
    wrong.noted(settings(), 1 << 10, Check.WRONG, "rank 1", 1000);
    wrong.warnings.add(new Warning("4 ranks share 2 cores.", "Use fewer."));
    TestRun empty = new TestRun(folder.resolve("empty"));
    empty.store();
    Path links = new SimulatedLinks(folder.resolve("pairs"), 2, 1).run((_, _) -> 20).folder();

    assertThat(markdown(plain("first", 10), wrong.complete(), empty.folder, links))
        .contains(
            "no run shares a point with it",
            "wrong gave wrong data at 1 point",
            "the report of wrong before you quote its times: it has 1 warning",
            "wrong has no point with the op, size and swept values of one in first",
            "empty is not complete",
            "The links of pairs are not drawn")
        .doesNotContain("ratio-1.svg");
    assertThat(markdown(empty.folder, links)).doesNotContain("plots/");
  }

  @Test
  void aBarrierHasARatioButNoPlot() {
    List<Path> runs =
        IntStream.of(1, 3)
            .mapToObj(micros ->
                new TestRun(folder.resolve("run" + micros))
                    .point(1, settings("op", "barrier"), 0, 1000 * micros)
                    .complete())
            .toList();

    assertThat(markdown(runs.getFirst(), runs.getLast()))
        .contains("barrier: run3 takes 3.00 times as long as run1.")
        .doesNotContain("plots/");
  }

  @Test
  void eightRunsKeepTheirNamesApartAndNineAreRefused() throws IOException {
    Path run = plain("same", 10);

    assertThat(Overlay.of(Collections.nCopies(8, run)).runs())
        .extracting(Overlay.NamedRun::name)
        .doesNotHaveDuplicates();
    assertThat(markdown(Collections.nCopies(8, run).toArray(Path[]::new))).contains("as alike");
    assertThatThrownBy(() -> Overlay.of(Collections.nCopies(9, run)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("2 to 8 runs, not 9");
    Path log = Files.writeString(folder.resolve("job.log"), "");
    assertThatThrownBy(() -> Overlay.of(List.of(run, log))).hasMessageContaining("import " + log);
  }
}
