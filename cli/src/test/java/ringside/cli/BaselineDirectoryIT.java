package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaselineDirectoryIT {
  @TempDir Path directory;

  @Test
  void runJoinsItsBaselineAndFailsIfNoEarlierRunIsUsable() throws IOException {
    Runner runner = new Runner(directory);
    Path baseline = Files.createDirectory(directory.resolve("base"));
    runner.write("gate.groovy", "experiment('gate') { ranks 1; sizes 256; trials 3; warmups 0 }");

    runner.command("gate.groovy", "--baseline", "base", "--quiet").expectExit(0);
    List<Path> runs;
    try (Stream<Path> entries = Files.list(baseline)) {
      runs = entries.toList();
    }
    assertThat(runs).hasSize(1);
    assertThat(directory.resolve("runs")).doesNotExist();

    Files.writeString(runs.getFirst().resolve("run.json"), "{");
    assertThat(runner.command("gate.groovy", "--baseline", "base", "--quiet").expectExit(1).err())
        .contains("Not compared: the baseline base holds 1 other run");
  }
}
