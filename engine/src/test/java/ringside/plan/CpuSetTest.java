package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;

class CpuSetTest {
  @Test
  void readsRangesInAnyOrderAndStrides() {
    assertThat(CpuSet.parse("8, 0-2,2047\n").stream()).containsExactly(0, 1, 2, 8, 2047);
    assertThat(CpuSet.parse("0-7:3").stream()).containsExactly(0, 3, 6);
    assertThat(CpuSet.of(5, 0, 1, 2, 9, 10)).hasToString("0-2,5,9-10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3-1", "a", "1,", "-1", "1-", "0-4:0", "4:2", "1-2-3", "0-99999999999"})
  void refusesWhatIsNoList(String list) {
    assertThatThrownBy(() -> CpuSet.parse(list))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(list);
  }

  @Property(seed = "1", tries = 200)
  void survivesTextAndMasks(@ForAll Set<@IntRange(max = 2_100) Integer> cpus) {
    CpuSet set = CpuSet.of(cpus.stream().mapToInt(cpu -> cpu).toArray());
    assertThat(CpuSet.parse(set.toString()).stream()).containsExactlyInAnyOrderElementsOf(cpus);
    assertThat(CpuSet.ofMask(set.mask())).isEqualTo(set);
  }
}
