package ringside.reports;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.offset;
import static ringside.reports.NcclLogBuilder.FOOTER;
import static ringside.reports.NcclLogBuilder.HEADING;
import static ringside.reports.NcclLogBuilder.MIB;
import static ringside.reports.NcclLogBuilder.formatPreamble;
import static ringside.reports.NcclLogBuilder.formatRank;
import static ringside.reports.NcclLogBuilder.formatRow;
import static ringside.reports.NcclLogBuilder.formatSweep;
import static ringside.reports.NcclLogBuilder.formatTest;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.run.Check;
import ringside.run.LaunchInfo;
import ringside.run.RankInfo;
import ringside.run.RunInfo.Status;

/** Environment variables, launches without MPI, unknown columns and the CSV of rccl-tests. */
class ImportLayoutsTest {
  private static final String RELEASE = "# nccl-tests version 2.22.0 (0) nccl-library=22907\n";
  private static final String JSON = TestLog.sample("nccl-alltoall.json");
  private static final String CSV =
      """
      numCycle,collective,ranks,rankspernode,gpusperrank,size,type,redop,inplace,time,algbw,busbw,#wrong
      0,"AllReduce",1,2,2,2,1048576,"half","sum",0,131.072000,8.000000,12.000000,"0"
      0,"AllReduce",1,2,2,2,1048576,"half","sum",1,65.536000,16.000000,24.000000,"0"
      """;

  @TempDir Path directory;

  private TestLog importText(String text) {
    return new TestLog(directory, text, null, null);
  }

  private static List<String> getExperiments(TestLog log) {
    return log.run.info().launches().stream().map(LaunchInfo::experiment).toList();
  }

  private static String formatTestWithMessages(String... messages) {
    String lines =
        List.of(messages).stream()
            .map(message -> "node-a:100:100 [0] NCCL INFO " + message + "\n")
            .collect(joining());
    return formatTest(100, "node-a", "node-b").replace(HEADING, lines + HEADING);
  }

  @ParameterizedTest
  @CsvSource({
    "NCCL_NET_GDR_LEVEL set by environment to SYS, NCCL_NET_GDR_LEVEL, SYS",
    "NCCL_MIN_NCHANNELS set by environment to 16., NCCL_MIN_NCHANNELS, 16",
    "NCCL_THREAD_THRESHOLDS set by environment to 8 8 64, NCCL_THREAD_THRESHOLDS, 8 8 64",
    "NCCL_IB_HCA set to mlx5_0, NCCL_IB_HCA, mlx5_0"
  })
  void environmentSeparatesExperiments(String message, String name, String value) {
    String first = formatTestWithMessages("Bootstrap: Using eth0", message);
    String second = formatTestWithMessages(name + " set by environment to 2");
    TestLog log = importText(first + second + first);

    assertThat(getExperiments(log)).containsExactly("nccl-tests", "nccl-tests 2", "nccl-tests");
    assertThat(log.run.info().launches().getFirst().variables()).isEqualTo(Map.of(name, value));
  }

  @Test
  void messageOrderAndBootstrapAddressDoNotSeparateExperiments() {
    String first = "NCCL_IB_HCA set to mlx5_0";
    String second = "NCCL_IB_HCA set to mlx5_1";
    String address = "NCCL_COMM_ID set by environment to node-a:";
    String lateMessage = "node-b:101:101 [0] NCCL INFO " + first + "\n";
    TestLog log =
        importText(
            formatTestWithMessages(second, address + 1)
                + lateMessage
                + formatTestWithMessages(first, second, address + 2));

    assertThat(getExperiments(log)).containsExactly("nccl-tests", "nccl-tests");
  }

  @Test
  void jsonArgumentsOtherThanOutputFileSeparateExperiments() {
    String first = JSON.replace("\"-g\"", "\"-J\",\"a.json\",\"-g\"");
    String registered = first.replace("\"-g\"", "\"-R\",\"1\",\"-g\"");

    assertThat(getExperiments(importText(first + first.replace("a.json", "b.json") + registered)))
        .containsExactly("nccl-tests", "nccl-tests", "nccl-tests 2");
  }

  private static String convertToBroadcast(String text) {
    return text.replace("all_reduce", "broadcast").replace("sum      -1", "none       0");
  }

