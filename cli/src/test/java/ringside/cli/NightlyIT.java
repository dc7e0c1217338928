package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Measurement;
import ringside.run.StoredRun;

/** The shim moves the rank's clock by whole seconds, so no real noise can reach a verdict. */
class NightlyIT {
  private static final String QUICK = "ranks 1; sizes 256..4096; trials 3; warmups 0\n";

  @TempDir Path folder;

  @Test
  void aWeekWithASlowdownFromTheFifthNight() throws IOException {
    Runner runner = new Runner(folder);
    List<Runner.Result> week = new ArrayList<>();
    for (int night = 1; night <= 5; night++) {
      String body = QUICK + MpiShim.line(night < 5 ? "slow" : "slower");
      runner.write("nightly.groovy", "experiment('nightly') {\n" + body + "}");
      week.add(runner.command("nightly.groovy", "--baseline", "runs/nightly", "--quiet"));
    }
    assertThat(week).extracting(Runner.Result::exit).containsExactly(0, 0, 0, 0, 1);
    assertThat(week.get(0).err()).contains("no earlier sound run");
    assertThat(week.get(1).err()).contains("over 5 points", "this is no verdict");
    assertThat(week.get(4).err()).contains("Slower: all_reduce at 1 KiB to 4 KiB takes 2.00 times");

    List<Path> runs;
    try (Stream<Path> files = Files.list(folder.resolve("runs/nightly"))) {
      runs = files.sorted().toList();
    }
    List<Measurement> fifth = new ArrayList<>();
    StoredRun.open(runs.getLast()).forEachMeasurement(fifth::add);
    assertThat(fifth).filteredOn(one -> one.sizeBytes() == 4096).hasSize(4);
    assertThat(fifth).as("what ran before").filteredOn(one -> one.sizeBytes() == 256).hasSize(4);

    assertThat(runner.command("history", "runs/nightly").expectExit(0).out())
        .startsWith("Slower since run 5 ");
    String last = runs.getLast().toString();
    assertThat(runner.command("compare", "runs/nightly", last).expectExit(1).out())
        .contains("4 earlier runs", "variable SHIM: slow → slower");
    runner.command("compare", "runs/nightly", last, "--tolerance", "150%").expectExit(0);
    Path verdict = runs.getLast().resolve("comparison.json");
    assertThat(verdict).content().containsPattern("\"verdict\" ?: ?\"slower\"");
    runner.command("nightly.groovy", "--baseline", "runs/nightyl").expectExit(2);

    String[] second = {"compare", runs.get(0).toString(), runs.get(1).toString(), "--strict"};
    assertThat(runner.command(second).expectExit(1).err()).contains("fails under --strict");
    runner.command("compare", "runs/nightly", runs.get(3).toString(), "--strict").expectExit(0);

    runner.command("rebaseline", last, "--reason", " ").expectExit(2);
    runner.command("rebaseline", last, "--reason", "new <firmware>").expectExit(0);
    Runner.Result sixth =
        runner.command("nightly.groovy", "--baseline", "runs/nightly", "--strict");
    assertThat(sixth.expectExit(0).out())
        .contains("1 earlier run", "0 slower, 0 faster, 5 unchanged");
    assertThat(runner.command("history", "runs/nightly").out())
        .contains("new <firmware>")
        .doesNotContain("Slower since");
    assertThat(folder.resolve("runs/nightly/history.html")).content().doesNotContain("<firmware>");

    runner.command("compare", "runs/nightly", last, "--tolerance", "150%", "--save").expectExit(0);
    assertThat(verdict).content().doesNotContain("\"slower\"");
  }

  @Test
  void aMissedExpectationIsExitOneAndOneWithoutAPointIsExitTwo() {
    Runner runner = new Runner(folder);
    Runner.Result missed =
        runner.experiment(
            QUICK + MpiShim.line("slow") + "expect median, atMost: 900.ms, size: 1.KiB", "--quiet");
    assertThat(missed.expectExit(1).err())
        .contains("test.groovy:4 expects median at most 900 ms", "at 1 KiB: 1.00 s");

    Runner.Result empty = runner.experiment(QUICK + "expect median, atMost: 1.s, size: 1000");
    assertThat(empty.expectExit(2).err()).contains("matches no point");
    assertThat(empty.runFolder()).doesNotExist();
  }
}
