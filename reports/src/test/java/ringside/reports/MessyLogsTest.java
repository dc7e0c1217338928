package ringside.reports;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import ringside.fault.BadInput;
import ringside.run.RunInfo.Status;

/** Logs as people keep them give the rows of clean ones, or a message that names the line. */
class MessyLogsTest {
  private static final String NCCL = TestLog.sample("nccl-allreduce.log");
  private static final String INFO = "7gpu-a:700:712 [0] NCCL INFO Connected all rings 0 1 2.5\n";
  private static final List<String> PREFIXES =
      List.of(
          "[1,0]<stdout>:",
          "Thu Mar  5 02:00:00 2026[1,0]<stdout>:",
          "[prterun-node-a-77@1,0]<stdout>: ",
          " 0: ",
          "[0] ",
          "node-a: [rank0]:",
          "2026-03-05T02:00:00.1234567Z ",
          "[2026-03-05 02:00:00] 12: ",
          "Mar 05 02:00:00 ",
          "1772676000.250 ",
          "(worker1, rank=1, pid=41, ip=10.0.0.2) ",
          ">> node-a: ",
          "\u001B[0;32m");

  @TempDir Path folder;

  private static String eachLine(String text, UnaryOperator<String> change) {
    return text.lines().map(change).collect(joining("\n", "", "\n"));
  }

  private TestLog imported(String text) {
    return new TestLog(folder, text, null, null);
  }

  @ParameterizedTest
  @MethodSource("ringside.reports.TestLog#samples")
  void whatLaunchersAndTerminalsAddChangesNothing(String sample) {
    String clean = TestLog.sample(sample);
    List<String> messy = new ArrayList<>();
    PREFIXES.forEach(prefix -> messy.add(eachLine(clean, line -> prefix + line)));
    messy.add("\uFEFF" + clean.replace("\n", "\u001B[0m\r\n").stripTrailing());
    if (sample.endsWith(".log")) {
      messy.add(clean.replace("\n", "\n" + INFO + "15 more processes have sent a help message\n"));
      messy.add(eachLine(clean, line -> line.replaceFirst("^#", "").replaceAll(" +", " ")));
    }
    List<String> expected = TestLog.of(folder, sample, clean).points();
    for (String text : messy) {
      assertThat(TestLog.of(folder, sample, text).points()).as(text).isEqualTo(expected);
    }
    for (Charset charset : List.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
      byte[] marked = ("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(charset);
      assertThat(TestLog.of(folder, sample, marked).points()).isEqualTo(expected);
    }
  }

  @Test
  void aRowThatAMessageTearsIsPutTogether() {
    List<String> expected = imported(NCCL).points();
    // The host's name starts with a digit, and is glued to the root and to #wrong.
    assertThat(
            imported(
                    NCCL.replace("-1 ", "-1" + INFO + " ")
                        .replaceAll("\\.\\d\\d +0(?= )", "$0" + INFO))
                .points())
        .isEqualTo(expected);
    assertThat(
            imported(NCCL.replace("-1 ", "-1\n7gpu-b:9:9 [1] net.cc:12 NCCL WARN slow\n "))
                .points())
        .isEqualTo(expected);
    assertThat(imported(NCCL.replace("-1 ", "-1[1,0]<stdout>: ")).points()).isEqualTo(expected);
    assertThat(
            imported(NCCL.replace("\n       32768", "\n" + INFO.strip() + "       32768")).points())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nccl-allreduce.log|32.00|32,00|15",
        "nccl-allreduce.log|32.00|3.20|15",
        "nccl-allreduce.log|  32768|32 768|15",
        "nccl-allreduce.log|  32768|32,768|15",
        "nccl-allreduce.log|32.00|''|15",
        "nccl-alltoall.json|32.000000|\"nan\"|5",
        "nccl-alltoall.json|32.000000|NaN|5",
        "nccl-alltoall.json|\"node-b\"|null|1",
        "rccl-allreduce.json|32.000000|32,000|4",
        "osu-bw.log|1024.00|1,024.00|5",
        "osu-bw.log|1024.00|1024.00 ms|5",
        "osu-bw.log|32768 |'size: 32768 -'|5",
        "osu-allgather.log|32.00|-32.00|6",
        "imb.log|2048.00|204.80|13",
        "deepspeed.log|32.000 us|32.000 ms|7",
        "deepspeed.log|32.0 KB|32.0 MB|7"
      })
  void aDamagedValueIsRefusedAtItsLine(String sample, String from, String to, int line) {
    assertThatThrownBy(() -> TestLog.of(folder, sample, TestLog.sample(sample).replace(from, to)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("job.log:" + line + ":")
        .hasMessageNotContaining("Feature");
  }

  @ParameterizedTest
  @CsvSource({
    "nccl-allreduce.log, 2097., 6, 17",
    "nccl-alltoall.json, 2097., 6, 7",
    "osu-bw.log, 1600, 3, 7",
    "imb.log, 3200, 3, 15",
    "deepspeed.log, 2.09, 3, 9"
  })
  void aKilledJobKeepsItsWholeRows(String sample, String end, int points, int line) {
    String text = TestLog.sample(sample);
    TestLog log = TestLog.of(folder, sample, text.substring(0, text.indexOf(end) + end.length()));
    assertThat(log.points())
        .isEqualTo(TestLog.of(folder, sample, text).points().subList(0, points));
    assertThat(log.run.info().status()).isEqualTo(Status.PARTIAL);
    assertThat(log.warnings()).contains("cut off at line " + line);
  }

  @Test
  void aBuildWithoutMpiIsSaidToMeasureNoNetwork() {
    String alone = TestLog.sample("nccl-cputime.log").replaceAll("#  Rank  [123].*\n", "");
    String interleaved = eachLine(alone, line -> line + "\n" + line.replace("700", "800"));
    assertThatThrownBy(() -> imported(interleaved))
        .hasMessageContainingAll("job.log:", "without MPI", "measured no network");
    assertThat(imported(alone + alone).warnings()).contains("measured no network");
  }

  /** Whatever is cut off, dropped or slipped in, no point appears that the clean log lacks. */
  @ParameterizedTest
  @MethodSource("ringside.reports.TestLog#samples")
  void randomDamageNeverGivesAnotherNumber(String sample) {
    String clean = TestLog.sample(sample);
    List<Double> times =
        TestLog.of(folder, sample, clean).results().stream()
            .map(point -> point.medianNanos())
            .toList();
    List<String> insertions = List.of("\n", " ", ",", "x", "-", "\n" + INFO, INFO, "\u0000", "\"");
    Random random = new Random(6);
    for (int trial = 0; trial < 45; trial++) {
      int at = random.nextInt(clean.length());
      String rest =
          trial % 3 == 0
              ? ""
              : insertions.get(random.nextInt(insertions.size())) + clean.substring(at);
      String damaged = clean.substring(0, at) + rest;
      try {
        assertThat(TestLog.of(folder, sample, damaged).results())
            .as(damaged)
            .allMatch(point -> times.contains(point.medianNanos()));
      } catch (BadInput refusal) {
        assertThat(refusal.getMessage())
            .as(damaged)
            .containsPattern("job.log(:\\d+: | holds no results)");
      }
    }
  }
}
