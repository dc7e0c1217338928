package ringside.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import ringside.plan.Settings;
import ringside.run.Check;
import ringside.run.Measurement;
import ringside.run.Slice;
import ringside.wire.Message;

class SliceRecorderTest {
  private static final Settings SERIES = Settings.NONE.with("op", "all_reduce");
  private static final Message.Vitals WELL = new Message.Vitals(0, "");

  private final List<Slice> slices = new ArrayList<>();
  private final SliceRecorder recorder =
      new SliceRecorder(1, "hot", List.of("a", "b"), Duration.ofHours(2), 0, slices::add);

  private void pass(long nowMillis, Message.Vitals second, double... nanos) {
    Measurement point =
        new Measurement(
            1,
            "hot",
            SERIES,
            8,
            0,
            List.of(0, 1),
            Check.OK,
            List.of(),
            1,
            nanos,
            new int[nanos.length],
            List.of());
    recorder.add(List.of(point), List.of(WELL, second), nowMillis);
    recorder.passEnded(false, nowMillis);
  }

  @Test
  void twoHoursOfTroubleFitInto120SlicesOfFewIncidents() {
    for (long millis = 100; millis <= Duration.ofHours(2).toMillis(); millis += 100) {
      pass(millis, new Message.Vitals(600_000_000, "GPU 0: heat"), millis % 200 == 0 ? 1000 : 4000);
    }

    assertThat(slices)
        .hasSize(120)
        .allSatisfy(slice -> {
          assertThat(slice.passes()).isEqualTo(600);
          assertThat(slice.medianNanos()[0]).containsExactly(2000);
          assertThat(slice.incidents())
              .hasSize(17)
              .allMatch(one -> one.hosts().equals(List.of("b")));
        });
  }

  @Test
  void powerCapDoesNotHideLaterOverheating() {
    pass(100, new Message.Vitals(0, "GPU 0: power cap"), 1e3);
    pass(200, new Message.Vitals(0, "GPU 0: overheating"), 1e3);
    recorder.passEnded(true, 200);

    assertThat(slices.getFirst().incidents())
        .extracting(Slice.Incident::detail)
        .containsExactly("GPU 0: power cap", "GPU 0: overheating");
  }

  @Test
  void aCallStallsOnlyIfItIsLongAndUnusual() {
    pass(100, WELL, 1e3, 1e3, 1e8);
    pass(200, WELL, 6e8, 6e8, 9e8);
    pass(300, WELL, 1e3, 1e3, 7e8);
    recorder.passEnded(true, 300);

    assertThat(slices.getFirst().incidents())
        .extracting(one -> one.what() + " " + one.atMillis() + " " + one.seconds())
        .containsExactly("STALL 300 0.7");
  }
}
