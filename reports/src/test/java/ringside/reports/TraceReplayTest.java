package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.BadInput;
import ringside.reports.SimulatedJob.TraceLayout;
import ringside.reports.analysis.trace.JobAnalysis;
import ringside.reports.render.export.ReplayScript;

class TraceReplayTest {
  @TempDir Path folder;

  private String stepOf(SimulatedJob job) {
    List<String> lines = ReplayScript.text(job.analysed(folder)).lines().toList();
    return lines.subList(lines.indexOf("    step('train') {") + 1, lines.size() - 2).stream()
        .map(line -> line.substring(8) + "\n")
        .collect(Collectors.joining());
  }

  @Test
  void layersFoldAndGroupsKeepTheirShape() {
    SimulatedJob job = new SimulatedJob(4, TraceLayout.NEW);
    job.steps(
        3,
        () -> {
          for (int layer = 0; layer < 12; layer++) {
            double micros = layer % 2 == 0 ? 200 : 300;
            job.compute(_ -> micros);
            job.dtype = "BFloat16";
            job.call("allreduce", List.of(0, 1), 4096, 4096, 50);
            job.call("allreduce", List.of(2, 3), 4096, 4096, 50);
          }
          job.dtype = "Float";
          job.beside(600);
          job.call("_reduce_scatter_base", List.of(0, 2), 1 << 20, 1 << 19, 1000);
          job.call("_reduce_scatter_base", List.of(1, 3), 1 << 20, 1 << 19, 1000);
          job.call("broadcast", List.of(0, 3), 3, 3, 10);
          job.call("broadcast", List.of(1, 2), 3, 3, 10);
          job.compute(_ -> 2500);
        });

    assertThat(stepOf(job))
        .isEqualTo(
            """
            repeat(12) {
                compute 250.us
                all_reduce 8.KiB, dtype: bfloat16, groups: [blocks: 2]
            }
            overlap {
                compute 600.us
                reduce_scatter 4.MiB, groups: [stride: 2]
            }
            broadcast 12.B, groups: [[0, 3]]
            compute 2.5.ms
            """);
  }

  @Test
  void theLateRankSetsThePaceAndAHiddenCallKeepsTheComputeAfterIt() {
    SimulatedJob job = new SimulatedJob(2, TraceLayout.GLOO);
    job.steps(
        3,
        () -> {
          job.compute(rank -> rank == 1 ? 9000 : 1000);
          job.beside(100);
          job.allReduce(256, 100);
          job.compute(_ -> 700);
        });

    assertThat(stepOf(job))
        .isEqualTo("compute 9.ms\noverlap {\n    compute 800.us\n    all_reduce 1.KiB\n}\n");
  }

  @Test
  void aStepThatNoScriptCanHoldIsCutAndSaysSo() {
    SimulatedJob job = new SimulatedJob(2, TraceLayout.GLOO);
    Random random = new Random(14);
    job.steps(1, () -> random.longs(1200, 1, 1 << 20).forEach(size -> job.allReduce(size, 10)));
    String script = ReplayScript.text(job.analysed(folder));
    long calls = script.lines().filter(line -> line.contains("all_reduce")).count();

    assertThat(calls).isBetween(700L, 1000L);
    assertThat(script).contains("only its start: " + calls + " of 1200 calls");
  }

  @Test
  void namesFromATraceStayTextInEveryFile() throws IOException {
    SimulatedJob job = new SimulatedJob(2, TraceLayout.NEW);
    job.hostPrefix = "=<b>[x](y)";
    job.steps(
        2,
        () -> {
          job.allReduce(256, 100);
          job.call("a\nexit()\\u000aexit()<b>", job.world, 8, 8, 50);
        });
    JobAnalysis analysis = job.analysed(folder.resolve("traces"));
    Path out = folder.resolve("out");
    TraceReports.write(analysis, out);

    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder(
            "collectives.csv", "ranks.csv", "replay.groovy", "report.md", "report.html");
    assertThat(Files.readAllLines(out.resolve("replay.groovy")))
        .filteredOn(line -> line.contains("exit"))
        .containsExactly("// 1 x a?exit()?u000aexit()<b> of 32 B.");
    assertThat(Files.readString(out.resolve("report.html")))
        .contains("=&lt;b&gt;[x](y)0")
        .doesNotContain("()<b>", "=<b>");
    assertThat(Files.readString(out.resolve("report.md"))).contains("\\<b\\>\\[x\\](y)0");
    assertThat(Files.readString(out.resolve("ranks.csv"))).contains("0,'=<b>");
    assertThatThrownBy(() -> TraceReports.write(analysis, out)).isInstanceOf(BadInput.class);
  }
}
