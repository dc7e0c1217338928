package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;
import ringside.plan.Series;

/** Nothing behind a symbolic link in a run is deleted or overwritten. */
class SymbolicLinksTest {
  @TempDir Path directory;
  private TestRun run;

  @BeforeEach
  void createRun() {
    run = new TestRun(directory.resolve("run"));
    List<Long> sizes = List.of(8L, 1024L, 65_536L);
    run.plan.add(new Series(TestRun.settings(), sizes, List.of(TestRun.ALL_RANKS)));
    sizes.forEach(size -> run.point(1, TestRun.settings(), size, 1000, 1100, 1200));
    run.report();
  }

  private Path moveBehindLink(String name) throws IOException {
    Path target = Files.move(run.folder.resolve(name), directory.resolve("target"));
    Files.createSymbolicLink(run.folder.resolve(name), target);
    return target;
  }

  @Test
  void pruningLeavesALinkedSamplesDirectoryAlone() throws IOException {
    Path target = moveBehindLink("samples");
    String samples = Files.readString(target.resolve("launch-00001.jsonl"));

    assertThatThrownBy(() -> Pruner.prune(run.folder))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("samples is a symbolic link");

    assertThat(target.resolve("launch-00001.jsonl")).hasContent(samples);
    assertThat(target.resolve("pruned.jsonl.gz")).doesNotExist();
  }

  @Test
  void pruningKeepsTheTargetOfALinkedSampleFile() throws IOException {
    Path target = moveBehindLink("samples/launch-00001.jsonl");

    assertThat(Pruner.prune(run.folder)).isPresent();

    assertThat(target).isNotEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"samples/pruned.jsonl.gz", ".run.json.part", ".report.md.part", "report.html"})
  void aLinkInPlaceOfAnOutputFileIsNotFollowed(String name) throws IOException {
    Path target = Files.writeString(directory.resolve("target"), "unrelated");
    Files.deleteIfExists(run.folder.resolve(name));
    Files.createSymbolicLink(run.folder.resolve(name), target);

    assertThat(Pruner.prune(run.folder)).isPresent();
    run.reportAsItIs();

    assertThat(target).hasContent("unrelated");
    assertThat(run.folder.resolve("report.html")).isNotEmptyFile();
  }

  @Test
  void reportsAreNotWrittenIntoALinkedDirectory() throws IOException {
    Path target = moveBehindLink("plots");

    assertThatThrownBy(run::reportAsItIs).hasMessageContaining("plots is a symbolic link");

    assertThat(target).isNotEmptyDirectory();
  }
}
