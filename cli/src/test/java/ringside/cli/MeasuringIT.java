package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.RunInfo;

/** What a sample means, and what the data check catches, seen from below MPI. */
class MeasuringIT {
  private static final double SECOND = 1e9;

  @TempDir Path folder;

  // The shim moves rank 0's clock by 1 s a call and rank 1's by 2 s, which dwarfs the real time.
  @Test
  void aSampleIsTheSlowestRanksTimePerCallAndPt2ptIsHalfARoundTrip() {
    List<Measurement> points =
        new Runner(folder)
            .experiment(
                MpiShim.line("slow")
                    + "ops all_reduce, pt2pt\ntiming isolated, pipelined\nsizes 1.KiB\nwarmups 0\ntrials 3")
            .expectExit(0)
            .measurements();

    assertThat(points).extracting(Measurement::batch).containsExactly(1, 20, 1, 20);
    for (Measurement reduce : points.subList(0, 2)) {
      assertThat(reduce.nanos()).containsExactly(thrice(2 * SECOND), within(0.2 * SECOND));
      assertThat(reduce.slowestRanks()).containsOnly(1);
      assertThat(reduce.ranks().get(0).meanNanos()).isCloseTo(SECOND, within(0.2 * SECOND));
    }
    for (Measurement pingPong : points.subList(2, 4)) {
      assertThat(pingPong.nanos()).containsExactly(thrice(SECOND / 2), within(0.2 * SECOND));
      assertThat(pingPong.ranks()).extracting(Measurement.RankSummary::rank).containsExactly(0);
    }
  }

  @Test
  void aFirstCallThatOpensConnectionsLeavesThePointItsBudget() {
    Runner.Result run =
        new Runner(folder).experiment(MpiShim.line("connects") + "ranks 1; sizes 8.B; budget 5.s");

    assertThat(run.expectExit(0).measurements().getFirst().nanos()).hasSizeGreaterThanOrEqualTo(20);
  }

  private static double[] thrice(double value) {
    return new double[] {value, value, value};
  }

  @Test
  void fixedCountsAreExactAndPipelinedCallsRotateThroughTheBuffer() {
    String calls =
        new Runner(folder)
            .experiment(
                MpiShim.line("log")
                    + "timing pipelined\nsizes 1.KiB, 3.KiB\nwarmups 5\ntrials 2\nverify false\nranks 1")
            .expectExit(0)
            .err();

    List<String> offsets =
        calls
            .lines()
            .filter(line -> line.contains("count=256"))
            .map(line -> line.replaceAll(".*=", ""))
            .toList();
    // The warm-ups, one untimed batch that touches every offset, and two timed batches.
    assertThat(offsets).hasSize(5 + 20 + 2 * 20);
    assertThat(offsets.subList(5, 10)).containsExactly("0", "1024", "2048", "0", "1024");
  }

  @Test
  void aFlippedBitIsExitFourNamingOpSizeRankAndOffset() {
    Runner.Result run =
        new Runner(folder)
            .experiment(MpiShim.line("flip") + "sizes 512.B..2.KiB\nwarmups 1\ntrials 5");

    run.expectExit(4);
    assertThat(run.err())
        .contains("all_reduce of 1 KiB float32: wrong data on rank 1: offset 40 holds");
    assertThat(run.measurements())
        .extracting(Measurement::check)
        .containsExactly(Check.OK, Check.WRONG, Check.OK);
    assertThat(run.stored().info().status()).isEqualTo(RunInfo.Status.FAILED);
  }

  @Test
  void aCollectiveThatDoesNothingIsWrongUnlessTheCheckIsOff() {
    Runner.Result run =
        new Runner(folder)
            .experiment(
                MpiShim.line("idle")
                    + "sizes 8.B\ninPlace false, true\nverify true, false\nwarmups 1\ntrials 5");

    assertThat(run.expectExit(4).measurements())
        .extracting(Measurement::check)
        .containsExactly(Check.WRONG, Check.OFF, Check.WRONG, Check.OFF);
  }

