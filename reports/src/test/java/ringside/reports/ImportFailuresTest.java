package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static ringside.reports.NcclLogBuilder.FOOTER;
import static ringside.reports.NcclLogBuilder.HEADING;
import static ringside.reports.NcclLogBuilder.MIB;
import static ringside.reports.NcclLogBuilder.formatPreamble;
import static ringside.reports.NcclLogBuilder.formatRow;
import static ringside.reports.NcclLogBuilder.formatRowStart;
import static ringside.reports.NcclLogBuilder.formatSweep;
import static ringside.reports.NcclLogBuilder.formatTest;
import static ringside.reports.NcclLogBuilder.formatTiming;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.run.LaunchFailure;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo.Status;

/** Failure lines, cycles and GPU models of nccl-tests, as they are stored in launches. */
class ImportFailuresTest {
  private static final String PREAMBLE = formatPreamble("node-a", "7node");
  private static final String FIRST_ROW = PREAMBLE + HEADING + formatRow(MIB, 100, 2);
  private static final String HEALTHY = formatTest(100, "node-a", "node-b");
  private static final String CUDA_ERROR = "node-c: Test CUDA failure common.cu:9 'out of memory'";
  private static final String JSON = TestLog.sample("nccl-alltoall.json");

  @TempDir Path directory;

  private TestLog importText(String text) {
    return new TestLog(directory, text, null, null);
  }

