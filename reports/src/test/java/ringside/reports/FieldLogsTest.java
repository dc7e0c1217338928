package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.offset;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Op;
import ringside.run.RunInfo;

/** Made-up logs with the quirks of real ones. */
class FieldLogsTest {
  private static final String NCCL = TestLog.sample("nccl-allreduce.log");
  private static final String OSU = TestLog.sample("osu-bw.log");

  @TempDir Path folder;

  private static String field(String name) {
    return TestLog.sample("field/" + name + ".log");
  }

  private TestLog imported(String text) {
    return new TestLog(folder, text, null, null);
  }

  @ParameterizedTest
  @CsvSource({
    "debug-in-row-prepend-rank, 2, 80 82",
    "ray-prefix,                2, 80 80",
    "quoted-deepspeed,          2, 100",
    "elided-ranks,              4, 40 40",
    "osu-later-line,            2, 1.1 1.2 0.4 0.4",
    "osu-mbw-mr-silent,         2, 1.1 1.2 0.4 0.4"
  })
  void eachGivesItsTimes(String name, int ranks, String micros) {
    TestLog log = imported(field(name));
    assertThat(log.run.info().status()).isEqualTo(RunInfo.Status.COMPLETE);
    assertThat(log.results()).allMatch(point -> point.series().members().size() == ranks);
    assertThat(log.results().stream().mapToDouble(point -> point.medianNanos() / 1e3).toArray())
        .containsExactly(
            Stream.of(micros.split(" ", -1)).mapToDouble(Double::parseDouble).toArray(),
            offset(1e-9));
  }

  @Test
  void raysPrefixHidesNeitherHostsNorDevice() {
    assertThat(imported(field("ray-prefix")).reported().rows("results.csv").getFirst())
        .containsEntry("hosts", "node-a node-b")
        .containsEntry("device", "cuda");
  }

  @Test
  void aTimeOfTwoDigitsComesFromTheBandwidth() {
    assertThat(imported(field("time-two-digits")).results().getFirst().busbwGBps().orElseThrow())
        .isCloseTo(1.64, offset(1e-9));
    String imb =
        TestLog.sample("imb.log")
            .replace("16.38        20.48        18.43       100.00", "0.10 0.10 0.10 19692.31");
    assertThat(imported(imb).results().getFirst().medianNanos()).isCloseTo(104, offset(0.001));
    assertThatThrownBy(() -> imported(field("time-two-digits").replace("1.64", "1.46")))
        .hasMessageContaining("does not fit");
  }

  @Test
  void separateWorldsAreSaidToLackMpiHoweverTheyInterleave() {
    String late =
        field("separate-worlds-a")
            .replaceFirst(
                "(?s)(# nThread.*?devices\n)(# nThread.*?devices\n)((?:#  Rank[^\n]*\n){2})",
                "$1$3$2");
    for (String text : List.of(field("separate-worlds-a"), field("separate-worlds-b"), late)) {
      for (Integer ranks : new Integer[] {null, 2}) {
        assertThatThrownBy(() -> new TestLog(folder, text, Op.ALL_REDUCE, ranks))
            .hasMessageContaining("built without MPI");
      }
    }
    String crashed = NCCL.substring(0, NCCL.indexOf("out-of-place")).replace("700", "600") + "\n";
    assertThat(imported(crashed + NCCL).points()).isEqualTo(imported(NCCL).points());
  }

  @Test
  void aShortenedListOfRanksGivesWayToTheOptionAndNamesNoHosts() {
    assertThat(new TestLog(folder, field("elided-ranks"), null, 4).results()).hasSize(2);
    for (String mark : List.of("", "...\n")) {
      String two = NCCL.replaceFirst("(#  Rank  [23].*\n){2}", mark);
      assertThatThrownBy(() -> imported(two)).hasMessageContaining("give --ranks");
      TestLog log = new TestLog(folder, two, null, 4);
      assertThat(log.results().get(6).busbwGBps().orElseThrow()).isCloseTo(24, offset(0.005));
      assertThat(log.results().getLast().hosts(log.run.info())).isEmpty();
      assertThat(log.warnings()).contains("shortened").doesNotContain("--ranks");
    }
  }

  @Test
  void aWrongOpIsRefusedForItsTrueReasonWithThoseThatFit() {
    assertThatThrownBy(() -> new TestLog(folder, field("zero-row-message"), Op.ALL_REDUCE, 4))
        .hasMessageContainingAll(
            "redop is none", "the rows fit all_gather, all_to_all, gather, scatter.");
  }

