package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import ringside.run.Measurement;
import ringside.run.RunInfo.Status;
import ringside.run.RunLock;

class ResumeIT {
  private static final String BODY =
      """
      ranks 1; trials param('trials', 3); warmups 0; memoryFactor 0.001
      sizes 64, 128, 256, max
      env API_TOKEN: 'open-sesame'
      """;

  @TempDir Path folder;

  @Test
  void aKilledRunIsFinishedWithItsOwnPlanByOneProcess() throws IOException {
    Runner runner = new Runner(folder);
    Runner.Result first = runner.experiment(BODY).expectExit(0);
    Path run = first.runFolder();
    long max = first.measurements().getLast().sizeBytes();

    // As after a kill in the third record, on a day with less free memory.
    Path samples = run.resolve("samples/launch-00001.jsonl");
    List<String> lines = Files.readAllLines(samples);
    Files.writeString(
        samples, lines.get(0) + "\n" + lines.get(1) + "\n" + lines.get(2).substring(0, 50));
    Path info = run.resolve("run.json");
    Files.writeString(
        info,
        Files.readString(info)
            .replace("\"complete\"", "\"partial\"")
            .replace("256, " + max, "256, 4000"));

    try (var _ = RunLock.onStoredRun(run)) {
      assertThat(runner.command("test.groovy", "--resume", run.toString()).expectExit(2).err())
          .contains("still being written");
    }
    assertThat(
            runner
                .command("test.groovy", "--resume", run.toString(), "-Ptrials=4")
                .expectExit(2)
                .err())
        .contains("has changed in trials", "from 3 to 4");

    runner.command("test.groovy", "--resume", run.toString()).expectExit(0);
    assertThat(first.stored().info().status()).isEqualTo(Status.COMPLETE);
    assertThat(first.measurements())
        .extracting(Measurement::launch, Measurement::sizeBytes)
        .containsExactly(tuple(1, 64L), tuple(1, 128L), tuple(2, 256L), tuple(2, 4000L));
    assertThat(Files.readAllLines(run.resolve("results.csv"))).hasSize(5);
    assertThat(Files.readString(info) + Files.readString(run.resolve("report.md")))
        .doesNotContain("open-sesame");
  }
}
