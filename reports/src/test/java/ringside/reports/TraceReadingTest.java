package ringside.reports;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static ringside.reports.SimulatedJob.analyse;
import static ringside.reports.SimulatedJob.cautions;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import ringside.fault.BadInput;
import ringside.reports.SimulatedJob.TraceLayout;
import ringside.reports.analysis.trace.CallSummary;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.analysis.trace.RankLateness;
import ringside.reports.importers.trace.Intervals;
import ringside.reports.importers.trace.Intervals.IntervalsBuilder;
import ringside.reports.render.export.TraceCsv;

class TraceReadingTest {
  @TempDir Path folder;

  private static Path real(String name) {
    Path traces = Path.of(System.getProperty("ringside.shared"), "data", "traces");
    assumeTrue(Files.isDirectory(traces) || System.getenv("CI") != null, "no shared folder");
    return traces.resolve(name);
  }

  private static List<String> rows(JobAnalysis analysis) {
    return TraceCsv.collectives(analysis.collectives()).lines().skip(1).toList();
  }

  /** Rank 1 comes 400 µs after rank 0 to the first call. */
  private static SimulatedJob twoCalls(int ranks, TraceLayout layout) {
    SimulatedJob job = new SimulatedJob(ranks, layout);
    return job.steps(
        3,
        () -> {
          job.compute(rank -> rank == 1 ? 1400 : 1000);
          job.allReduce(25_000, 100);
          job.beside(20);
          job.call("_allgather_base", job.world, 500, 500L * ranks, 50);
        });
  }

  @Test
  void theRealDdpTraceHasFiveAllReducesAndTwoBroadcastsInEachOfThreeSteps() {
    JobAnalysis analysis = analyse(real("ddp-2xa100-rank0.json.gz"));

    assertThat(analysis.collectives()).hasSize(7).allMatch(row -> row.calls() == 3);
    assertThat(analysis.collectives().subList(0, 5))
        .allMatch(row -> row.shape().name().equals("all_reduce"))
        .extracting(row -> row.shape().bytes() / 4)
        .containsExactly(2_049_000L, 2_431_040L, 6_563_840L, 6_637_568L, 7_875_584L);
    assertThat(analysis.collectives().get(4).transferMicros()).isCloseTo(2674, within(0.5));
    assertThat(analysis.collectives()).allMatch(row -> Double.isNaN(row.waitMicros()));
    assertThat(cautions(analysis)).singleElement().asString().startsWith("Only 1 of 2 ranks");
  }

  @Test
  void theRealDlrmRanksWaitForRankSeven() {
    JobAnalysis analysis = analyse(real("dlrm-8xv100-all-ranks.tar.gz"));
    List<CallSummary> rows = analysis.collectives();

    assertThat(rows.stream().mapToLong(CallSummary::calls).sum()).isEqualTo(8);
    assertThat(rows.stream().mapToDouble(row -> row.calls() * row.transferMicros()).sum())
        .isEqualTo(217);
    assertThat(rows.stream().mapToDouble(row -> row.calls() * row.waitMicros()).sum())
        .isCloseTo(6068 - 217, within(0.5));
    assertThat(analysis.latestFirst(rank -> rank.causedMicros() > 0))
        .extracting(RankLateness::rank)
        .containsExactlyInAnyOrder(4, 5, 7);
    assertThat(analysis.latestFirst(RankLateness::isLate))
        .extracting(RankLateness::rank)
        .containsExactly(7);
  }

  @Test
  void twoRealRanksOfManyAccuseNoOneAndAnAllGatherShowsItsOwnGroup() {
    JobAnalysis analysis = analyse(real("world128-rank0.json.gz"), real("world128-rank1.json.gz"));

    assertThat(analysis.ranks()).hasSize(2).noneMatch(RankLateness::isLate);
    assertThat(cautions(analysis).getFirst()).startsWith("Only 2 of 128 ranks");
    assertThat(rows(analysis).getFirst()).startsWith("all_gather,int8,1073741824,64,2,");
  }

