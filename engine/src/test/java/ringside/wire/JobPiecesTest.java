package ringside.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.CannotRun;

class JobPiecesTest {
  private static byte[] noise(int bytes) {
    byte[] noise = new byte[bytes];
    new Random(bytes).nextBytes(noise);
    return noise;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2976, 2977, 2978, 300_000})
  void everyPieceFitsAPageAndIsAskedForOnce(int bytes) {
    List<String> pieces = JobPieces.split(noise(bytes));
    Iterator<String> runner = pieces.iterator();

    assertThat(JobPieces.join(runner.next(), runner::next)).isEqualTo(noise(bytes));
    assertThat(runner).isExhausted();
    assertThat(pieces).allMatch(piece -> piece.length() < 4096);
  }

  @Test
  void aRepeatedPieceIsNoticed() {
    List<String> pieces = new ArrayList<>(JobPieces.split(noise(20_000)));
    pieces.add(2, pieces.get(1));
    Iterator<String> runner = pieces.iterator();

    assertThatThrownBy(() -> JobPieces.join(runner.next(), runner::next))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("garbled the job");
  }
}
