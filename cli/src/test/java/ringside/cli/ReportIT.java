package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportIT {
  @TempDir Path folder;

  @Test
  void aMovedRunGivesTheSameReportsAgainInAnyLocaleWithoutNoise() throws IOException {
    Runner runner = new Runner(folder);
    Path first =
        runner
            .experiment("device host\ndtypes float32, int8\nsizes 8.B..64.B\nwarmups 5\ntrials 20")
            .expectExit(0)
            .runFolder();
    Path moved = Files.move(first, folder.resolve("moved run"));
    Map<String, String> written = new HashMap<>();
    for (String file :
        List.of(
            "results.csv",
            "fits.csv",
            "junit.xml",
            "report.md",
            "report.html",
            "plots/time-1.svg")) {
      written.put(file, Files.readString(moved.resolve(file)));
      Files.delete(moved.resolve(file));
    }

    Runner.Result again =
        runner
            .java(Runner.JAVA.toString(), "-Duser.language=tr", "-Duser.country=TR")
            .command("report", "moved run")
            .expectExit(0);

    assertThat(again.err()).isEmpty();
    assertThat(again.out()).contains("By dtype: ", "moved run/report.html");
    written.forEach(
        (file, text) -> assertThat(moved.resolve(file)).usingCharset("UTF-8").hasContent(text));
  }

  @Test
  void aFolderThatIsNoRunIsBadInput() {
    Runner.Result result = new Runner(folder).command("report", ".").expectExit(2);
    assertThat(result.err()).contains("has no run.json").hasLineCount(1);
  }
}