  private List<LaunchFailure> readFailures(String text) {
    return importText(text).run.info().launches().stream().map(LaunchInfo::failure).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          node-a: Test NCCL failure common.cu:401 'unhandled system error / '|node-a
          7node: Test CUDA failure common.cu:12 'unspecified launch failure'|7node
          unlisted: Test HIP failure common.cu.cpp:12 'invalid device ordinal'|unlisted
          7node: Test timeout (30s) common.cu:524|7node
          " .. 7node pid 101: Test failure common.cu:519"|7node
          " .. node-a: Test failure common.cu:519"|node-a
          NCCL failure common.cu:375 'unhandled cuda error'|
          Failed: CUDA driver error common.h:111 'invalid context'|
          Invalid number of GPUs: 8 requested but only 7 were found.|
          """)
  void storesEachFailureFormAtEachPositionOfARow(String line, String host) {
    String rowStart = formatRowStart(2 * MIB);
    for (String before : List.of("", rowStart, rowStart + formatTiming(2 * MIB, 200, 2))) {
      for (String prefix : List.of("", "1: ", "[1,1]<stdout>:")) {
        TestLog log = importText((FIRST_ROW + before + line + "\n").replaceAll("(?m)^", prefix));

        assertThat(log.run.info().launches())
            .as(prefix + before)
            .extracting(LaunchInfo::failure)
            .containsExactly(new LaunchFailure(line.strip(), host));
        assertThat(log.results()).hasSize(2).allMatch(point -> point.medianNanos() == 100_000);
        assertThat(log.run.info().status()).isEqualTo(Status.PARTIAL);
        assertThat(log.warnings()).contains(line.strip()).doesNotContain("cut off");
      }
    }
  }

  @Test
  void prefersLocalErrorToErrorsOfPeers() {
    String remote = "node-a: Test NCCL failure common.cu:401 'remote process exited / '\n";
    String frame = " .. node-a pid 100: Test failure common.cu:519\n";

    assertThat(readFailures(FIRST_ROW + remote + frame + CUDA_ERROR))
        .containsExactly(new LaunchFailure(CUDA_ERROR, "node-c"));
  }

  @Test
  void takesMissingHostFromFollowingStackFrame() {
    String error = "Invalid number of GPUs: 8 requested but only 7 were found.";
    String text = formatPreamble() + error + "\n .. node-c pid 5: Test failure common.cu:1\n";

    assertThat(readFailures(HEALTHY + text))
        .containsExactly(null, new LaunchFailure(error, "node-c"));
  }

  @Test
  void storesTestWithoutRowsAsLaunch() {
    LaunchFailure expected = new LaunchFailure(CUDA_ERROR, "node-c");
    String crashed = formatPreamble("node-a", "node-c") + CUDA_ERROR + "\n";
    TestLog log = importText(crashed + HEALTHY);

    assertThat(log.run.info().launches())
        .extracting(LaunchInfo::failure)
        .containsExactly(null, expected);
    assertThat(log.run.info().launches().getLast().ranks())
        .extracting(RankInfo::host)
        .containsExactly("node-a", "node-c");
    assertThat(log.reported().rows("results.csv")).hasSize(6);
    assertThat(readFailures(CUDA_ERROR + "\n" + HEALTHY)).containsExactly(null, expected);
    assertThat(readFailures(HEALTHY + CUDA_ERROR)).containsExactly(null, expected);
    assertThatThrownBy(() -> importText(crashed))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("job.log holds no results", CUDA_ERROR);
  }

  @Test
  void storesFailedBandwidthCheckWithoutHost() {
    String exitFrame = " .. node-b pid 101: Test failure common.cu:1520\n";
    String text = HEALTHY.replace("12.5", "12.5 FAILED") + exitFrame;

    assertThat(readFailures(text))
        .containsExactly(new LaunchFailure("Avg bus bandwidth : 12.5 FAILED", null));
    assertThat(importText(text).run.info().status()).isEqualTo(Status.COMPLETE);
    assertThat(readFailures(HEALTHY.replace("12.5", "12.5 OK"))).containsOnlyNulls();
  }

  @Test
  void storesWrongElementCountThatNoRowShows() {
    assertThat(readFailures(HEALTHY.replace("0 OK", "3 FAILED")))
        .containsExactly(new LaunchFailure("Out of bounds values : 3 FAILED", null));
  }

  @Test
  void storesTruncatedTableAsFailureWithoutHost() {
    assertThat(readFailures(FIRST_ROW))
        .containsExactly(
            new LaunchFailure("the log stops at line 10, before the end of the test", null));
    String reduced = "# Reducing maxBytes to 2000000 due to memory limitation\n";
    assertThat(readFailures(FIRST_ROW.replace(HEADING, reduced + HEADING))).containsOnlyNulls();
  }

  @Test
  void readsFailuresOfJson() {
    String withoutSummary = JSON.substring(0, JSON.indexOf("\"out_of_bounds\""));
    String resultsEnd = withoutSummary.substring(0, withoutSummary.lastIndexOf(']'));
    String untimed = ",{\"size\":67108864,\"type\":\"float\",\"redop\":\"none\",\"root\":\"-1\"}";

    assertThat(readFailures(JSON)).containsOnlyNulls();
    for (String text : List.of(resultsEnd, resultsEnd + "]}", resultsEnd + untimed + "]}")) {
      assertThat(readFailures(text).getFirst().message()).startsWith("the log stops at line");
      assertThat(importText(text).results()).hasSize(8);
    }
    String average = "\"average_bus_bandwidth\":{\"bandwidth\":4.8,\"okay\":\"false\"}";
    assertThat(readFailures(withoutSummary + "\"out_of_bounds\":{\"count\":0}," + average + "}"))
        .containsExactly(
            new LaunchFailure(
                "average_bus_bandwidth: {\"bandwidth\":4.8,\"okay\":\"false\"}", null));
  }

  @Test
  void storesEachCycleAsLaunchOfOneExperiment() {
    String cycles = formatSweep(100, 2) + formatSweep(900, 2) + formatSweep(800, 2);
    String twoTypes = cycles + cycles.replace("float", "int32");
    TestLog log = importText(PREAMBLE + HEADING + twoTypes + FOOTER);

    assertThat(log.run.info().launches())
        .extracting(LaunchInfo::experiment)
        .containsExactly("nccl-tests", "nccl-tests", "nccl-tests");
    assertThat(log.results())
        .filteredOn(point -> point.sizeBytes() == MIB)
        .hasSize(4)
        .allSatisfy(point ->
            assertThat(point.launches())
                .extracting(launch -> launch.meanNanos())
                .containsExactly(100_000.0, 900_000.0, 800_000.0));
    assertThat(log.log.warnings()).isEmpty();
  }

  @Test
  void repeatedSizeStartsCycleOnlyInSeriesOfOneSize() {
    String repeated = PREAMBLE + HEADING + formatRow(MIB, 100, 2).repeat(3);

    assertThat(readFailures(repeated + FOOTER)).hasSize(3);
    assertThat(readFailures(repeated + formatRow(2 * MIB, 200, 2) + FOOTER)).hasSize(1);
  }

  @Test
  void onlyLastCycleHoldsFailure() {
    String text = PREAMBLE + HEADING + formatSweep(100, 2) + formatRow(MIB, 100, 2);

    assertThat(readFailures(text + CUDA_ERROR))
        .containsExactly(null, new LaunchFailure(CUDA_ERROR, "node-c"));
    assertThat(readFailures(text).getLast().message()).startsWith("the log stops");
  }

  @Test
  void storesGpuModelOfEachRank() {
    assertThat(importText(HEALTHY).run.info().launches().getFirst().ranks())
        .extracting(rank -> rank.device().index() + " " + rank.device().model())
        .containsExactly("0 NVIDIA H100 80GB HBM3", "1 NVIDIA H100 80GB HBM3");
    assertThat(importText(JSON).run.info().launches().getFirst().ranks())
        .hasSize(4)
        .allMatch(rank -> JSON.contains('"' + rank.device().model() + '"'));
  }
}
