package ringside.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LinkPlanTest {
  @Property(tries = 60, seed = "5")
  void everyPairMeetsOnceAndNoRankPlaysTwiceInARound(
      @ForAll @IntRange(min = 2, max = 25) int count, @ForAll boolean concurrent) {
    List<Integer> ranks = IntStream.range(0, count).map(at -> 3 * at + 1).boxed().toList();
    Settings settings =
        Settings.NONE.with(Links.PASS, Links.Pass.PROFILE).with(Links.CONCURRENT, concurrent);
    LinkPlan links = new LinkPlan(settings, List.of(8L), List.of(ranks), List.of());
    List<List<Integer>> met = new ArrayList<>();
    for (int round = 0; round < links.rounds(); round++) {
      assertThat(links.round(round)).hasSize(concurrent ? count / 2 : 1);
      assertThat(links.round(round).stream().flatMap(List::stream)).doesNotHaveDuplicates();
      met.addAll(links.round(round));
    }
    List<List<Integer>> all =
        ranks.stream()
            .flatMap(low -> ranks.stream().filter(high -> high > low).map(h -> List.of(low, h)))
            .toList();
    assertThat(met).containsExactlyInAnyOrderElementsOf(all).hasSize(links.pairs());
  }

  @Property(tries = 100, seed = "5")
  void eachRankMeetsItsPeersInAsManyRoundsOrOneMore(
      @ForAll @IntRange(min = 2, max = 70) int count,
      @ForAll @IntRange(min = 1, max = 12) int peers) {
    Settings settings = Settings.NONE.with(Links.PASS, Links.Pass.PROFILE).with(Links.PEERS, peers);
    LinkPlan links =
        new LinkPlan(
            settings, List.of(8L), List.of(IntStream.range(0, count).boxed().toList()), List.of());

    List<List<Integer>> met =
        IntStream.range(0, links.rounds()).mapToObj(links::round).flatMap(List::stream).toList();

    assertThat(links.rounds()).isLessThanOrEqualTo(peers + 1);
    assertThat(met).doesNotHaveDuplicates().hasSize(links.pairs());
    for (int rank = 0; rank < count; rank++) {
      int own = rank;
      assertThat(met)
          .filteredOn(pair -> pair.contains(own))
          .hasSizeBetween(Math.min(peers, count - 1), peers + 1);
    }
  }
}
