package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.plan.Sizes.Ladder;

class SizesTest {
  private static Sizes of(Ladder... ladders) {
    return new Sizes(List.of(ladders));
  }

  @Test
  void laddersMergeInOrderWithoutRepeats() {
    assertThat(of(Ladder.of(100), Ladder.doubling(8, 40), new Ladder(10, 22, 1, 6)).expand(0))
        .containsExactly(8L, 10L, 16L, 22L, 32L, 100L);
  }

  @Test
  void maxIsASizeOrAnEnd() {
    assertThat(of(Ladder.of(Sizes.MAX)).expand(100)).containsExactly(100L);
    assertThat(of(Ladder.doubling(16, Sizes.MAX)).expand(100)).containsExactly(16L, 32L, 64L);
    assertThat(of(Ladder.doubling(16, Sizes.MAX)).reachesMax()).isTrue();
    assertThat(of(Ladder.doubling(16, 64)).reachesMax()).isFalse();
  }

  @Test
  void tinyStepsUpToMaxAreRefusedOnceItIsKnown() {
    assertThatThrownBy(() -> of(new Ladder(1, Sizes.MAX, 1, 1)).expand(Bytes.GIB))
        .isInstanceOf(BadInput.class);
  }

  @ParameterizedTest
  @CsvSource({
    "0,8,2,0",
    "9,8,2,0",
    "1,8,1,0",
    "1,8,0,1",
    "1,8,1,-1",
    "1,8,65537,0",
    "1,100001,1,1"
  })
  void senselessLaddersAreRefused(long from, long to, long factor, long step) {
    assertThatThrownBy(() -> new Ladder(from, to, factor, step)).isInstanceOf(BadInput.class);
  }

  @Property(seed = "1")
  void aLadderStopsAtTheLastRungThatFits(
      @ForAll @LongRange(min = 1, max = Bytes.LARGEST) long one,
      @ForAll @LongRange(min = 1, max = Bytes.LARGEST) long other,
      @ForAll @LongRange(min = 2, max = 65_536) long factor) {
    long to = Math.max(one, other);
    List<Long> sizes = of(new Ladder(Math.min(one, other), to, factor, 0)).expand(0);
    assertThat(sizes).startsWith(Math.min(one, other));
    assertThat(sizes.getLast()).isLessThanOrEqualTo(to).isGreaterThan(to / factor);
  }
}
