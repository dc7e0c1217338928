package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.reports.analysis.burnin.BurnIn;
import ringside.run.StoredRun;

/** A run that keeps going, and what it leaves for other programs. */
class BurnInIT {
  @TempDir Path folder;

  @Test
  void aRankThatStandsStillIsNamedAndTheEndIsToldToAll() throws Exception {
    Runner runner = new Runner(folder);
    Path metrics = folder.resolve("ringside.prom");
    Path script =
        runner.write(
            "burn \"in\".groovy",
            """
            onFinish { run -> new File('finished').text = run.exitCode() + ' ' + run.results().rowCount() }
            experiment('hot') {
                device host; sizes 1.KiB, 64.KiB; warmups 0; trials 20
                env OMP_NOTE: ['a "b" \\\\ c']
                duration 6.s
                expect no_bad_hosts
            }
            """);
    Runner.Started started = runner.startScript(script, "--metrics", metrics.toString());
    Path slices = started.runFolder().resolve("samples/burn-in-00001.jsonl");
    Leftovers.await(
        Duration.ofMinutes(2), () -> Files.exists(slices) || !started.process().isAlive());
    long pid = StoredRun.open(started.runFolder()).info().ranksOf(1).getLast().pid();
    new ProcessBuilder("sh", "-c", "kill -STOP $0; sleep 1.5; kill -CONT $0", "" + pid)
        .start()
        .waitFor();
    Runner.Result run = started.await().expectExit(1);

    assertThat(run.runFolder().resolve("report.md"))
        .content()
        .containsPattern("rank 1 on \\S+ stood still for 1\\.\\d+ s")
        .contains("plots/burn-in-");
    assertThat(AcceptIT.verdicts(run).values()).containsExactly("degraded");
    assertThat(BurnIn.allOf(run.stored(), List.of()))
        .singleElement()
        .satisfies(burnIn ->
            assertThat(burnIn.toMillis() - burnIn.fromMillis()).isGreaterThanOrEqualTo(6000));
    assertThat(run.measurements()).as("only the first pass is stored whole").hasSize(2);
    assertThat(Files.readAllLines(slices)).hasSizeBetween(2, 121);
    assertThat(folder.resolve("finished")).hasContent("1 2");
    assertThat(run.runFolder().resolve("verdict.json"))
        .content()
        .contains("\"exit_code\" : 1", "\"kind\" : \"stall\"");
    assertThat(metrics).hasSameTextualContentAs(run.runFolder().resolve("metrics.prom"));
    Daemons.assertPromtoolTakes(metrics);

    runner.command("missing.groovy", "--metrics", metrics.toString()).expectExit(2);
    assertThat(metrics)
        .content()
        .contains("ringside_exit_code{script=\"missing\"} 2\n")
        .doesNotContain("point");
  }
}
