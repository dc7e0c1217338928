package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.offset;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Op;
import ringside.plan.Words;
import ringside.reports.analysis.results.Result;
import ringside.run.Check;
import ringside.run.RunInfo.Status;

/** Whole, clean logs of each tool and layout. */
class ImportTest {
  private static final String NCCL = TestLog.sample("nccl-allreduce.log");

  @TempDir Path folder;

  private TestLog imported(String text) {
    return new TestLog(folder, text, null, null);
  }

  private TestLog sample(String name) {
    return TestLog.of(folder, name, TestLog.sample(name));
  }

  /** In every sample, 32 MiB in 2097.152 µs is an algbw of 16 GB/s. */
  @ParameterizedTest
  @CsvSource({
    "nccl-allreduce.log,      8, all_reduce,     24, ok,  dtype=float32 device=cuda reduction=sum",
    "nccl-iterations.log,     8, all_gather,     12, ok,  dtype=bfloat16 timing=pipelined",
    "nccl-split.log,          8, all_reduce,     16, ok,  ranks=4 groups=stride:2",
    "nccl-cputime.log,        6, broadcast,      16, ok,  root=2",
    "nccl-old-reduce.log,     8, reduce,         16, ok,  reduction=max root=0",
    "nccl-alltoall.json,      8, all_to_all,     12, ok,  ranks=4 in_place=false",
    "rccl-in-place.log,       4, reduce_scatter, 12, ok,  device=hip in_place=true dtype=float8_e4m3",
    "rccl-allreduce.json,     8, all_reduce,     24, ok,  device=hip ranks=4 dtype=float16",
    "osu-allgather.log,       4, all_gather,     12, ok,  device=cuda backend=mpi dtype=int8",
    "osu-ireduce-scatter.log, 4, reduce_scatter, 12, off, device=host non_blocking=true",
    "osu-bw.log,              4, pt2pt,          16, off, device=hip ranks=2 timing=pipelined",
    "osu-bibw.log,            4, sendrecv,       16, off, ranks=2 timing=pipelined",
    "osu-mbw-mr.log,          4, pt2pt,          16, off, ranks=4 groups=stride:2",
    "imb-band.log,           10, pt2pt,          16, off, ranks=4 groups=stride:2",
    "imb-band.log,           10, sendrecv,       16, off, ranks=4 groups=stride:2 non_blocking=true",
    "nccl-alltoallv.log,      8, all_to_all_v,   12, ok,  ranks=4",
    "imb.log,                 9, sendrecv,       16, off, ranks=4 device=host",
    "imb.log,                 9, reduce_scatter, 12, off, dtype=float32",
    "imb-old.log,             8, pt2pt,          16, off, ranks=2",
    "imb-old.log,             8, reduce_scatter, 12, off, ranks=4",
    "deepspeed.log,           8, all_reduce,     24, off, ranks=4",
    "deepspeed.log,           8, all_gather,     12, off, ranks=4",
    "deepspeed-raw.log,       4, all_to_all,     12, off, timing=pipelined"
  })
  void eachLayoutGivesItsBandwidths(
      String name, int points, String op, double busbw, String check, String settings) {
    TestLog log = sample(name);
    assertThat(log.run.info().status()).isEqualTo(Status.COMPLETE);
    assertThat(log.results()).hasSize(points).allMatch(Result::isMean);
    Result largest =
        log.results().stream()
            .filter(
                point -> point.series().op() == Words.OP.parse(op) && point.sizeBytes() == 32 << 20)
            .findFirst()
            .orElseThrow();
    assertThat(largest.algbwGBps().orElseThrow()).isCloseTo(16, offset(0.005));
    assertThat(largest.busbwGBps().orElseThrow()).isCloseTo(busbw, offset(0.005));
    assertThat(largest.check().name()).isEqualToIgnoringCase(check);
    assertThat(largest.series().settings().columns().entrySet().stream().map(Object::toString))
        .contains(settings.split(" ", -1));
  }

  private static String shared(String name) throws IOException {
    Path logs = Path.of(System.getProperty("ringside.shared"), "data", "logs");
    assumeTrue(Files.isDirectory(logs) || System.getenv("CI") != null, "no shared folder");
    return Files.readString(logs.resolve(name + ".log"));
  }

