package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.reports.analysis.hosts.Evidence;
import ringside.reports.analysis.hosts.HostVerdict;
import ringside.reports.importers.ImportedLog;
import ringside.reports.render.export.SlurmLists;
import ringside.run.RunFolders;
import ringside.run.Sickness;
import ringside.run.StoredRun;

/** Logs of a test that ran on pairs of hosts, or on each host alone. */
class PairwiseImportTest {
  private static final List<String> HOSTS = List.of("a", "b", "c", "d");

  @TempDir Path folder;

  /** On two ranks, the busbw of an all_reduce is its algbw. */
  private static String log(String first, String second, double busbw, int wrong) {
    String half =
        String.format(Locale.ROOT, " %9.1f %6.2f %6.2f %d", 1e6 / busbw, busbw, busbw, wrong);
    return """
    # Collective test starting: all_reduce_perf
    # nThread 1 nGpus 1 minBytes 1000000000 maxBytes 1000000000 step: 2(factor) warmup iters: 5 iters: 20
    #  Rank  0 Group  0 Pid 1 on %s device  0 [0x10] NVIDIA H100
    #  Rank  1 Group  0 Pid 2 on %s device  0 [0x10] NVIDIA H100
    #                                    out-of-place                in-place
    #  size count type redop root time algbw busbw #wrong time algbw busbw #wrong
    1000000000 250000000 float sum -1%s%s
    # Out of bounds values : 0 OK
    # Avg bus bandwidth    : 1
    """
        .formatted(first, second, half, half);
  }

  private Path pairs(List<String> hosts, BiFunction<String, String, String> log)
      throws IOException {
    Path logs = Files.createDirectories(folder.resolve("logs"));
    for (int first = 0; first < hosts.size(); first++) {
      for (int second = first + 1; second < hosts.size(); second++) {
        Files.writeString(
            logs.resolve(first + "-" + second + ".log"),
            log.apply(hosts.get(first), hosts.get(second)));
      }
    }
    return logs;
  }

  private TestRun imported(Path... logs) {
    Path run = RunFolders.claimExactly(folder.resolve("run"));
    ImportedLog.read(List.of(logs), null, null).store(run);
    Reports.write(StoredRun.open(run));
    return new TestRun(run);
  }

  private static List<String> verdicts(TestRun run) {
    return run.rows("hosts.csv").stream()
        .map(row -> row.get("host") + " " + row.get("verdict"))
        .toList();
  }

  @Test
  void theKnownCaseNamesItsSlowNode() {
    Path log = Path.of(System.getProperty("ringside.shared"), "cases", "pairwise-slow-node.log");
    assumeTrue(Files.exists(log) || System.getenv("CI") != null, "no shared folder");

    assertThat(verdicts(imported(log)))
        .containsExactly("node-a good", "node-b good", "node-c slow", "node-d good");
  }

  @Test
  void aFolderGivesLinksAndHostsBesideItsResults() throws IOException {
    TestRun run = imported(pairs(HOSTS, (a, b) -> log(a, b, (a + b).contains("b") ? 10 : 40, 0)));

    assertThat(verdicts(run)).containsExactly("a good", "b slow", "c good", "d good");
    assertThat(run.rows("results.csv")).hasSize(12);
    assertThat(run.rows("links.csv"))
        .allSatisfy(row -> assertThat(row).containsEntry("alpha_us", ""))
        .extracting(row ->
            row.get("host_a")
                + row.get("host_b")
                + " "
                + row.get("bandwidth_GBps")
                + " "
                + row.get("verdict"))
        .containsExactly(
            "ab 10 slow", "ac 40 ok", "ad 40 ok", "bc 10 slow", "bd 10 slow", "cd 40 ok");
  }

  @Test
  void aHostThatIsWrongWithEveryPeerIsNamed() throws IOException {
    TestRun run = imported(pairs(HOSTS, (a, b) -> log(a, b, 40, b.equals("d") ? 7 : 0)));

    assertThat(verdicts(run)).containsExactly("a good", "b good", "c good", "d wrong_data");
  }

  @Test
  void aHostWhoseLogsAllFailedIsFailedAndTheLogsAreNamed() throws IOException {
    TestRun run =
        imported(
            pairs(
                HOSTS,
                (a, b) ->
                    b.equals("d")
                        ? log(a, b, 40, 0)
                            .replaceFirst("(?s)\n1000000000 .*", "\nTest NCCL failure\n")
                        : log(a, b, 40, 0)));

    assertThat(verdicts(run)).containsExactly("a good", "b good", "c good", "d failed");
    assertThat(run.read("run.json")).contains("0-3.log", "1-3.log", "2-3.log", "\"partial\"");
  }

  @Test
  void hostsThatRanAloneAreHeldAgainstEachOther() throws IOException {
    String text =
        HOSTS.stream()
            .map(host -> log(host, host, host.equals("c") ? 200 : 400, 0))
            .collect(Collectors.joining());

    assertThat(verdicts(imported(Files.writeString(folder.resolve("all.log"), text))))
        .containsExactly("a good", "b good", "c slow", "d good");
  }

  @Test
  void aHostsNameStaysText() throws IOException {
    String name = "=x\"y\\z,$(id)";
    TestRun run =
        imported(
            pairs(List.of("a", "b", "c", name), (a, b) -> log(a, b, b.equals(name) ? 4 : 40, 0)));

    assertThat(verdicts(run)).contains("'" + name + " slow");
    assertThat(run.read("metrics.prom"))
        .contains("ringside_host_bad{script=\"logs\",host=\"=x\\\"y\\\\z,$(id)\"} 1\n");
    assertThat(List.of(name, "ALL", "-x", "a,b", "n[1-9]")).noneMatch(SlurmLists::isNodeName);
  }

  @Test
  void aShellReadsAReasonAsOneShortWord() throws Exception {
    String reason = "it said '$(echo no)'; \"`x`\"\n" + "é".repeat(300);
    HostVerdict host =
        new HostVerdict(
            "n1", "n1", new Evidence.Sick(new Sickness(Sickness.Symptom.HUNG, reason)), 0);

    Process shell =
        new ProcessBuilder(
                "sh",
                Files.writeString(
                        folder.resolve("drain"),
                        "scontrol() { printf '%s\\n' \"$@\"; }\n" + SlurmLists.drainLine(host))
                    .toString())
            .start();
    List<String> words = shell.inputReader(StandardCharsets.UTF_8).lines().toList();

    assertThat(words).hasSize(4).startsWith("update", "NodeName=n1", "State=DRAIN");
    assertThat(words.getLast())
        .startsWith("Reason=ringside: hung; it said '$(echo no)'; \"`x`\"")
        .endsWith("é");
    assertThat(words.getLast().getBytes(StandardCharsets.UTF_8).length)
        .isLessThanOrEqualTo("Reason=".length() + 255);
  }
}
