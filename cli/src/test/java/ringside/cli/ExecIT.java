package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecIT {
  @TempDir Path folder;
  private Runner runner;

  @BeforeEach
  void createRunner() {
    runner = new Runner(folder).env("JAVA_HOME", System.getProperty("java.home"));
  }

  private static String java(boolean old) throws IOException {
    return old ? EntryIT.findOldJava() : Runner.JAVA.toString();
  }

  /** Runs a bash script in which {@code "$@"} starts Ringside. */
  private Runner.Result shell(boolean oldJava, String script) throws IOException {
    return runner.java("bash", "-c", script, "bash", java(oldJava)).command();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void argumentsStreamsAndTheExitCodePassThroughInAnyLocale(boolean oldJava) throws IOException {
    runner.write(
        "show", "printf '%s|' \"$V\" \"$@\" | od -An -v -w99 -tx1; cat; echo err >&2; exit 42");
    Runner.Result result =
        shell(oldJava, "echo in | LC_ALL=C \"$@\" exec V=$'=\\xe9' -- sh show $'\\xff' '' -h @ --");

    assertThat(result.expectExit(42).out())
        .isEqualTo(" 3d e9 7c ff 7c 7c 2d 68 7c 40 7c 2d 2d 7c\nin\n");
    assertThat(result.err()).startsWith("exec: V==").endsWith("\nerr\n");
  }

  @Test
  void theCommandGetsTheCallersDescriptorsAndSignalMasksAndNoneOfTheJvms() throws IOException {
    String script =
        """
        exec 7</dev/null; trap '' HUP
        # glibc keeps signals 32 and 33 for itself.
        standard() { sed -E 's/.{9}(.{7})$/\\1/'; }
        for how in "" "$* exec --"; do
          $how ls /proc/self/fd | xargs
          env --block-signal=USR1 $how grep -E 'Sig(Blk|Ign)' /proc/self/status | standard | xargs
        done
        """;
    var lines = shell(false, script).expectExit(0).out().lines().toList();

    assertThat(lines.getFirst()).contains(" 7");
    assertThat(lines.subList(2, 4)).isEqualTo(lines.subList(0, 2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void signalsReachTheCommandAsTheyAre(boolean oldJava) throws Exception {
    String traps =
        "trap 'echo USR1' USR1; trap 'echo HUP' HUP; trap 'exit 9' TERM; echo ready;"
            + " for i in $(seq 1200); do sleep 0.05; done";
    // A shell cannot trap a signal that it inherits as ignored, as SIGHUP is under nohup.
    Runner.Started run =
        runner.java("env", "--default-signal", java(oldJava)).start("exec", "sh", "-c", traps);
    awaitOutput(run, "ready");
    for (String signal : new String[] {"USR1", "HUP"}) {
      GpuDoubles.run("sh", "-c", "kill -s " + signal + " " + run.process().pid());
      awaitOutput(run, signal);
    }
    run.process().destroy();

    run.await().expectExit(9);
  }

  @Test
  void killingAnOldJavaKillsTheCommand() throws Exception {
    Runner.Started run =
        runner.java(java(true)).start("exec", "sh", "-c", "echo up; exec sleep 99");
    awaitOutput(run, "up");
    ProcessHandle command = run.process().children().findFirst().orElseThrow();

    run.process().destroyForcibly().waitFor();

    // A process that has ended has no program, even before it is collected.
    for (int tries = 0; tries < 500 && command.info().command().isPresent(); tries++) {
      Thread.sleep(20);
    }
    assertThat(command.info().command()).isEmpty();
  }

  private static void awaitOutput(Runner.Started run, String text) throws Exception {
    while (!Files.readString(run.out()).contains(text)) {
      assertThat(run.process().isAlive()).as(Files.readString(run.err())).isTrue();
      Thread.sleep(20);
    }
  }

  @Test
  void aCommandThatCannotStartHasTheShellsCodes() {
    assertThat(runner.command("exec", "--", "./absent").expectExit(127).err()).contains("./absent");
    runner.command("exec", "--", runner.write("plain", "").toString()).expectExit(126);
  }

  @Test
  void takesTheCommandsCountAndPlansItsRankWithoutRunningIt() {
    runner.write("topo", PlacementIT.THREE_GPUS);
    Runner.Result result =
        runner
            .env("LOCAL_RANK", "1")
            .command(
                ("exec --dry-run --topology topo --affinity socket --profile zentorch MY_TOKEN=abcdef"
                        + " OMP_DYNAMIC=a=b -- touch ran -- --nproc-per-node=2")
                    .split(" "));

    assertThat(result.expectExit(0).err().lines())
        .contains(
            "exec: CUDA_VISIBLE_DEVICES=1,2",
            "exec: local rank 1 of 2: CPUs 4-7,12-15, memory on NUMA node 1 (socket)",
            "exec: OMP_NUM_THREADS=8",
            "exec: GOMP_CPU_AFFINITY=4-7,12-15",
            "exec: OMP_DYNAMIC=a=b",
            "exec: MY_TOKEN=(hidden)");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void underALauncherItPinsThatOneRankAndPrefersItsNode() throws IOException {
    int[] cpus = PlacementIT.oneCpuOfEachCore();
    assumeTrue(Files.exists(Path.of("/proc/self/numa_maps")));
    String script =
        "taskset -c %s,%s mpirun --allow-run-as-root --oversubscribe --bind-to none -n 2 \"$@\" exec --affinity single_unique --"
                .formatted(cpus[0], cpus[1])
            + " sh -c 'echo $OMPI_COMM_WORLD_RANK $(grep Cpus_allowed_list /proc/$$/status)"
            + " $(grep -m1 -o prefer /proc/$$/numa_maps)'";

    assertThat(shell(false, script).expectExit(0).out().lines())
        .containsExactlyInAnyOrder(
            "0 Cpus_allowed_list: " + cpus[0] + " prefer",
            "1 Cpus_allowed_list: " + cpus[1] + " prefer");
  }
}
