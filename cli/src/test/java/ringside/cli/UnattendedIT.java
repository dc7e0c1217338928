package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/** What a run meets when nobody watches it: full disks, closed pipes, kills and odd settings. */
class UnattendedIT {
  @TempDir Path folder;

  private static String succeed(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(said).isZero();
    return said;
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamedBeforeAnyLaunch() {
    Runner runner = new Runner(folder);
    String script = runner.write("a.groovy", "experiment('a') { sizes 8.B }").toString();

    Runner.Result run = runner.command(script, "--out", "/proc/self/run", "--quiet").expectExit(3);

    assertThat(run.err().lines())
        .singleElement()
        .asString()
        .contains("cannot write the run to /proc/self/run (no folder can be made there)");
  }

  @Test
  void aClosedPipeEndsTheRunAsSigpipeWould() {
    Runner.Result run =
        new Runner(folder)
            .under("bash", "-c", "set -o pipefail; \"$@\" | head -n 1", "-")
            .experiment("sizes 8.B..1.MiB");

    assertThat(run.expectExit(141).err()).containsOnlyOnce("standard output is closed");
    assertThat(run.stored().info().status()).isEqualTo(RunInfo.Status.PARTIAL);
    assertThat(run.runFolder().resolve("report.html")).content().contains("8 B");
  }

  @Test
  void killsAtRandomMomentsLoseNothing() throws Exception {
    String trial = Runner.ROOT.resolve("benchmarks/kills").toString();

    assertThat(
            succeed(
                trial, "--kills=2", "--series=4", "--within=3", "--java", Runner.JAVA.toString()))
        .contains("2 kills", "nothing lost");
  }

  @Test
  void aCopiedJarRunsAnOddlyNamedScriptInAnyLocaleAndTimeZone() throws Exception {
    Path home = Files.createDirectory(folder.resolve("mes données"));
    Path jar = Files.copy(Runner.JAR, folder.resolve("runner copy.jar"));
    Files.writeString(
        home.resolve("nuit d'été.groovy"),
        """
        \uFEFFexperiment('../É <i>') {
          dtypes 'INT32'
          reductions 'MIN'
          timing 'PIPELINED'
          nonBlocking true
          mpiBinding official
          sizes '1.5KiB'
          trials 9
        }
        """
            .replace("\n", "\r\n"));

    // Cron's locale has no accents.
    // Turkish has decimal commas, and an I whose lower case is not i. Ranks get the setting too.
    succeed(
        "env",
        "-C",
        home.toString(),
        "LC_ALL=C",
        "TZ=Asia/Kathmandu",
        "JAVA_TOOL_OPTIONS=-Duser.language=tr -Duser.country=TR -Xshare:auto",
        Runner.JAVA.toString(),
        "-jar",
        jar.toString(),
        "nuit d'été.groovy");

    Path run = home.resolve("runs/nuit d'été").toFile().listFiles()[0].toPath();
    Instant started = Instant.parse(StoredRun.open(run).info().started());
    assertThat(Duration.between(started, Instant.now()))
        .isBetween(Duration.ZERO, Duration.ofMinutes(10));
    List<String> rows = Files.readAllLines(run.resolve("results.csv"));
    assertThat(rows.getLast())
        .containsPattern("^\\.\\./É <i>,2,host,mpi,\\w+,all_reduce,int32,1536,9,\\d+\\.\\d+,");
    assertThat(run.resolve("report.html")).content(StandardCharsets.UTF_8).contains("É &lt;i&gt;");
  }
}