  @Test
  void ranksThatSitOutAreNoMembersAndCrowdingIsSaidEverywhere() {
    Runner.Result run =
        new Runner(folder)
            .under("taskset", "-c", "0")
            .experiment("ranks 3\nops pt2pt\nsizes 8.B\nbudget 100.ms");

    Measurement point = run.expectExit(0).measurements().getFirst();
    assertThat(point.members()).containsExactly(0, 1);
    assertThat(Arrays.stream(point.nanos()).min().orElseThrow()).isPositive();
    assertThat(run.stored().info().launches().getFirst().ranks())
        .allMatch(rank -> rank.cpus().equals("0"));
    assertThat(run.err()).contains("3 ranks share 1 core", "times mean little");
    assertThat(run.runFolder().resolve("report.md")).content().contains("times mean little");
    assertThat(run.runFolder().resolve("report.html")).content().contains("times mean little");
  }

  // Left alone, UCX takes SIGSEGV as MPI starts, as libfabric's shm provider always does.
  @Test
  void theJvmKeepsItsSignalsOrGetsThemBack() {
    Runner runner = new Runner(folder);
    Path script =
        runner.write(
            "signals.groovy",
            MpiShim.line("signals")
                + """
                sizes 8.B; warmups 0; trials 1; verify false; ranks 1
                launcherArgs '--mca', 'pml', 'ucx', '--mca', 'pml_ucx_tls', 'any', '--mca', 'pml_ucx_devices', 'any'
                experiment('ucx') { env UCX_TLS: 'sm,self' }
                experiment('ucx_left_alone') { env UCX_TLS: 'sm,self', UCX_ERROR_SIGNALS: null }
                """);

    List<String> lines = runner.startScript(script).await().expectExit(0).err().lines().toList();

    assertThat(lines)
        .filteredOn(line -> line.contains("SIGSEGV at the start"))
        .extracting(line -> line.replaceAll(".*/|\\.so.*", ""))
        .containsExactly("libjvm", "libucs");
    assertThat(lines)
        .filteredOn(line -> line.contains("SIGSEGV in a call"))
        .hasSizeGreaterThanOrEqualTo(2)
        .allMatch(line -> line.endsWith("libjvm.so"));
  }

  @Test
  void aRankLoadsNoScriptOrReportLibraryAndHasItsLoopFullyCompiled() throws IOException {
    new Runner(folder)
        .experiment(
            "env JAVA_TOOL_OPTIONS: '-Xlog:class+load,class+init,jit+compilation=debug:file="
                + folder
                + "/rank-%p.log'\nsizes 8.B\nwarmups 0\ntrials 2\nranks 1")
        .expectExit(0);

    try (Stream<Path> files = Files.list(folder)) {
      Path log = files.filter(file -> file.toString().endsWith(".log")).findAny().orElseThrow();
      // The archive loads classes early, so it is their first use that marks the start.
      String[] parts =
          Files.readString(log).split("Initializing 'ringside/rank/measure/Samples'", 2);
      assertThat(parts).hasSize(2);
      String beforeTiming = parts[0];
      assertThat(
              beforeTiming
                  .lines()
                  .filter(line -> line.contains("TimingLoop::sample"))
                  .toList()
                  .getLast())
          .matches(".* (4 .*bytes\\)|[1-3] .*made not entrant.*)");
      assertThat(beforeTiming).containsPattern(" 4 +ringside.rank.measure.TimingLoop::sample");
      assertThat(Files.readString(log))
          .doesNotContain("] groovy.", "] org.codehaus.groovy", "] tech.tablesaw", "] picocli.");
    }
  }

  @Test
  void sweptLaunchesAlternateAndSecretsReachRanksButNoFile() throws IOException {
    Runner.Result run =
        new Runner(folder)
            .experiment(
                "env NCCL_ALGO: [null, 'a \"b\" $c'], NCCL_TOKEN: 'hunter2-hunter2'\nlaunches 2\nranks 1\nsizes 8.B\nwarmups 0\ntrials 5");

    assertThat(run.expectExit(0).stored().info().launches())
        .extracting(launch -> launch.variables().get("NCCL_ALGO"))
        .containsExactly(null, "a \"b\" $c", null, "a \"b\" $c");
    assertThat(run.stored().info().launches().getFirst().variables())
        .containsEntry("NCCL_TOKEN", "(hidden)");
    try (Stream<Path> files = Files.walk(run.runFolder())) {
      files
          .filter(Files::isRegularFile)
          .forEach(file -> assertThat(file).content().doesNotContain("hunter2"));
    }
  }
}