  @Test
  void rankLinesOfOtherProcessesMayStandAnywhere() {
    List<String> hosts = List.of("node-a", "node-a", "node-b", "node-b");
    Random random = new Random(19);
    for (int trial = 0; trial < 30; trial++) {
      boolean isBroadcast = trial % 2 == 0;
      StringBuilder text = new StringBuilder();
      for (int repeat = 0; repeat < 2; repeat++) {
        // The bus factor of a broadcast is 1, as is that of an all_reduce on two ranks.
        String rows = formatSweep(100, isBroadcast ? 2 : 4);
        List<String> pieces =
            new ArrayList<>(
                List.of(
                    (RELEASE + formatPreamble("node-a") + HEADING + rows + FOOTER)
                        .split("(?<=\n)|(?<= -1)", -1)));
        for (int rank = 1; rank < 4; rank++) {
          pieces.add(random.nextInt(pieces.size() + 1), formatRank(rank, hosts.get(rank)));
        }
        pieces.forEach(text::append);
      }
      TestLog log = importText(isBroadcast ? convertToBroadcast(text.toString()) : text.toString());

      assertThat(log.results()).as("%s", text).hasSize(6);
      assertThat(log.run.info().launches())
          .as("%s", text)
          .map(launch -> launch.ranks().stream().map(RankInfo::host).toList())
          .containsExactly(hosts, hosts);
    }
  }

  @Test
  void earlyRankLineIsNotAddedToPreviousCompleteTest() {
    String larger = formatRank(2, "c") + RELEASE + formatPreamble("a", "b");
    TestLog log =
        importText(
            RELEASE + formatTest(100, "a", "b") + larger + HEADING + formatSweep(100, 3) + FOOTER);

    assertThat(log.run.info().launches())
        .map(launch -> launch.ranks().size())
        .containsExactly(2, 3);
  }

  @Test
  void rankOptionCompletesOutputOfOneHost() {
    String oneHost = RELEASE + convertToBroadcast(formatTest(100, "node-a", "node-a"));
    TestLog log = new TestLog(directory, oneHost, null, 4);

    assertThat(importText(oneHost).results()).allMatch(row -> row.series().members().size() == 2);
    assertThat(log.results()).hasSize(6).allMatch(row -> row.series().members().size() == 4);
    assertThat(log.results().getFirst().hosts(log.run.info())).isEmpty();
    for (String complete :
        List.of(
            RELEASE + formatTest(100, "node-a", "node-a"),
            RELEASE + convertToBroadcast(formatTest(100, "node-a", "node-b")),
            oneHost.replace("2.22.0", "2.17.6"))) {
      assertThatThrownBy(() -> new TestLog(directory, complete, null, 4))
          .hasMessageContaining("the log says 2, and --ranks says 4");
    }
  }

  @Test
  void debugMessageGivesRankCount() {
    String message = "ncclCommInitRank comm 0x1 rank 0 nranks 4 cudaDev 0 - Init START";
    String text = RELEASE + convertToBroadcast(formatTestWithMessages(message));

    assertThat(importText(text).results()).allMatch(row -> row.series().members().size() == 4);
  }

  @ParameterizedTest
  @CsvSource({"NCCL_TESTS_COMM_NRANKS", "SLURM_NTASKS", "WORLD_SIZE"})
  void jsonEnvironmentGivesProcessCount(String name) {
    String text =
        JSON.replaceFirst(",\\{\"rank\":2[^}]*}", "")
            .replace("\"HOME", "\"NCCL_COMM_ID=node-a:1\",\"" + name + "=2\",\"HOME");

    for (Integer ranks : new Integer[] {null, 4}) {
      TestLog log = new TestLog(directory, text, null, ranks);
      assertThat(log.results()).hasSize(8).allMatch(row -> row.series().members().size() == 4);
      assertThat(log.results().get(6).busbwGBps().orElseThrow()).isCloseTo(12, offset(0.005));
    }
  }

