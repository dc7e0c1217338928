package ringside.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RepeatsTest {
  @Test
  void likeHostsTakeOneWord() {
    List<String> ranks = IntStream.range(0, 1024).mapToObj(rank -> "r" + rank % 4).toList();

    assertThat(Repeats.fold(ranks)).containsExactly("r0", "r1", "r2", "r3", "1020@4");
  }

  @Property(seed = "5", tries = 300)
  void nothingIsLost(@ForAll List<@IntRange(max = 2) Integer> numbers) {
    List<String> words = numbers.stream().map(String::valueOf).toList();

    assertThat(Repeats.unfold(Repeats.fold(words))).isEqualTo(words);
  }
}