  @Test
  void summedStreamsAreNamedAsShares() {
    String all =
        TestLog.sample("osu-bibw.log")
            + TestLog.sample("osu-mbw-mr.log")
            + TestLog.sample("imb-band.log");
    TestLog log = imported(all);
    assertThat(log.results().stream().map(point -> point.series().experiment()).distinct())
        .containsExactly(
            "OSU bibw per direction",
            "OSU mbw_mr per pair",
            "IMB Uniband per pair",
            "IMB Biband per pair and direction");
    assertThat(log.results())
        .filteredOn(point -> point.sizeBytes() == 0)
        .hasSize(2)
        .allMatch(point -> Math.round(point.medianNanos()) == 20_000);
    assertThat(log.log.warnings()).isEmpty();
    assertThatThrownBy(() -> imported(all.replaceFirst("# \\[ pairs.*", "")))
        .hasMessageContaining("how many pairs");
    assertThatThrownBy(() -> imported(all.replace("97656.25", "9765.62")))
        .hasMessageContainingAll("job.log:12:", "message rate");
  }

  @Test
  void alltoallvIsNotTakenForEvenTrafficNorTornByItsSummary() {
    String clean = TestLog.sample("nccl-alltoallv.log");
    TestLog log =
        imported(
            clean.replace(
                "-1 ",
                "-1# NCCL_TESTS_ALLTOALLV_PRINT_SUMMARY: mode=generated nranks=4\n#   rank=0 send_bytes=1008 alg_bw=0.05\n "));
    assertThat(log.points()).isEqualTo(imported(clean).points());
    assertThat(log.reported().rows("results.csv"))
        .allMatch(row -> row.get("traffic").startsWith("matrix:not-logged"));
  }

  @Test
  void alltoallvThatOnlyTheUserNamesIsNotTakenForEvenTraffic() {
    String last =
        TestLog.sample("nccl-alltoallv.log")
            .replaceAll("(?m)^.*(alltoallv| 1008 | 32752 | 1048560 ).*\n", "");
    assertThat(new TestLog(folder, last, Op.ALL_TO_ALL_V, null).reported().rows("results.csv"))
        .isNotEmpty()
        .allMatch(row -> row.get("traffic").startsWith("matrix:not-logged"));
  }

  @Test
  void aPingPongWithAMessageRateIsNoStream() {
    String log =
        """
        #    Intel(R) MPI Benchmarks 2021.7, IMB-P2P part
        # Benchmarking PingPong
        # #processes = 2
               #bytes #repetitions      t[usec]   Mbytes/sec      Msg/sec
                 1024       100000         2.00       512.00       500000
        """;
    assertThat(imported(log).reported().rows("results.csv"))
        .singleElement()
        .satisfies(row ->
            assertThat(row).containsEntry("timing", "isolated").containsEntry("median_us", "2"));
  }

  @Test
  void aTableThatNoReaderKnowsIsNamedByItsLine() {
    String foreign = "\n #bytes  BW[MB/sec]\n 65536  23000.10\n";
    String varied =
        "# OSU MPI Multiple Bandwidth / Message Rate Test v7.4\n#   1   2\n1  1.00  2.00\n2  2.00  4.00\n";
    TestLog log = imported("size time\n8 1.5\n16 1.6\n" + OSU + foreign + varied);
    assertThat(log.points()).isEqualTo(imported(OSU).points());
    assertThat(log.log.warnings())
        .map(warning -> warning.message().replaceAll(" of the log: .*left out.", ""))
        .containsExactly("Line 2", "Line 13", "Line 16");
  }

  @Test
  void aTableGoesOnPastALaunchersWarning() {
    String warning =
        "\n-----\nWARNING: no preset parameters\n\n  Device vendor ID: 0x02c9\n  Port: 1\n-----\n";
    assertThat(imported(OSU.replace("1048576 ", warning + "1048576 ")).points())
        .isEqualTo(imported(OSU).points());
    assertThat(imported(OSU + "version: 1.5\n").log.warnings()).isEmpty();
  }

  @Test
  void linesOfAnyLengthAreReadInOnePass() {
    String noise = "[a]".repeat(300_000) + "\n" + "Size (Bytes) Duration ".repeat(50_000) + "\n";
    assertThat(imported(noise + OSU + noise).points()).isEqualTo(imported(OSU).points());
  }
}
