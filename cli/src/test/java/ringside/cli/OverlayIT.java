package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlayIT {
  @TempDir Path folder;

  @Test
  void aLabelledLogAndALabelledRunShareAPage() {
    Runner runner = new Runner(folder);
    runner.write(
        "osu.log", "# OSU MPI Allreduce Latency Test v7.4\n# Size  Avg Latency(us)\n8  12.50\n");
    runner
        .command("import", "osu.log", "--ranks", "2", "--label", "the vendor", "--out", "theirs")
        .expectExit(0);
    String script = "device host\nsizes 8.B\nwarmups 5\ntrials 20";
    Path ours = runner.experiment(script, "--label", "our rack").expectExit(0).runFolder();

    assertThat(runner.command("overlay", "theirs", "" + ours, "--out", "both").expectExit(0).out())
        .containsPattern("all_reduce: our rack takes [0-9.]+ times as long as the vendor at 8 B");
    assertThat(folder.resolve("both").toFile().list())
        .containsExactlyInAnyOrder("report.html", "report.md", "plots");
  }

  @Test
  void aBadLabelIsRefusedBeforeAnythingRuns() {
    assertThat(new Runner(folder).command("allreduce", "--label", "a\nb").expectExit(2).err())
        .startsWith("a label is one line");
    assertThat(folder.resolve("runs")).doesNotExist();
  }
}
