package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar alone, in a folder that has nothing of the project. */
class SharingIT {
  @TempDir Path folder;

  @Test
  void theStarterAndEveryListedExperimentLoadByName() throws IOException {
    Runner runner = new Runner(folder);
    runner.command("init").expectExit(0);
    assertThat(folder.resolve("ringside.gdsl")).content().contains("all_reduce");
    assertThat(runner.command("list").expectExit(0).out())
        .containsPattern("(?m)^allreduce +How long does an all-reduce take");

    // tuning includes a file.
    Runner.Result checked =
        runner.command("check", "starter.groovy", "tuning", "tunning", "tuning.groovy");
    assertThat(checked.out()).contains("starter.groovy: ok", "tuning: ok");
    assertThat(checked.expectExit(2).err()).contains("did you mean tuning?", "give its name alone");

    Files.writeString(folder.resolve("starter.groovy"), "mine");
    runner.command("init").expectExit(0);
    assertThat(folder.resolve("starter.groovy")).hasContent("mine");
  }

  @Test
  void theManualsScriptGetsItsResultsAsATable() throws IOException {
    Matcher block =
        Pattern.compile("(?s)```groovy\n(.*?)```")
            .matcher(Files.readString(Runner.ROOT.resolve("docs/sharing.md")));
    assertThat(block.find()).isTrue();
    Runner runner = new Runner(folder);
    Path script = runner.write("peaks.groovy", "trials 5\nwarmups 0\n" + block.group(1));
    Runner.Result run = runner.startScript(script, "--quiet").await().expectExit(0);
    assertThat(run.out()).contains("Max [busbw_GBps]", "all_gather");
    assertThat(Files.readAllLines(run.runFolder().resolve("peaks.csv"))).hasSize(3);
  }

  @Test
  void anImportedLogShowsInAHistory() {
    Runner runner = new Runner(folder);
    String log =
        Runner.ROOT
            .resolve("reports/src/test/resources/ringside/reports/logs/osu-allgather.log")
            .toString();
    assertThat(runner.command("import", log).expectExit(2).err()).contains("--ranks");
    assertThat(folder.resolve("runs")).doesNotExist();
    runner.command("import", log, "--ranks", "4").expectExit(0);
    assertThat(runner.command("history", "runs").expectExit(0).out()).contains("1 so far");
    assertThat(folder.resolve("runs/history.html")).content().contains("all_gather");
  }
}
