package ringside.reports.analysis.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs of nccl-tests and OSU from real clusters, against the fits that come with them. */
class RealCurvesTest {
  @ParameterizedTest
  @CsvSource({
    "nccl-tests-a100x8-allreduce, 35.1, 0.00752, 1.1, true",
    "nccl-tests-a100x8-allgather, 34.3, 0.00397, 1.2, true",
    "nccl-tests-a100x8-broadcast, 34.4, 0.00433, 0.8, true",
    "osu-ib-latency,              1.02, 0.0832,  1.2, true",
    "osu-roce-latency,            1.37, 0.330,   0.4, true",
    "osu-ib-allreduce,            5.24, 2.57,    2.2, false"
  })
  void fitsMatchTheReference(
      String log, double alphaMicros, double beta, double errorPercent, boolean settled)
      throws IOException {
    Fit fit = Fit.of(read(log)).orElseThrow();
    assertThat(fit.alphaNanos().value() / 1000).isCloseTo(alphaMicros, withinPercentage(0.5));
    assertThat(fit.betaNanosPerByte().value()).isCloseTo(beta, withinPercentage(0.5));
    // The reference is rounded to one decimal.
    assertThat(100 * fit.errors().median()).isLessThan(errorPercent + 0.05);
    assertThat(fit.betaHasSettled()).isEqualTo(settled);
    assertThat(fit.alphaIsExtrapolated()).isFalse();
  }

  private static List<Observation> read(String log) throws IOException {
    Path logs = Path.of(System.getProperty("ringside.shared"), "data", "logs");
    assumeTrue(Files.isDirectory(logs) || System.getenv("CI") != null, "no shared folder");
    // nccl-tests ends a row with four columns out of place and four in place.
    int fromEnd = log.startsWith("osu") ? 1 : 8;
    return Files.readAllLines(logs.resolve(log + ".log")).stream()
        .map(line -> line.strip().split("\\s+", -1))
        .filter(cells -> cells[0].matches("[1-9]\\d*"))
        .map(cells ->
            new Observation(
                Long.parseLong(cells[0]), 1000 * Double.parseDouble(cells[cells.length - fromEnd])))
        .toList();
  }
}
