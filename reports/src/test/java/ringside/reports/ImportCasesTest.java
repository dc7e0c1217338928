package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Words;
import ringside.reports.analysis.results.Result;
import ringside.run.LaunchFailure;

/** The parsed values of the shared logs. */
class ImportCasesTest {
  @TempDir Path directory;

  private TestLog importCase(String name, Integer ranks) throws IOException {
    Path log = Path.of(System.getProperty("ringside.shared"), "cases", name);
    assumeTrue(Files.exists(log) || System.getenv("CI") != null, "no shared directory");
    return new TestLog(directory, Files.readString(log), null, ranks);
  }

  private static List<Result> selectLargestOutOfPlace(TestLog log) {
    return log.results().stream()
        .filter(point ->
            point.sizeBytes() == 16 << 20 && !point.series().settings().get(Words.IN_PLACE))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "tuning-columns.log,          , 2, 89.35,  node-a node-b",
    "rccl-tests.csv,              , 2, 89.35,  ''",
    "no-mpi.json,                 , 4, 134.02, ''",
    "no-mpi.json,                4, 4, 134.02, ''",
    "no-mpi-late-ranks.log,       , 4, 134.02, node-a node-b",
    "no-mpi-late-ranks.log,      4, 4, 134.02, node-a node-b",
    "no-mpi-rank0-broadcast.log, 4, 4, 89.35,  ''"
  })
  void readsRanksHostsAndTimes(
      String name, Integer givenRanks, int rankCount, double busbw, String hosts)
      throws IOException {
    TestLog log = importCase(name, givenRanks);
    Result largest = selectLargestOutOfPlace(log).getFirst();

    assertThat(log.results()).hasSize(6);
    assertThat(largest.series().members()).hasSize(rankCount);
    assertThat(largest.medianNanos()).isCloseTo(187_770, offset(5.0));
    assertThat(largest.busbwGBps().orElseThrow()).isCloseTo(busbw, offset(0.01));
    assertThat(String.join(" ", largest.hosts(log.run.info()))).isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource({
    "failure-in-row.log, node-b: Test NCCL failure common.cu:401, node-b",
    "pairs-crashing-host/node-a_node-c.log, node-c: Test NCCL failure common.cu:401, node-c",
    "min-bw-failed.log, Avg bus bandwidth : 4.8 FAILED,"
  })
  void readsFailure(String name, String message, String host) throws IOException {
    LaunchFailure failure = importCase(name, null).run.info().launches().getFirst().failure();

    assertThat(failure.message()).startsWith(message);
    assertThat(failure.host()).isEqualTo(host);
  }

  @Test
  void readsEachCycle() throws IOException {
    assertThat(selectLargestOutOfPlace(importCase("run-cycles.log", null)).getFirst().launches())
        .map(launch -> Math.round(launch.meanNanos()))
        .containsExactly(187_770L, 1_697_720L, 1_697_720L);
  }

  @Test
  void readsEnvironmentSweepAsTwoExperiments() throws IOException {
    assertThat(selectLargestOutOfPlace(importCase("env-sweep.log", null)))
        .map(point -> Math.round(point.medianNanos()))
        .containsExactly(439_430L, 1_697_720L);
  }
}
