package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static ringside.reports.NcclLogBuilder.FOOTER;
import static ringside.reports.NcclLogBuilder.HEADING;
import static ringside.reports.NcclLogBuilder.MIB;
import static ringside.reports.NcclLogBuilder.formatPreamble;
import static ringside.reports.NcclLogBuilder.formatRow;
import static ringside.reports.NcclLogBuilder.formatSweep;
import static ringside.reports.NcclLogBuilder.formatTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Names;
import ringside.reports.importers.ImportedLog;
import ringside.run.RunFolders;
import ringside.run.StoredRun;

/** The verdicts on the hosts of imported logs, with a planted fault and without one. */
class LoggedHostVerdictsTest {
  private static final String REMOTE_ERROR =
      ": Test NCCL failure common.cu:401 'remote process exited or there was a network error / '";

  @TempDir Path directory;

  private TestRun importPath(Path logs) {
    Path run = RunFolders.claimExactly(directory.resolve("run"));
    ImportedLog.read(List.of(logs), null, null).store(run);
    assertThat(Reports.conclude(StoredRun.open(run)).exitCode()).isZero();
    return new TestRun(run);
  }

  private TestRun importLogs(Stream<String> logs) throws IOException {
    Path logDirectory = Files.createDirectory(directory.resolve("logs"));
    List<String> texts = logs.toList();
    for (int index = 0; index < texts.size(); index++) {
      Files.writeString(logDirectory.resolve("%04d.log".formatted(index)), texts.get(index));
    }
    return importPath(logDirectory);
  }

  /** Imports one log for each pair of the hosts, whose names are the letters of {@code hosts}. */
  private TestRun importPairs(String hosts, BiFunction<String, String, String> formatLog)
      throws IOException {
    List<String> names = List.of(hosts.split(""));
    return importLogs(
        names.stream()
            .flatMap(a ->
                names.stream().filter(b -> a.compareTo(b) < 0).map(b -> formatLog.apply(a, b))));
  }

  private TestRun importCase(String name) {
    Path logs = Path.of(System.getProperty("ringside.shared"), "cases", name);
    assumeTrue(Files.exists(logs) || System.getenv("CI") != null, "no shared directory");
    return importPath(logs);
  }

  /** The verdicts in the order of the hosts' names, separated by spaces. */
  private static String getVerdicts(TestRun run) {
    return run.rows("hosts.csv").stream()
        .sorted(Comparator.comparing(row -> row.get("host")))
        .map(row -> row.get("verdict"))
        .collect(Collectors.joining(" "));
  }

  private static String formatSingleHost(int index, double microsPerMib, int gpuCount) {
    return formatTest(
        microsPerMib,
        Collections.nCopies(gpuCount, "n%03d".formatted(index)).toArray(String[]::new));
  }