  @Test
  void tuningColumnsGiveAlgorithmAndProtocol() {
    String names = "  timestamp  impl  algo  proto  kernelVariant  #channels";
    String row =
        formatRow(MIB, 100, 2).replace("\n", "  2026-03-05 02:00:00  GEN  RING  LL  N/A  16\n");
    TestLog log =
        importText(
            formatPreamble("a", "b")
                + HEADING.replace("#wrong\n", "#wrong" + names + "\n")
                + row
                + FOOTER);

    assertThat(log.results())
        .hasSize(2)
        .allMatch(point -> point.medianNanos() == 100_000)
        .allMatch(point -> point.notes().equals(List.of("algorithm RING, protocol LL")));
    assertThat(log.run.info().started()).startsWith("2026-03-0");
  }

  /** Inserts a column after {@code index} others into the headings and the rows of a sample. */
  private static String insertColumn(
      String text, Predicate<String> isHeading, int index, String name, String value) {
    return text.lines()
        .map(line -> {
          boolean heading = isHeading.test(line);
          if (!heading && !line.matches(" *\\d[\\d.]* .*")) {
            return line;
          }
          String separator = line.contains("algbw") ? "(?<!^#) +" : "(?<!^#) {2,}| (?=#)";
          List<String> cells =
              new ArrayList<>(
                  List.of(
                      line.strip()
                          .replaceFirst("^# +", "# ")
                          .split(heading ? separator : " +(?! |[um]s|[KM]?B)", -1)));
          cells.add(Math.min(index, cells.size()), heading ? name : value);
          return String.join("   ", cells);
        })
        .collect(joining("\n", "", "\n"));
  }

  @ParameterizedTest
  @CsvSource({
    "nccl-allreduce.log, algbw, 13",
    "rccl-in-place.log, algbw, 12",
    "osu-allgather.log, # Size, 8",
    "osu-bw.log, # Size, 2",
    "imb.log, #repetitions, 6",
    "deepspeed.log, Description, 5",
    "deepspeed-raw.log, Description, 5"
  })
  void unknownColumnChangesNoPoint(String sample, String headingText, int columnCount) {
    String clean = TestLog.sample(sample);
    Predicate<String> isHeading = line -> line.contains(headingText);
    List<String> variants = new ArrayList<>();
    for (int index = 1; index <= columnCount; index++) {
      variants.add(insertColumn(clean, isHeading, index, "extra", index % 2 == 0 ? "Abc" : "7.5"));
    }
    variants.add(insertColumn(clean, isHeading, columnCount, "Two Words", "7"));
    variants.add(insertColumn(clean, isHeading, columnCount, "extra", "x y"));
    List<String> expected = TestLog.of(directory, sample, clean).points();

    for (String text : variants) {
      assertThat(text).containsAnyOf("extra", "Two Words");
      assertThat(TestLog.of(directory, sample, text).points()).as(text).isEqualTo(expected);
    }
  }

  @Test
  void readsEachHeadingOfRcclCsv() {
    String withoutMpi =
        CSV.replace("ranks,rankspernode,gpusperrank", "gpus").replace(",1,2,2,2,", ",4,");
    String extraColumn = CSV.replace("\n", ",extra\n");
    for (String text :
        List.of(
            CSV,
            CSV.replace(",", ", "),
            CSV.replace(",", ";"),
            CSV.replace(",ranks,", ",nodes,ranks,"),
            withoutMpi,
            extraColumn)) {
      TestLog log = importText(text);

      assertThat(log.results())
          .as(text)
          .allMatch(point -> point.series().members().size() == 4 && point.check() == Check.OK)
          .map(point -> point.medianNanos())
          .containsExactly(131_072.0, 65_536.0);
      assertThat(getExperiments(log)).containsExactly("rccl-tests");
    }
  }

  @Test
  void rcclCsvKeepsCyclesWrongDataAndTruncation() {
    String secondCycle = CSV.substring(CSV.indexOf('\n') + 1).replaceAll("(?m)^0", "1");

    assertThat(getExperiments(importText(CSV + secondCycle))).hasSize(2);
    assertThat(importText(CSV.replace("\"0\"", "\"5\"")).log.reportsWrongData()).isTrue();
    assertThat(importText(CSV.substring(0, CSV.indexOf("536000"))).run.info().status())
        .isEqualTo(Status.PARTIAL);
    assertThatThrownBy(() -> importText(CSV.replace("131.072000", "131,072000") + secondCycle))
        .hasMessageContaining("job.log:2:");
  }
}
