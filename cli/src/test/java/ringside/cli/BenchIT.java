package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Check;
import ringside.run.Measurement;

class BenchIT {
  @TempDir Path folder;

  @Test
  void throughputIsTwiceTheSizeOverTheTimeForAllReduceAlone() {
    Runner runner = new Runner(folder);
    String line =
        "bench --all-reduce --broadcast --scan --maxsize 4 --trials 3 --raw --debug --out ";
    Runner.Result result = runner.command((line + "run-0").split(" ")).expectExit(0);

    assertThat(result.err()).contains("experiment('bench')");
    List<String[]> lines = result.out().lines().map(row -> row.strip().split(" +")).toList();
    List<String> header =
        lines.stream()
            .map(List::of)
            .filter(row -> row.contains("size_bytes"))
            .findFirst()
            .orElseThrow();
    List<String[]> rows = lines.stream().filter(row -> row[0].matches("8|16")).toList();
    assertThat(rows).hasSize(4);
    for (int index = 0; index < rows.size(); index++) {
      String[] row = rows.get(index);
      double bits = 8.0 * Long.parseLong(row[0]) * (index < 2 ? 2 : 1);
      double nanos = 1000 * Double.parseDouble(row[header.indexOf("median_us")]);
      assertThat(Double.parseDouble(row[header.indexOf("Throughput_Gbps")]))
          .isCloseTo(bits / nanos, withinPercentage(0.01));
    }
  }

  @Test
  void thePrintedScriptRunsTheOneLargestSize() {
    Runner runner = new Runner(folder);
    String line = "bench --mem-factor 0.0002 --trials 2 --warmups 1 --async-op --print-script";
    String script = runner.command(line.split(" ")).expectExit(0).out();

    List<Measurement> points =
        runner
            .startScript(runner.write("printed.groovy", script))
            .await()
            .expectExit(0)
            .measurements();
    assertThat(points).hasSize(5).allMatch(point -> point.check() == Check.OK);
  }
}