  private static String formatCrash(String a, String b, String lastLine) {
    return formatPreamble(a, b) + HEADING + formatRow(MIB, 20, 2) + lastLine + "\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pairs-crashing-host     | good good failed good | node-c: Test NCCL failure common.cu:401
          failure-in-row.log      | untested untested     | failed on node-b: \\"node-b: Test NCCL failure
          pairs-slow-later-cycles | good good slow good   | 9.0 times as long in 2 of 3 cycles
          run-cycles.log          | untested untested     | (1697.72 µs, against 187.77 µs)
          host-lost-a-gpu         | good good degraded good | fewer GPUs than its peers: 3, where they have 4
          min-bw-failed.log       | failed failed         | 4.8 FAILED
          """)
  void sharedCaseHasExpectedVerdicts(String name, String verdicts, String finding) {
    TestRun run = importCase(name);

    assertThat(getVerdicts(run)).isEqualTo(verdicts);
    assertThat(run.read("verdict.json")).contains(finding);
  }

  @Test
  void crashedTestsDoNotShortenOtherPairs() {
    assertThat(importCase("pairs-crashing-host").rows("links.csv"))
        .extracting(row -> row.get("bandwidth_GBps").substring(0, 4))
        .containsExactly("89.3", "89.3", "89.3");
  }

  @Test
  void slowRackIsReportedAsGroupWithoutProvingItsHostsBad() {
    TestRun run = importCase("racks-one-slow");

    assertThat(run.rows("hosts.csv"))
        .hasSize(16)
        .allSatisfy(row ->
            assertThat(row.get("verdict"))
                .isEqualTo(row.get("host").startsWith("rack2") ? "untested" : "good"));
    assertThat(run.read("verdict.json"))
        .containsOnlyOnce("\"slow_group\"")
        .contains("rack2-n0 rack2-n1 rack2-n2 rack2-n3");
  }

  @ParameterizedTest
  @CsvSource({
    "100 100 100 100 100 450 450 450, slow slow slow slow slow good good good",
    "100 100 100 100 100 100 450 450, slow slow slow slow slow slow good good",
    "100 100 100 100 150, good good good good good",
    "100 100 100 100 450, untested untested untested untested good",
    "300 450, slow good",
    "450, untested"
  })
  void referenceIsBestClassOfTwoOrMore(String speeds, String expected) throws IOException {
    String[] values = speeds.split(" ", -1);
    TestRun run =
        importLogs(
            IntStream.range(0, values.length)
                .mapToObj(
                    index -> formatSingleHost(index, 9000 / Double.parseDouble(values[index]), 4)));

    assertThat(Reports.read(StoredRun.open(run.folder)).hosts())
        .extracting(host -> Names.of(host.health()))
        .containsExactly(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"101, 0", "102, 0", "103, 1", "104, 30", "105, 55"})
  void exactlyThePlantedHostsAreSlowUnderNoise(long seed, int slowCount) throws IOException {
    Random random = new Random(seed);
    TestRun run =
        importLogs(
            IntStream.range(0, 60)
                .mapToObj(index ->
                    formatSingleHost(
                        index,
                        (index < slowCount ? 150 : 100) * (1 + 0.04 * random.nextGaussian()),
                        2)));

    assertThat(getVerdicts(run))
        .isEqualTo(("slow ".repeat(slowCount) + "good ".repeat(60 - slowCount)).strip());
  }

  @Test
  void singleHostsAreComparedWithinTheirGpuModel() throws IOException {
    TestRun run =
        importLogs(
            Stream.of(
                formatSingleHost(0, 20, 4),
                formatSingleHost(1, 20, 4),
                formatSingleHost(2, 40, 4),
                formatSingleHost(3, 40, 4).replace("H100", "A100"),
                formatSingleHost(4, 40, 4).replace("H100", "A100"),
                formatSingleHost(5, 90, 4).replace("H100", "V100")));

    assertThat(getVerdicts(run)).isEqualTo("good good slow good good untested");
  }

  @ParameterizedTest
  @CsvSource({"-, good good good good good good good", "b, good slow good good good good good"})
  void pairsAreComparedWithinTheirGpuModels(String slowHost, String expected) throws IOException {
    TestRun run =
        importPairs(
            "abcdxyz",
            (a, b) ->
                formatTest((a + b).matches(".*[xyz" + slowHost + "].*") ? 40 : 20, a, b)
                    .replaceAll("( [xyz] device .*)H100", "$1A100"));

    assertThat(getVerdicts(run)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "8 8 7 7, good good degraded degraded",
    "8 8 8 4, good good good degraded",
    "8 8 4 4, good good good good"
  })
  void missingGpuIsDistinguishedFromSmallerNodeType(String counts, String expected)
      throws IOException {
    String[] values = counts.split(" ", -1);
    TestRun run =
        importLogs(
            IntStream.range(0, values.length)
                .mapToObj(index -> formatSingleHost(index, 20, Integer.parseInt(values[index]))));

    assertThat(getVerdicts(run)).isEqualTo(expected);
  }

  @Test
  void crashIsAttributedToCommonHostWhenItsPeersPrintTheError() throws IOException {
    TestRun run =
        importPairs(
            "abcd",
            (a, b) -> b.equals("d") ? formatCrash(a, b, a + REMOTE_ERROR) : formatTest(20, a, b));

    assertThat(getVerdicts(run)).isEqualTo("good good good failed");
  }

  @Test
  void missedMinimumBandwidthIsAttributedToCommonHost() throws IOException {
    TestRun run =
        importPairs(
            "abcd",
            (a, b) ->
                b.equals("d")
                    ? formatTest(200, a, b).replace(": 12.5", ": 5.2 FAILED")
                    : formatTest(20, a, b));

    assertThat(getVerdicts(run)).isEqualTo("good good good failed");
  }

  @Test
  void hostThatOnlyReportsRemoteErrorIsNotDrainedAndDoesNotClearItsPeer() throws IOException {
    TestRun run =
        importPairs(
            "abcd",
            (a, b) ->
                (a + b).equals("ab") ? formatCrash(a, b, a + REMOTE_ERROR) : formatTest(20, a, b));

    assertThat(getVerdicts(run)).isEqualTo("untested untested good good");
  }

  @ParameterizedTest
  @CsvSource({"invalid argument, untested", "unhandled system error, failed"})
  void misconfiguredTestDoesNotProveItsHostBad(String error, String expected) throws IOException {
    String crash = formatCrash("x", "x", "x: Test NCCL failure common.cu:401 '" + error + " / '");

    assertThat(
            getVerdicts(
                importLogs(Stream.of(formatTest(20, "a", "a"), formatTest(20, "b", "b"), crash))))
        .isEqualTo("good good " + expected);
  }

  @Test
  void hostOfUnreadableLogIsUntested() throws IOException {
    String garbled =
        formatPreamble("x", "x")
            + HEADING
            + formatRow(MIB, 20, 2).replaceFirst("20\\.\\d+", "2O.O")
            + formatRow(2 * MIB, 40, 2)
            + FOOTER;

    assertThat(
            getVerdicts(
                importLogs(Stream.of(formatTest(20, "a", "a"), formatTest(20, "b", "b"), garbled))))
        .isEqualTo("good good untested");
  }

  @Test
  void oneTruncatedLogLeavesBothOfItsHostsUntested() throws IOException {
    TestRun run =
        importPairs(
            "abcd", (a, b) -> (a + b).equals("ab") ? formatCrash(a, b, "") : formatTest(20, a, b));

    assertThat(getVerdicts(run)).isEqualTo("untested untested good good");
  }

  @ParameterizedTest
  @CsvSource({"21, good good good good", "80, good good good degraded"})
  void oneSlowCycleOfTwentyIsNotHiddenByTheMean(double microsPerMib, String expected)
      throws IOException {
    TestRun run =
        importPairs(
            "abcd",
            (a, b) ->
                formatPreamble(a, b)
                    + HEADING
                    + formatSweep(20, 2).repeat(19)
                    + formatSweep(b.equals("d") ? microsPerMib : 20, 2)
                    + FOOTER);

    assertThat(getVerdicts(run)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "abcdef, 30, 1, good good good good good good",
    "abcdef, 90, 1, good good untested untested untested untested",
    "abcdef, 30, 2, good good slow slow slow slow",
    "abc, 30, 1, good good untested"
  })
  void loneFastPairIsReferenceOnlyIfRepeated(
      String hosts, double otherMicros, int repetitions, String expected) throws IOException {
    TestRun run =
        importPairs(
            hosts,
            (a, b) ->
                formatTest((a + b).equals("ab") ? 20 : otherMicros, a, b).repeat(repetitions));

    assertThat(getVerdicts(run)).isEqualTo(expected);
  }
}