  @Test
  void aRealGlooTraceCountsCallsOutsideItsOneStep() {
    assertThat(rows(analyse(real("gloo-world300-rank34.json.gz"))))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("all_reduce,float32,1285084,300,5,178343,,"),
            row -> assertThat(row).startsWith("all_reduce,float32,8329644,300,5,175413,,"));
  }

  @ParameterizedTest
  @EnumSource
  void everyLayoutGivesTheSameFigures(TraceLayout layout) {
    JobAnalysis analysis = twoCalls(2, layout).analysed(folder);

    assertThat(rows(analysis))
        .containsExactly(
            "all_gather,float32,4000,2,3,50,0,0.04", "all_reduce,float32,100000,2,3,100,200,1");
    assertThat(TraceCsv.ranks(analysis.ranks()))
        .isEqualTo("rank,host,caused_wait_us,verdict\n0,node-0,0,ok\n1,node-1,1200,late\n");
    assertThat(analysis.times()).isEqualTo(new JobAnalysis.JobTimes(3, 1550, 350, 150, 330));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          _reduce_scatter_base            | BFloat16      | 64 | 32 | reduce_scatter,bfloat16,128,
          allgather_into_tensor_coalesced | Half          | 32 | 64 | all_gather,float16,128,
          allreduce_coalesced             | Long          | 8  | 8  | all_reduce,int64,64,
          all_to_allv                     | Float8_e4m3fn | 8  | 8  | all_to_all,float8_e4m3,8,
          all_to_allv                     | Byte          | 8  | 20 | all_to_all_v,uint8,20,
          barrier                         | Byte          | 0  | 0  | barrier,,0,
          shuffle                         | Float         | 8  | 8  | shuffle,float32,32,2,1,10,0,
          allreduce                       | QInt4         | 8  | 8  | all_reduce,QInt4,,2,1,10,0,
          """)
  void namesBecomeRingsidesAndUnknownOnesAreListed(
      String name, String dtype, long in, long out, String row) {
    SimulatedJob job = new SimulatedJob(2, TraceLayout.NEW);
    job.dtype = dtype;
    job.kernel = "void rccl_main_kernel<1>(ncclDevComm*)";
    JobAnalysis analysis =
        job.steps(1, () -> job.call(name, job.world, in, out, 10)).analysed(folder);

    assertThat(rows(analysis)).singleElement().asString().startsWith(row);
    assertThat(cautions(analysis).stream().anyMatch(text -> text.startsWith("Calls of unknown")))
        .isEqualTo(row.endsWith(",10,0,"));
  }

  @Test
  void aKernelWithoutItsEnqueueAndAnEnqueueWithoutItsKernelAreBothCounted() {
    SimulatedJob job = twoCalls(1, TraceLayout.OLD);
    job.add(0, "kernel", "ncclKernel_AllReduce_RING_LL_Sum_float(x)", 20, 10, 30, Map.of());
    job.add(0, "kernel", "ncclKernel_SendRecv_RING(x)", 20, 50, 40, Map.of());
    job.add(0, "user_annotation", "nccl:broadcast", 1, 100, 5, Map.of());

    assertThat(rows(job.analysed(folder)))
        .contains(
            "all_reduce,,,1,1,30,,", "ncclKernel_SendRecv_RING,,,1,1,40,,", "broadcast,,,1,1,,,");
  }

  @Test
  void aCutListOfRanksIsFilledFromItsStartAndStride() {
    SimulatedJob job = new SimulatedJob(4, TraceLayout.RECORDS);
    Map<String, Object> cut =
        Map.of("Process Group Ranks", "[1, ...]", "Global rank start", 1, "Global rank stride", 2);
    job.steps(
        1,
        () -> {
          job.compute(rank -> 100 * rank);
          job.call("allreduce", List.of(1, 3), 250, 250, 10, cut);
        });

    assertThat(rows(job.analysed(folder)))
        .containsExactly("all_reduce,float32,1000,2,1,10,100,0.1");
  }

  @Test
  void aSendIsMatchedWithItsReceive() {
    SimulatedJob job = new SimulatedJob(2, TraceLayout.NEW);
    Map<String, Object> ends =
        Map.of("Group size", 2, "Process Group Ranks", "[0, 1]", "Src Rank", 0, "Dst Rank", 1);
    job.steps(
        1,
        () -> {
          job.call("send", List.of(0), 250, 250, 10, ends);
          job.call("recv", List.of(1), 250, 250, 50, ends);
        });

    assertThat(rows(job.analysed(folder))).containsExactly("pt2pt,float32,1000,2,1,10,20,0.1");
  }

  @Test
  void callsAreNotMatchedByOrderWhereARankLacksOne() {
    SimulatedJob job = twoCalls(2, TraceLayout.GLOO);
    job.add(
        0,
        "user_annotation",
        "gloo:all_reduce",
        2,
        5,
        1,
        Map.of("Input Dims", List.of(List.of(25_000)), "Input type", List.of("float")));
    JobAnalysis analysis = job.analysed(folder);

    assertThat(rows(analysis)).contains("all_reduce,float32,100000,2,4,100,200,1");
    assertThat(cautions(analysis))
        .anyMatch(text -> text.startsWith("3 of the ranks' calls have no certain match"));
  }

  @Test
  void filesAsPeopleSaveThemReadLikeCleanOnes() throws IOException {
    SimulatedJob job = twoCalls(3, TraceLayout.OLD);
    ObjectMapper sorted =
        new ObjectMapper()
            .enable(
                SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
    Path saved = Files.createDirectories(folder.resolve("saved/deeper"));
    Files.writeString(
        saved.resolve("a"),
        "\uFEFF" + sorted.writeValueAsString(job.trace(0)).replace("\n", "\r\n"));
    Files.writeString(saved.resolve("b"), sorted.writeValueAsString(job.trace(1)), UTF_16);
    try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(saved.resolve("c")))) {
      sorted.writeValue(zipped, job.trace(2));
    }

    assertThat(rows(analyse(folder.resolve("saved"), saved.resolve("a"))))
        .hasSize(2)
        .isEqualTo(rows(job.analysed(folder.resolve("clean"))));
  }

  @Test
  void aFileThatIsCutAnywhereIsNamed() throws IOException {
    Path file = twoCalls(2, TraceLayout.NEW).write(folder, List.of(0)).resolve("rank0.json");
    Path zipped = folder.resolve("rank0.json.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      Files.copy(file, out);
    }
    Random random = new Random(14);
    for (Path whole : List.of(file, zipped)) {
      byte[] bytes = Files.readAllBytes(whole);
      for (int trial = 0; trial < 60; trial++) {
        Files.write(whole, Arrays.copyOf(bytes, random.nextInt(200, bytes.length)));
        assertThatThrownBy(() -> analyse(whole))
            .isInstanceOf(BadInput.class)
            .hasMessageStartingWith(whole.toString())
            .hasMessageContaining("cut off");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                 | is no PyTorch profiler trace
          size,time                                                          | is no PyTorch profiler trace
          {"nodes": []}                                                      | is no PyTorch profiler trace
          {"traceEvents": []}                                                | does not name its rank
          {"traceEvents": []} {"traceEvents": []}                            | goes on after its trace
          {"traceEvents": [], "distributedInfo": {"rank":2, "world_size":2}} | is of rank 2 of 2
          {"traceEvents": [{"cat": "kernel", "name": "ncclKernel", "ts": 1}]} | collective without a valid ts and dur
          {"traceEvents": [{"cat": "cpu_op", "name": "ProfilerStep#1", "ts": null, "dur": 9}]} | step without a valid ts and dur
          """)
  void aBadFileIsRefusedByNameAndLeftOutOfAFolder(String text, String why) throws IOException {
    Path bad = Files.writeString(folder.resolve("bad.json"), text);

    assertThatThrownBy(() -> analyse(bad))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll(bad.toString(), why);
    assertThat(cautions(twoCalls(2, TraceLayout.NEW).analysed(folder)).getFirst())
        .contains("bad.json", why, "left out");
  }

  @Test
  void aRepeatedRankAndFilesOfOtherJobsAreRefused() throws IOException {
    Path own = twoCalls(2, TraceLayout.NEW).write(folder.resolve("own"), List.of(0));
    SimulatedJob otherModel = new SimulatedJob(2, TraceLayout.NEW);
    otherModel.steps(3, () -> otherModel.allReduce(7, 10));
    Path later =
        twoCalls(2, TraceLayout.NEW)
            .write(folder.resolve("later"), List.of(1))
            .resolve("rank1.json");
    Path sameHost =
        Files.writeString(
            folder.resolve("host.json"), Files.readString(later).replace("node-1", "node-0"));
    Files.writeString(later, Files.readString(later).replace("Step#", "Step#9"));

    Map.of(
            "both of rank 0", twoCalls(2, TraceLayout.NEW).write(folder.resolve("a"), List.of(0)),
            "2 ranks and the other 3",
                twoCalls(3, TraceLayout.NEW).write(folder.resolve("b"), List.of(1)),
            "backends differ", twoCalls(2, TraceLayout.GLOO).write(folder.resolve("c"), List.of(1)),
            "collectives differ", otherModel.write(folder.resolve("d"), List.of(1)),
            "no step is in all files", later,
            "at different times", sameHost)
        .forEach((why, other) ->
            assertThatThrownBy(() -> analyse(own, other))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll(own.toString(), other.toString(), why));
  }

  @Test
  void intervalsAgreeWithCountingMicroseconds() {
    Random random = new Random(14);
    for (int trial = 0; trial < 300; trial++) {
      List<BitSet> ticks = List.of(new BitSet(), new BitSet());
      List<IntervalsBuilder> spans = List.of(Intervals.builder(), Intervals.builder());
      for (int left = random.nextInt(20); left > 0; left--) {
        int start = random.nextInt(100);
        int end = start + random.nextInt(15);
        ticks.get(left % 2).set(start, end);
        spans.get(left % 2).add(start, end);
      }
      ticks.get(0).and(ticks.get(1));

      assertThat(spans.get(0).build().intersect(spans.get(1).build()).microsWithin(20, 90))
          .isEqualTo(ticks.get(0).get(20, 90).cardinality());
    }
  }
}
