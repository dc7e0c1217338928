package ringside.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunFoldersTest {
  private static final Instant NOW = Instant.parse("2026-03-04T05:06:07Z");

  @TempDir Path runs;

  @Test
  void runsThatStartInTheSameSecondGetFoldersOfTheirOwn() {
    List<Path> folders =
        IntStream.range(0, 40)
            .parallel()
            .mapToObj(_ -> RunFolders.claimUnder(runs, "a", NOW))
            .toList();

    assertThat(folders).doesNotHaveDuplicates().contains(runs.resolve("a/2026-03-04T05-06-07Z"));
  }

  @Test
  void aNameCannotLeadOutOfTheRunsFolder() {
    for (String name : List.of("..", ".", "", "../up", "/root")) {
      assertThat(RunFolders.claimUnder(runs, name, NOW).normalize().getParent().getParent())
          .isEqualTo(runs);
    }
  }
}
