package ringside.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.results.Result;
import ringside.run.StoredRun;

/** What earlier releases wrote and accepted. Add samples; never change them. */
class CompatibilityIT {
  private static final Path SAMPLES = Runner.ROOT.resolve("cli/src/test/resources/compatibility");

  @TempDir Path folder;

  @Test
  void aScriptWithEveryWordIsAccepted() {
    String script = SAMPLES.resolve("every-word.groovy").toString();
    String later = SAMPLES.resolve("acceptance-words.groovy").toString();

    String steps = SAMPLES.resolve("step-words.groovy").toString();
    assertThat(new Runner(folder).command("check", script, later, steps).expectExit(0).out())
        .contains("ok, 7 experiments", "ok, 3 experiments", "ok, 1 experiment");
  }

  @Test
  void noWordOrValueLacksASample() throws IOException {
    StringBuilder scripts = new StringBuilder();
    try (Stream<Path> files = Files.list(SAMPLES)) {
      for (Path script : files.filter(file -> file.toString().endsWith(".groovy")).toList()) {
        scripts.append(Files.readString(script));
      }
    }
    List<String> used = List.of(scripts.toString().split("\\W+"));
    for (Word<?> word : Words.all()) {
      assertThat(used).containsAll(word.values().names());
      if (!word.isOption()) {
        assertThat(used).contains(word.name());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "format-1/measured, results.csv links.csv, Slow link: |Missed: ",
    "format-2/pruned, results.csv links.csv, Slow link: |Missed: ",
    "format-1/imported, results.csv, Imported from "
  })
  void aStoredRunGivesEveryFigureThatItGaveWhenItWasMade(
      String sample, String tables, String findings) throws IOException {
    Path run = copyOf(sample);
    for (String table : tables.split(" ", -1)) {
      Files.delete(run.resolve(table));
    }

    new Runner(folder).command("report", run.toString()).expectExit(0);

    assertThat(run.resolve("report.html")).content(UTF_8).contains(findings.split("\\|"));
    for (String table : tables.split(" ", -1)) {
      List<Map<String, String>> then = rows(SAMPLES.resolve(sample).resolve(table));
      List<Map<String, String>> now = rows(run.resolve(table));
      assertThat(now).isNotEmpty().hasSameSizeAs(then);
      for (int row = 0; row < then.size(); row++) {
        assertThat(now.get(row)).containsAllEntriesOf(then.get(row));
      }
    }
  }

  @Test
  void theOtherCommandsReadStoredRuns() throws IOException {
    String run = copyOf("format-1/measured").toString();
    String baseline = SAMPLES.resolve("format-1/measured").toString();
    copyOf("format-1/imported");
    Runner runner = new Runner(folder);

    runner.command("compare", baseline, run).expectExit(0);
    assertThat(
            runner
                .command("predict", run, "--op", "all_reduce", "--size", "2K")
                .expectExit(0)
                .out())
        .contains("all_reduce");
    assertThat(runner.command("history", "format-1").expectExit(0).err()).isEmpty();
  }

  @Test
  void pruneSparesTheLatestRunsAndKeepsTheFiguresOfTheOthers() throws IOException {
    Path old = Files.move(copyOf("format-1/measured"), folder.resolve("format-1/a"));
    Path latest = copyOf("format-1/measured");
    Runner runner = new Runner(folder);
    runner.write("prune", "experiment('mine') { ops all_reduce; sizes 8.B }");

    assertThat(runner.command("prune", "--dry-run", "--out", "x").expectExit(0).out())
        .contains("mine");
    assertThat(runner.command("prune", "format-1", "--keep", "-1").expectExit(2).err())
        .contains("0 or more");
    assertThat(runner.command("prune", ".", "--keep", "1").expectExit(2).err())
        .contains("holds no run");
    assertThat(runner.command("prune", "--keep", "1", "format-1").expectExit(0).out())
        .startsWith("Pruned 1 of 2 runs, and freed ");

    assertThat(old.resolve("samples/launch-00001.jsonl")).doesNotExist();
    assertThat(latest.resolve("samples/launch-00001.jsonl")).exists();
    assertThat(Result.allOf(StoredRun.open(old))).isEqualTo(Result.allOf(StoredRun.open(latest)));
    runner.command("compare", old.toString(), latest.toString()).expectExit(0);
  }

  // It was made on the GPU doubles, when blocks were rounded to whole elements only.
  @Test
  void aGpuRunWithUnalignedBlocksResumesWithThemAndServesAsABaseline() throws IOException {
    Path old = copyOf("format-1/gpu");
    Path script = old.resolve("script.groovy");
    Runner runner = GpuDoubles.onCuda(folder, 3).env("DOUBLE_FAULT", "misaligned");

    runner.command(script.toString(), "--resume", old.toString()).expectExit(0);
    Runner.Result run = runner.startScript(script).await().expectExit(0);
    String compared = runner.command("compare", old.toString(), run.runFolder().toString()).out();

    assertThat(rows(old.resolve("results.csv")))
        .map(row -> row.get("size_bytes") + " " + row.get("cuda_binding"))
        .containsExactly("996 ", "3996 ", "1048572 ");
    assertThat(compared)
        .containsPattern("all_gather +960 B ")
        .containsPattern("all_gather +3.891 KiB ")
        .containsPattern("all_gather +1024 KiB ")
        .doesNotContain("Not in the baseline");
  }

  private Path copyOf(String sample) throws IOException {
    Files.createDirectories(folder.resolve(sample).getParent());
    try (Stream<Path> files = Files.walk(SAMPLES.resolve(sample))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(SAMPLES.relativize(file)));
      }
    }
    return folder.resolve(sample);
  }

  private static List<Map<String, String>> rows(Path file) throws IOException {
    try (Reader text = Files.newBufferedReader(file)) {
      return CSVFormat.DEFAULT.builder().setHeader().get().parse(text).stream()
          .map(CSVRecord::toMap)
          .toList();
    }
  }
}
