package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static ringside.reports.TestRun.around;
import static ringside.reports.TestRun.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.Warning;
import ringside.reports.analysis.findings.Finding;
import ringside.reports.analysis.findings.FindingKind;
import ringside.reports.analysis.findings.Severity;
import ringside.reports.render.words.Statement;
import ringside.run.Check;
import ringside.run.RunInfo.Status;
import ringside.run.StoredRun;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Table;

/** What a program sees of a run. */
class ConclusionTest {
  @TempDir Path folder;

  private static Conclusion read(TestRun run) {
    run.store().finish(Status.COMPLETE, null);
    return Reports.read(StoredRun.open(run.folder));
  }

  private static Finding only(FindingKind kind, Conclusion conclusion) {
    List<Finding> found =
        conclusion.findings().stream()
            .map(Statement::finding)
            .filter(one -> one.kind() == kind)
            .toList();
    assertThat(found).hasSize(1);
    return found.getFirst();
  }

  private static Table rowsOf(Finding finding, Table table) {
    return table.rows(
        IntStream.range(0, table.rowCount())
            .filter(row ->
                finding.subject().entrySet().stream()
                    .allMatch(cell -> table.getString(row, cell.getKey()).equals(cell.getValue())))
            .toArray());
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }

  @Test
  void tablesAreTypedAndReadingThemWritesNothing() throws IOException {
    TestRun run = new TestRun(folder).curve(1, settings(), size -> 2000 + size / 4.0);
    run.store().finish(Status.COMPLETE, null);
    List<Path> before = files();
    Conclusion conclusion = Reports.read(StoredRun.open(folder));
    Table results = conclusion.results();
    Table fits = conclusion.fits();
    assertThat(conclusion.links().doubleColumn("bandwidth_GBps").size()).isZero();
    assertThat(files()).isEqualTo(before);
    assertThat(results.longColumn("size_bytes").asList()).isEqualTo(TestRun.SIZES);
    assertThat(results.doubleColumn("median_us").get(0)).isEqualTo(2.002);
    assertThat(results.column("ranks").type()).isEqualTo(ColumnType.INTEGER);
    assertThat(fits.longColumn("to_bytes").asList()).containsExactly(1L << 26);
    assertThat(fits.doubleColumn("beta_ns_per_byte").asList()).containsExactly(0.25);
    run.reportAsItIs();
    assertThat(run.read("results.csv")).startsWith(String.join(",", results.columnNames()) + "\n");
    assertThat(run.read("fits.csv")).startsWith(String.join(",", fits.columnNames()) + "\n");
  }

  @Test
  void aSubjectSelectsItsRows() {
    Conclusion conclusion =
        read(
            new TestRun(folder)
                .curve(1, settings(), size -> 2000 + size / 4.0)
                .noted(settings("dtype", "int8"), 8, Check.WRONG, "rank 1", around(5))
                .noted(
                    settings("dtype", "int8"),
                    16,
                    Check.OK,
                    "staged through host memory: x",
                    around(5000))
                .noted(settings("dtype", "float16"), 8, Check.UNSUPPORTED, "cannot be emulated"));
    Table results = conclusion.results();
    Finding wrong = only(FindingKind.WRONG_DATA, conclusion);
    assertThat(wrong.severity()).isEqualTo(Severity.FAULT);
    assertThat(rowsOf(wrong, results).stringColumn("note").asList()).containsExactly("rank 1");
    assertThat(rowsOf(only(FindingKind.STAGED, conclusion), results).stringColumn("dtype").asList())
        .containsExactly("int8", "int8");
    assertThat(
            rowsOf(only(FindingKind.UNSUPPORTED, conclusion), results)
                .stringColumn("dtype")
                .asList())
        .containsExactly("float16");
    assertThat(conclusion.findings())
        .noneMatch(one -> one.finding().kind() == FindingKind.EMULATED);
    assertThat(only(FindingKind.TIME, conclusion).figures()).containsEntry("median_us", 5.0);
    Finding model = only(FindingKind.MODEL, conclusion);
    assertThat(rowsOf(model, conclusion.fits()).rowCount()).isOne();
    assertThat(model.figures().get("alpha_us")).isCloseTo(2, within(1e-6));
    assertThat(model.figures().get("beta_ns_per_byte")).isCloseTo(0.25, within(1e-6));
  }

  @Test
  void aSlowLinkJoinsToItsRow() {
    Conclusion conclusion =
        Reports.read(new SimulatedLinks(folder, 4, 1).run((a, b) -> a + b == 5 ? 10 : 20));
    Finding slow = only(FindingKind.SLOW_LINKS, conclusion);
    assertThat(slow.subject()).containsEntry("rank_a", "2").containsEntry("host_b", "node-d");
    assertThat(slow.figures().get("bandwidth_GBps")).isCloseTo(10, within(1.0));
    Table rows = rowsOf(slow, conclusion.links());
    assertThat(rows.stringColumn("verdict").asList()).containsExactly("slow");
    assertThat(rows.booleanColumn("rechecked").asList()).containsExactly(true);
  }

  @Test
  void aSlowHostIsNamed() {
    StoredRun run = new SimulatedLinks(folder, 6, 1).run((a, b) -> a == 1 || b == 1 ? 5 : 20);
    assertThat(only(FindingKind.SLOW_LINKS, Reports.read(run)).subject())
        .containsEntry("host", "node-b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowdownJoinsToItsSeriesAlsoInAnOlderRun(boolean older) throws IOException {
    TestRun run = TestRun.withFailedGates(folder);
    if (older) {
      JsonNode stored = new ObjectMapper().readTree(run.read("comparison.json"));
      stored
          .get("stretches")
          .forEach(one -> ((ObjectNode) one).retain("subject", "where", "ratio", "outcome"));
      Files.writeString(run.folder.resolve("comparison.json"), stored.toString());
    }
    Conclusion conclusion = Reports.read(StoredRun.open(run.folder));
    Finding slower = only(FindingKind.SLOWER, conclusion);
    assertThat(slower.subject())
        .containsEntry("experiment", "trial")
        .containsEntry("op", "all_reduce");
    assertThat(rowsOf(slower, conclusion.results()).rowCount()).isEqualTo(4);
    assertThat(slower.figures().get("ratio")).isCloseTo(2, within(1e-3));
    assertThat(slower.figures().get("to_bytes")).isEqualTo(older ? null : Double.valueOf(1 << 24));
    assertThat(conclusion.exitCode()).isEqualTo(1);
  }

  @Test
  void warningsAreFindingsThatTheConsoleDoesNotRepeat() {
    TestRun run = new TestRun(folder).point(1, settings(), 8, around(100));
    run.warnings.add(new Warning("It rains.", "Stay in."));
    Conclusion conclusion = read(run);
    assertThat(only(FindingKind.WARNING, conclusion).severity()).isEqualTo(Severity.CAUTION);
    assertThat(conclusion.findings().getLast().sentence()).isEqualTo("It rains. Stay in.");
    assertThat(conclusion.sentences())
        .singleElement()
        .asString()
        .startsWith("all_reduce: the median is 100 ns");
  }

  @Test
  void aFitOfLargeSizesAloneSaysThatAlphaIsExtrapolated() {
    TestRun run = new TestRun(folder);
    TestRun.SIZES.stream()
        .filter(size -> size >= 1 << 20)
        .forEach(size -> run.point(1, settings(), size, around(1000.0 + size)));
    assertThat(read(run).fits().stringColumn("note").asList())
        .containsExactly("alpha is extrapolated");
  }
}
