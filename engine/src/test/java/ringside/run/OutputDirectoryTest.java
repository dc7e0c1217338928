package ringside.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.fault.BadInput;

class OutputDirectoryTest {
  @TempDir Path directory;

  @Test
  void failedAttemptLeavesEmptyDirectoryAndAdvisesRetry() throws IOException {
    try (var _ = OutputDirectory.claimForRun(directory, "log")) {
      Files.writeString(directory.resolve("run.json"), "{}");
      Files.writeString(directory.resolve("samples/launch-00001.jsonl"), "{");

      assertThat(RunWriter.cannotWrite(directory, new IOException("No space left on device")))
          .hasMessageContaining("run the command again")
          .hasMessageNotContaining("--resume");
    }

    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void retryAfterKillDeletesOnlyOutputFiles(@TempDir Path elsewhere) throws IOException {
    Files.createFile(directory.resolve(OutputDirectory.MARKER));
    Files.createFile(Files.createDirectory(directory.resolve("samples")).resolve("launch-9.jsonl"));
    Files.createFile(directory.resolve("links.csv"));
    Files.createFile(directory.resolve("notes.txt"));
    Path linked = Files.createFile(elsewhere.resolve("plot.svg"));
    Files.createSymbolicLink(directory.resolve("plots"), elsewhere);

    try (OutputDirectory output = OutputDirectory.claimForRun(directory, "log")) {
      output.commit();
    }

    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("samples", "notes.txt");
    assertThat(directory.resolve("samples")).isEmptyDirectory();
    assertThat(linked).exists();
  }

  @Test
  void activeAndCommittedOutputIsNotOverwritten() throws IOException {
    Path report = directory.resolve("report.md");
    try (OutputDirectory output = OutputDirectory.claimForFiles(directory)) {
      Files.writeString(report, "first");
      assertThatThrownBy(() -> OutputDirectory.claimForFiles(directory))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("is being written");
      output.commit();
    }

    assertThatThrownBy(() -> OutputDirectory.claimForFiles(directory))
        .hasMessageContaining("already holds files");
    assertThat(directory.toFile().list()).containsExactly("report.md");
    assertThat(report).hasContent("first");
  }
}
