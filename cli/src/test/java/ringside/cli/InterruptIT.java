package ringside.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.api.Ringside;
import ringside.api.RingsideException;
import ringside.api.Run;

/** The API reports an interrupt as one, and leaves the thread's flag set. */
class InterruptIT {
  @TempDir Path directory;

  @AfterEach
  void clearInterruptFlag() {
    Thread.interrupted();
  }

  /** The script interrupts its own thread; a variable makes the GPU survey start a process. */
  @ParameterizedTest
  @ValueSource(strings = {"env CUDA_VISIBLE_DEVICES: '0'", "device host", "Thread.sleep(1000)"})
  void anInterruptBeforeTheRanksStartIsReported(String statement) {
    Ringside script =
        Ringside.text(
                "a", "experiment('a') { Thread.currentThread().interrupt(); " + statement + " }")
            .out(directory.resolve("run"));

    assertThatThrownBy(script::run)
        .isInstanceOfSatisfying(
            RingsideException.class, failure -> assertThat(failure.exitCode()).isEqualTo(3))
        .hasMessage("Interrupted before the ranks started.");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(directory.resolve("run")).doesNotExist();
  }

  @Test
  void tablesAreCompleteAndKeepTheFlag() {
    Ringside.text("a", "experiment('a') { sizes 8.B, 16.B; trials 9 }").out(directory).run();

    Thread.currentThread().interrupt();
    Run run = Ringside.open(directory);

    assertThat(run.results().longColumn("size_bytes").asList()).containsExactly(8L, 16L);
    assertThat(run.hosts().rowCount()).isOne();
    assertThat(run.links().rowCount()).isZero();
    assertThat(Thread.interrupted()).isTrue();
  }
}