  private static List<String[]> rowsOf(String log) {
    return log.lines()
        .map(line -> line.strip().split("\\s+", -1))
        .filter(cells -> cells[0].matches("[1-9]\\d*"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"allreduce", "allgather", "alltoall", "broadcast"})
  void realNcclLogsGiveTheirOwnBandwidths(String op) throws IOException {
    String text = shared("nccl-tests-a100x8-" + op);
    List<Result> results = new TestLog(folder, text, Words.OP.parse(op), null).results();
    List<Result> sized = results.stream().filter(point -> point.sizeBytes() > 0).toList();
    List<String[]> rows = rowsOf(text);
    assertThat(sized).hasSize(2 * rows.size());
    for (int at = 0; at < sized.size(); at++) {
      String[] cells = rows.get(at / 2);
      int time = cells.length - (at % 2 == 0 ? 8 : 4);
      Result point = sized.get(at);
      assertThat(point.series().settings().get(Words.IN_PLACE)).isEqualTo(at % 2 == 1);
      assertThat(point.sizeBytes()).isEqualTo(Long.parseLong(cells[0]));
      // Times have four digits or more, and bandwidths two decimals.
      double algbw = Double.parseDouble(cells[time + 1]);
      double busbw = Double.parseDouble(cells[time + 2]);
      assertThat(point.algbwGBps().orElseThrow()).isCloseTo(algbw, offset(0.005 + algbw / 2000));
      assertThat(point.busbwGBps().orElseThrow()).isCloseTo(busbw, offset(0.005 + busbw / 2000));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "osu-ib-allreduce, 1, us", "osu-roce-allreduce, 1, us", "osu-ib-allgather, 64, us",
        "osu-ib-alltoall, 64, us",
    "osu-ib-latency, 1, us", "osu-roce-latency, 1, us", "osu-ib-bw, 1, MB/s",
        "imb-ib-pingpong, 1, MB/s"
  })
  void realMpiLogsGiveTheirOwnFigures(String name, int blocks, String unit) throws IOException {
    String text = shared(name);
    List<Result> sized =
        new TestLog(folder, text, null, 64)
            .results().stream().filter(point -> point.sizeBytes() > 0).toList();
    List<String[]> rows = rowsOf(text);
    assertThat(sized).hasSameSizeAs(rows);
    for (int at = 0; at < rows.size(); at++) {
      String[] cells = rows.get(at);
      Result point = sized.get(at);
      assertThat(point.sizeBytes()).isEqualTo(blocks * Long.parseLong(cells[0]));
      assertThat(
              unit.equals("us")
                  ? point.medianNanos() / 1000
                  : point.algbwGBps().orElseThrow() * 1000)
          .isCloseTo(
              Double.parseDouble(cells[cells.length - 1]),
              withinPercentage(name.startsWith("imb") ? 0.6 : 1e-6));
    }
  }

  @Test
  void aRealLogGetsThePublishedFit() throws IOException {
    List<Map<String, String>> fits =
        new TestLog(folder, shared("nccl-tests-a100x8-allreduce"), Op.ALL_REDUCE, null)
            .reported().rows("fits.csv").stream()
                .filter(row -> row.get("in_place").equals("false"))
                .toList();
    assertThat(Double.parseDouble(fits.getFirst().get("alpha_us"))).isCloseTo(35.1, offset(0.1));
    assertThat(Double.parseDouble(fits.getLast().get("beta_ns_per_byte")))
        .isCloseTo(0.00752, offset(2e-5));
  }

  @Test
  void aMeanIsCalledAMeanAndNothingIsInvented() {
    TestRun run = imported(NCCL).reported();
    Map<String, String> row = run.rows("results.csv").getFirst();
    assertThat(row)
        .containsAllEntriesOf(
            Map.of(
                "median_us",
                "20.48",
                "mean_us",
                "20.48",
                "rank_mean_us",
                "20.48",
                "statistic",
                "mean",
                "hosts",
                "7gpu-a 7gpu-b",
                "nodes",
                "2"));
    assertThat(List.of("samples", "ci_low_us", "ci_high_us", "min_us", "p99_us", "max_us"))
        .allMatch(column -> row.get(column).isEmpty());
    assertThat(run.read("report.md"))
        .contains("log's means")
        .doesNotContain("NaN", "p99", "| median |", "the median");
    assertThat(run.read("report.html")).doesNotContain("data-distribution=", "median (dots)");
  }

  @Test
  void whatALogAddsIsKept() {
    TestLog iterations = sample("nccl-iterations.log");
    assertThat(iterations.reported().rows("results.csv").getFirst())
        .containsAllEntriesOf(Map.of("min_us", "18.43", "p99_us", "25.6", "max_us", "26.62"));
    assertThat(iterations.run.info().started())
        .isEqualTo(
            LocalDateTime.of(2026, 3, 5, 2, 0, 7)
                .atZone(ZoneId.systemDefault())
                .toInstant()
                .toString());
    assertThat(sample("nccl-alltoall.json").run.info().launches())
        .singleElement()
        .satisfies(launch -> {
          assertThat(launch.variables()).isEqualTo(Map.of("NCCL_ALGO", "Ring"));
          assertThat(launch.libraries().getFirst().version()).isEqualTo("2.27.3");
        });
    assertThat(sample("osu-barrier.log").results().getFirst().medianNanos()).isEqualTo(3250);
  }

  @Test
  void wrongDataKeepsItsCountAndFailsTheRun() {
    TestLog log = imported(NCCL.replace("24.00       0", "24.00     512"));
    assertThat(log.results())
        .filteredOn(point -> point.check() == Check.WRONG)
        .singleElement()
        .satisfies(point -> assertThat(point.notes()).containsExactly("512 wrong elements"));
    assertThat(log.run.info().status()).isEqualTo(Status.FAILED);

    String failed = TestLog.sample("nccl-old-reduce.log").replace("0 OK", "3 FAILED");
    assertThat(new TestLog(folder, failed, Op.REDUCE, null).results())
        .extracting(Result::check)
        .startsWith(Check.WRONG, Check.OK);
  }

  @Test
  void severalRunsInOneFileAreLaunchesOnlyIfAlike() {
    assertThat(imported(NCCL + NCCL).results())
        .hasSize(8)
        .allMatch(point -> point.launches().size() == 2);
    assertThat(
            imported(NCCL + NCCL.replace("7gpu-b", "7gpu-c")).results().stream()
                .map(point -> point.series().experiment())
                .distinct())
        .containsExactly("nccl-tests", "nccl-tests 2");
    String all =
        NCCL
            + TestLog.sample("imb.log")
            + TestLog.sample("osu-allgather.log")
            + TestLog.sample("deepspeed.log")
            + TestLog.sample("nccl-iterations.log");
    assertThat(new TestLog(folder, all, null, 4).results()).hasSize(8 + 9 + 4 + 8 + 8);
  }

  @Test
  void whatALogLeavesOutIsAskedForAndChecked() {
    String unnamed = NCCL.replaceAll("# Collective.*\n", "");
    assertThat(imported(unnamed).results()).allMatch(point -> point.series().op() == Op.ALL_REDUCE);
    assertThatThrownBy(() -> new TestLog(folder, unnamed, Op.ALL_GATHER, null))
        .hasMessageContainingAll("job.log:", "does not fit all_gather", "Check --op");
    assertThatThrownBy(() -> new TestLog(folder, NCCL, null, 8))
        .hasMessageContaining("the log says 4, and --ranks says 8");
    assertThatThrownBy(() -> imported(TestLog.sample("osu-allgather.log")))
        .hasMessageContainingAll("job.log:4:", "--ranks");
  }

  @Test
  void aTestWithoutAnOpOfOursIsLeftOutByName() {
    TestLog log = imported(TestLog.sample("imb.log").replace("Sendrecv", "Exchange"));
    assertThat(log.results()).hasSize(5);
    assertThat(log.warnings()).contains("no op like Exchange");
    assertThatThrownBy(() ->
            imported(
                TestLog.sample("osu-bw.log")
                    .replace("Bandwidth Test", "Bandwidth Persistent Test")))
        .hasMessageContainingAll("holds no results", "Persistent");
  }
}
