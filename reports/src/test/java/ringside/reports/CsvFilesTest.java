package ringside.reports;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static ringside.reports.TestRun.around;
import static ringside.reports.TestRun.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Settings;
import ringside.run.Check;

class CsvFilesTest {
  private TestRun run;

  @BeforeEach
  void startRun(@TempDir Path folder) {
    run = new TestRun(folder);
  }

  private List<Map<String, String>> results() {
    run.report();
    return run.rows("results.csv");
  }

  @Test
  void aRunWithoutPointsStillHasThePromisedColumns() {
    assertThat(results()).isEmpty();
    assertThat(run.read("results.csv"))
        .startsWith(
            "experiment,ranks,device,backend,affinity,op,dtype,size_bytes,samples,median_us,"
                + "ci_low_us,ci_high_us,min_us,mean_us,p99_us,max_us,rank_mean_us,algbw_GBps,"
                + "busbw_GBps,check,note,statistic,launches,group,hosts,")
        .contains(",nodes,", ",timing,", ",in_place,", ",reduction,");
    assertThat(run.read("fits.csv")).contains("from_bytes,to_bytes,alpha_us,beta_ns_per_byte");
  }

  @Test
  void aRowHoldsTheFiguresWorkedByHandInAnyLocale() {
    run.point(
        1, settings(), 1 << 20, IntStream.rangeClosed(1, 100).mapToDouble(n -> n * 1e3).toArray());
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      // The 95% interval of the median of 100 values is the 40th to the 61st.
      assertThat(results().getFirst())
          .contains(
              entry("size_bytes", "1048576"),
              entry("samples", "100"),
              entry("median_us", "50.5"),
              entry("ci_low_us", "40"),
              entry("ci_high_us", "61"),
              entry("min_us", "1"),
              entry("mean_us", "50.5"),
              entry("p99_us", "99"),
              entry("max_us", "100"),
              entry("rank_mean_us", "0.8"),
              entry("algbw_GBps", "20.7639"),
              entry("busbw_GBps", "31.1458"),
              entry("check", "ok"),
              entry("statistic", "median"),
              entry("launches", "1"),
              entry("hosts", "node-a node-b"),
              entry("nodes", "2"),
              entry("root", ""));
    } finally {
      Locale.setDefault(before);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "all_reduce,3", "all_gather,1.5", "reduce_scatter,1.5", "all_to_all,1.5", "gather,1.5",
    "scatter,1.5", "broadcast,2", "reduce,2", "pt2pt,2", "sendrecv,2"
  })
  void busbwOfFourRanksFollowsTheOp(String op, String busbw) {
    run.point(1, settings("op", op), 2000, 1000);
    assertThat(results().getFirst()).contains(entry("algbw_GBps", "2"), entry("busbw_GBps", busbw));
  }

  @Test
  void eachGroupHasItsOwnRowHostsAndBusFactor() {
    run.group(settings("groups", "per_host"), 2000, 0, List.of(0, 1), 1000)
        .group(settings("groups", "per_host"), 2000, 1, List.of(2, 3), 4000)
        .group(settings("groups", "blocks:1", "op", "broadcast"), 2000, 0, List.of(0), 1000);
    assertThat(results())
        .extracting(row -> row.get("group") + " " + row.get("hosts") + " " + row.get("busbw_GBps"))
        .containsExactly("0 node-a 2", "1 node-b 0.5", "0 node-a 0");
  }

  @Test
  void figuresThatDoNotExistAreEmpty() {
    run.point(1, settings("op", "barrier"), 0, 500, 600, 700)
        .noted(settings(), 8, Check.UNSUPPORTED, "too many elements");
    List<Map<String, String>> rows = results();
    assertThat(rows.get(0))
        .contains(entry("median_us", "0.6"), entry("ci_low_us", ""), entry("busbw_GBps", ""));
    assertThat(rows.get(1))
        .contains(
            entry("samples", "0"),
            entry("median_us", ""),
            entry("algbw_GBps", ""),
            entry("check", "unsupported"),
            entry("note", "too many elements"));
  }

  @Test
  void launchesGiveTheMedianAndItsIntervalAndPoolTheRest() {
    run.point(1, settings(), 8, 1000, 1000, 1000, 1000, 1000, 1000, 1000)
        .point(2, settings(), 8, 2000)
        .point(3, settings(), 8, 4000, 4000);
    // The logs' deviation is ln 2, and t is 4.30265: 2 µs × 2^(±4.30265 / √3).
    assertThat(results().getFirst())
        .contains(
            entry("median_us", "2"),
            entry("ci_low_us", "0.357462"),
            entry("ci_high_us", "11.19"),
            entry("mean_us", "1.7"),
            entry("samples", "10"),
            entry("launches", "3"));
  }

  @Test
  void anySettingIsAColumnAndTextStaysTextInASpreadsheet() {
    Settings odd =
        settings("nodes", "7", "env.UCX_tls", "=1+1", "env.UCX_TLS", " a,\"b\"\nc ", "env.N", "-1")
            .with("launcher_args", "--mca x")
            .with("env.OMP_HASH", "#NA");
    run.point(1, odd, 8, 1000);
    assertThat(results().getFirst())
        .contains(
            entry("nodes", "7"),
            entry("env.UCX_tls", "'=1+1"),
            entry("env.UCX_TLS", " a,\"b\"\nc "),
            entry("env.N", "-1"),
            entry("env.OMP_HASH", "#NA"),
            entry("launcher_args", "'--mca x"));
  }

  @Test
  void fitsHaveARowForEachPieceAndIgnoreWrongPoints() {
    run.curve(1, settings(), size -> size < 4096 ? 500 + size / 4.0 : 3000 + size / 8.0)
        .noted(settings(), 100, Check.WRONG, "rank 1", around(1e9))
        .report();
    assertThat(run.rows("fits.csv"))
        .extracting(row ->
            String.join(
                " ",
                row.get("op"),
                row.get("from_bytes"),
                row.get("to_bytes"),
                row.get("alpha_us"),
                row.get("beta_ns_per_byte")))
        .containsExactly("all_reduce 8 2048 0.5 0.25", "all_reduce 4096 67108864 3 0.125");
  }
}
