package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import ringside.fault.BadInput;

class GroupsTest {
  private static final List<String> HOSTS = List.of("a", "a", "a", "b", "b", "b");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all          | [[0, 1, 2, 3, 4, 5]]
          PerHost      | [[0, 1, 2], [3, 4, 5]]
          across_hosts | [[0, 3], [1, 4], [2, 5]]
          blocks:2     | [[0, 1], [2, 3], [4, 5]]
          stride: 2    | [[0, 2, 4], [1, 3, 5]]
          """)
  void sixRanksOnTwoHostsDivide(String text, String members) {
    assertThat(Words.GROUPS.parse(text).members(HOSTS)).hasToString(members);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"blocks", "all:2", "blocks:0", "blocks:x", "rows:2", "blocks:4", "stride:12"})
  void senselessGroupsAreRefused(String text) {
    assertThatThrownBy(() -> Words.GROUPS.parse(text).members(HOSTS)).isInstanceOf(BadInput.class);
  }

  @Property(seed = "1", tries = 200)
  void everyRankIsInOneGroup(
      @ForAll @IntRange(min = 1, max = 9) int width,
      @ForAll @IntRange(min = 1, max = 9) int times,
      @ForAll boolean blocks) {
    List<List<Integer>> groups =
        Words.GROUPS
            .parse((blocks ? "blocks:" : "stride:") + width)
            .members(Collections.nCopies(width * times, "a"));
    assertThat(groups).allSatisfy(group -> assertThat(group).hasSize(blocks ? width : times));
    assertThat(groups.stream().flatMap(List::stream).sorted())
        .isEqualTo(IntStream.range(0, width * times).boxed().toList());
  }
}
