package ringside.rank.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import ringside.plan.Settings;
import ringside.plan.Step.Part;
import ringside.plan.Step.PlacedPart;

class StreamLanesTest {
  @Test
  void collectiveBehindComputationIsQueuedAfterOneThatStartsAtOnce() {
    PlacedPart compute = new PlacedPart(new Part(Settings.NONE, 0, 1_000_000, List.of()), 0, true);
    PlacedPart late = createCollective(0, 1);
    PlacedPart early = createCollective(1, 2);

    assertThat(StreamLanes.orderLaunches(List.of(List.of(compute, late), List.of(early))))
        .containsExactly(compute, early, late);
  }

  @Test
  void lanesOfSeveralCollectivesAlternate() {
    List<PlacedPart> first = List.of(createCollective(0, 1), createCollective(0, 3));
    List<PlacedPart> second = List.of(createCollective(1, 2), createCollective(1, 4));

    assertThat(StreamLanes.orderLaunches(List.of(first, second)))
        .extracting(placed -> placed.part().sizeBytes())
        .containsExactly(1L, 2L, 3L, 4L);
  }

  private static PlacedPart createCollective(int lane, long sizeBytes) {
    return new PlacedPart(new Part(Settings.NONE, sizeBytes, 0, List.of()), lane, true);
  }
}
