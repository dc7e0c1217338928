package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Measurement;
import ringside.run.RunInfo;
import ringside.run.StoredRun;

/** A run that is cut short keeps its finished points, says why it stopped, and leaves nothing. */
class FaultsIT {
  private static final String SIZES = "sizes 256.B..2.KiB\nwarmups 0\ntrials 5\n";
  private static final String POINT = "in all_reduce of 1 KiB float32";

  @TempDir Path folder;

  /** Returns when the third of four points hangs. */
  private Runner.Started stuckRun(Runner runner, String more) {
    Runner.Started run = runner.startExperiment(MpiShim.line("hang") + SIZES + more);
    Leftovers.await(
        Duration.ofMinutes(2), () -> run.out().toFile().length() > 0 && printed(run, "512 B"));
    return run;
  }

  private static boolean printed(Runner.Started run, String text) {
    try {
      return Files.readString(run.out()).contains(text);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static long rankPid(Runner.Started run, int rank) {
    return StoredRun.open(run.runFolder()).info().launches().getFirst().ranks().get(rank).pid();
  }

  private static ProcessHandle mpirun(Runner.Started run) {
    return run.process()
        .descendants()
        .filter(process -> Leftovers.proc(process, "comm").strip().equals("mpirun"))
        .findAny()
        .orElse(null);
  }

  private static void signal(String name, long pid) throws Exception {
    assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor())
        .isZero();
  }

  private static void assertPartial(Runner.Result result, int exit, String... message) {
    assertThat(result.expectExit(exit).err()).contains(message).doesNotContain("\tat ", "-----");
    assertThat(result.stored().info().status()).isEqualTo(RunInfo.Status.PARTIAL);
    assertThat(result.stored().info().failure()).contains(message);
    assertThat(result.measurements())
        .extracting(Measurement::sizeBytes)
        .containsExactly(256L, 512L);
    assertThat(result.runFolder().resolve("report.html")).content().contains("512 B");
  }

  @Test
  void aKilledRankIsNamed() throws Exception {
    Runner.Started run = stuckRun(new Runner(folder), "");
    Leftovers leftovers = Leftovers.of(run.process());
    assertThat(leftovers.folders()).isNotEmpty();

    signal("KILL", rankPid(run, 1));

    assertPartial(run.await(), 3, "rank 1 on", "died of signal 9", POINT);
    leftovers.assertGone();
  }

  @Test
  void aKilledMpirunTakesItsRanksAndFilesWithIt() {
    Runner.Started run = stuckRun(new Runner(folder), "");
    Leftovers leftovers = Leftovers.of(run.process());

    mpirun(run).destroyForcibly();

    assertPartial(run.await(), 3, "mpirun died of signal 9", POINT);
    leftovers.assertGone();
  }

  @Test
  void ranksThatHaveNotReachedMpiEndWithMpirunToo() {
    Runner.Started run = new Runner(folder).startExperiment(SIZES);
    Leftovers.await(
        Duration.ofMinutes(1),
        () -> Stream.ofNullable(mpirun(run)).flatMap(ProcessHandle::children).count() == 2);
    Leftovers leftovers = Leftovers.of(run.process());

    mpirun(run).destroyForcibly();

    assertThat(run.await().expectExit(3).err()).contains("while starting");
    leftovers.assertGone();
  }

  @Test
  void aStoppedRankEndsAtTheTimeout() throws Exception {
    Runner.Started run = stuckRun(new Runner(folder), "timeout 3.s");
    Leftovers leftovers = Leftovers.of(run.process());

    signal("STOP", rankPid(run, 0));

    assertPartial(run.await(), 3, "no progress for 3 s", POINT, "rank 0 on", "is stopped");
    leftovers.assertGone();
  }

  @ParameterizedTest
  @CsvSource({"INT,130", "TERM,143"})
  void aSignalEndsTheRunWithItsReport(String signal, int exit) throws Exception {
    // A shell starts background jobs with SIGINT ignored, and the JVM would respect that.
    Runner runner = new Runner(folder).java("env", "--default-signal", Runner.JAVA.toString());
    Runner.Started run = stuckRun(runner, "");
    Leftovers leftovers = Leftovers.of(run.process());

    signal(signal, run.process().pid());

    assertPartial(run.await(), exit, "interrupted", POINT);
    leftovers.assertGone();
  }

  @Test
  void aKilledRunnerLeavesNoRanksAndARunThatOpens() {
    Runner runner = new Runner(folder);
    Runner.Started run = stuckRun(runner, "");
    Leftovers leftovers = Leftovers.of(run.process());

    ProcessHandle guard = mpirun(run).parent().orElseThrow();
    guard.parent().orElseThrow().destroyForcibly();

    leftovers.assertGone();
    assertThat(run.await().measurements()).hasSize(2);
    runner.command("report", run.runFolder().toString()).expectExit(0);
    assertThat(run.runFolder().resolve("results.csv")).content().hasLineCount(3);
  }

  @Test
  void anMpiErrorNamesItsRankAndDoesNotStopOtherLaunches() {
    Runner.Result result =
        new Runner(folder)
            .experiment(MpiShim.line("error").replace("'error'", "['error', 'none']") + SIZES);

    assertThat(result.expectExit(3).err())
        .contains("rank 1 on", POINT, "MPI_Allreduce failed: MPI_ERR_INTERN");
    assertThat(result.measurements())
        .extracting(Measurement::launch)
        .containsExactly(1, 1, 2, 2, 2, 2);
  }
}
