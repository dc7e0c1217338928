package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static ringside.reports.SimulatedJob.against;
import static ringside.reports.SimulatedJob.analyse;
import static ringside.reports.SimulatedJob.cautions;
import static ringside.reports.SimulatedJob.lastSentence;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.reports.SimulatedJob.TraceLayout;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.analysis.trace.RankLateness;
import ringside.run.RunInfo.Status;

class TraceVerdictTest {
  /** An all_reduce on four ranks and two hosts takes 100 µs, and 1 µs more for each KiB. */
  @TempDir static Path run;

  @TempDir Path folder;

  @BeforeAll
  static void measure() {
    new TestRun(run)
        .curve(1, TestRun.settings(), bytes -> 1000 * (100 + bytes / 1024.0))
        .store()
        .finish(Status.COMPLETE, null);
  }

  private static List<Integer> late(JobAnalysis analysis) {
    return analysis.latestFirst(RankLateness::isLate).stream().map(RankLateness::rank).toList();
  }

  private static SimulatedJob ddp(IntToDoubleFunction compute, int calls, long kib, double micros) {
    SimulatedJob job = new SimulatedJob(4, TraceLayout.GLOO);
    job.hostPrefix = null;
    return job.steps(
        5,
        () -> {
          job.compute(compute);
          for (int call = 0; call < calls; call++) {
            job.allReduce(kib * 256, micros);
          }
        });
  }

  private String verdict(SimulatedJob job) {
    return lastSentence(against(run, job.write(folder, job.world)));
  }

  @Test
  void aJobOnTheCurveHasNoFault() {
    assertThat(verdict(ddp(_ -> 10_000, 2, 4096, 4196)))
        .isEqualTo(
            "In line with this cluster: transfers take 8.39 ms a step, 1.00 times the 8.39 ms of the measured curve.");
  }

  @Test
  void aSlowNetworkIsNoLateRank() {
    assertThat(verdict(ddp(_ -> 10_000, 2, 4096, 3 * 4196)))
        .isEqualTo(
            "Slower than this cluster can do: transfers take 25.2 ms a step, 3.00 times the 8.39 ms of the measured curve.");
  }

  @Test
  void aLateRankIsNoSlowNetwork() {
    assertThat(verdict(ddp(rank -> rank == 2 ? 31_608 : 11_608, 2, 4096, 4196)))
        .isEqualTo("Late rank: the others wait 20.0 ms a step (50%) for rank 2.");
  }

  @Test
  void smallCallsAreToldWithWhatOneBucketWouldSave() {
    assertThat(verdict(ddp(_ -> 9_600, 100, 4, 104)))
        .isEqualTo(
            "Limited by latency: 100 calls a step, of 4 KiB on average, take 10.4 ms (10.4 ms on the measured curve); larger buckets would take 500 µs, and save up to 9.90 ms a step (50%).");
  }

  @Test
  void oneSmallCallHasNoBucketToJoin() {
    assertThat(verdict(ddp(_ -> 100, 1, 4, 104))).startsWith("In line with this cluster");
  }

  @Test
  void aCurveThatTheJobBeatsIsNoYardstick() {
    assertThat(verdict(ddp(_ -> 10_000, 2, 4096, 1000))).startsWith("Faster than the run");
  }

  @Test
  void callsThatRunAtOnceShareTheirTime() {
    SimulatedJob job = new SimulatedJob(4, TraceLayout.GLOO);
    job.steps(1, () -> job.compute(_ -> 10_000));
    Map<String, Object> shapes =
        Map.of("Input Dims", List.of(List.of(1 << 20)), "Input type", List.of("float"));
    for (int rank : job.world) {
      job.add(rank, "user_annotation", "gloo:all_reduce", 2, 100, 2 * 4196, shapes);
      job.add(rank, "user_annotation", "gloo:all_reduce", 3, 100, 2 * 4196, shapes);
    }

    assertThat(verdict(job)).contains("1.00 times");
  }

  @Test
  void aCallWithoutACurveIsNotJudged() {
    SimulatedJob job = new SimulatedJob(8, TraceLayout.GLOO);
    JobAnalysis analysis =
        against(run, job.steps(2, () -> job.allReduce(1 << 20, 50_000)).write(folder, job.world));

    assertThat(lastSentence(analysis)).startsWith("No verdict");
    assertThat(cautions(analysis))
        .anyMatch(text -> text.contains("no curve of all_reduce on 8 ranks"));
  }

  @Test
  void aCurveFromAnotherSetUpIsCalledThat() {
    SimulatedJob job = new SimulatedJob(4, TraceLayout.NEW);
    JobAnalysis analysis =
        against(run, job.steps(2, () -> job.allReduce(1 << 25, 1e6)).write(folder, job.world));

    assertThat(lastSentence(analysis)).contains("if the run's set-up stands for the job's");
    assertThat(String.join(" ", cautions(analysis)))
        .contains("another device", "another number of hosts", "extrapolated");
  }

  @Test
  void withoutTheLateRanksFileSlownessIsInDoubt() {
    Path some =
        ddp(rank -> rank == 2 ? 30_000 : 10_000, 2, 4096, 4196).write(folder, List.of(0, 1, 3));

    assertThat(lastSentence(against(run, some))).contains("or waiting for a rank that is not seen");
  }

  @Test
  void aRankIsLateOnlyAmongMostOfTheJob() {
    SimulatedJob job = ddp(rank -> rank == 2 ? 30_000 : 10_000, 2, 4096, 4196);
    JobAnalysis half = analyse(job.write(folder, List.of(1, 2)));

    assertThat(late(half)).isEmpty();
    assertThat(lastSentence(half)).contains("rank 2 comes last", "too few");
    assertThat(late(analyse(job.write(folder, List.of(0))))).containsExactly(2);
  }

  private static SimulatedJob tensorAndDataParallel(
      IntToDoubleFunction compute, double slowGroupMicros) {
    SimulatedJob job = new SimulatedJob(4, TraceLayout.NEW);
    return job.steps(
        6,
        () -> {
          job.compute(compute);
          job.call("allreduce", List.of(0, 1), 64, 64, 100);
          job.call("allreduce", List.of(2, 3), 64, 64, 100);
          job.call("allreduce", List.of(0, 2), 4096, 4096, 1000);
          job.call("allreduce", List.of(1, 3), 4096, 4096, slowGroupMicros);
        });
  }

  @Test
  void aRankThatOnlyPassesADelayOnIsNotLate() {
    assertThat(late(tensorAndDataParallel(rank -> rank == 2 ? 9000 : 5000, 1000).analysed(folder)))
        .containsExactly(2);
    assertThat(late(tensorAndDataParallel(_ -> 5000, 6000).analysed(folder))).isEmpty();
  }

  @Test
  void underNoiseExactlyThePlantedRankIsNamed() {
    Random random = new Random(14);
    for (int trial = 0; trial < 60; trial++) {
      int planted = trial % 2 == 0 ? -1 : random.nextInt(4);
      // Every rank stalls now and then for as long as the planted one always does.
      IntToDoubleFunction compute =
          rank ->
              10_000
                  + 300 * random.nextGaussian()
                  + (rank == planted || random.nextInt(20) == 0 ? 4000 : 0);

      assertThat(late(ddp(compute, 3, 1024, 1124).analysed(folder)))
          .as("trial %s", trial)
          .isEqualTo(planted < 0 ? List.of() : List.of(planted));
    }
  }
}
