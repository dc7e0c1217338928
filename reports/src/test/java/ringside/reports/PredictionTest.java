package ringside.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.fault.BadInput;
import ringside.plan.Op;
import ringside.reports.analysis.predict.Prediction;
import ringside.reports.render.export.PredictionsJson;
import ringside.reports.render.words.PredictionWords;
import ringside.run.StoredRun;

class PredictionTest {
  @TempDir Path folder;

  /** The protocol changes between 4 and 8 KiB. */
  private StoredRun curve() {
    new TestRun(folder)
        .curve(1, TestRun.settings(), size -> size <= 4096 ? 1000 + size / 4.0 : 6000 + size / 10.0)
        .store();
    return StoredRun.open(folder);
  }

  /** Four hosts of two ranks: 5 µs, and 200 GB/s within a host or 20 GB/s between two. */
  private StoredRun links() {
    SimulatedLinks machine = new SimulatedLinks(folder, 4, 2);
    machine.noise = 0;
    return machine.run((a, b) -> a / 2 == b / 2 ? 200 : 20);
  }

  @ParameterizedTest
  @CsvSource({
    "3000, 1750, false",
    "3000000, 306000, false",
    "1000000000, 100006000, true",
    "4, 1001, true"
  })
  void aSizeIsReadOffItsOwnPiece(long size, double nanos, boolean extrapolated) {
    Prediction prediction =
        Prediction.allOf(curve(), Op.ALL_REDUCE, size, OptionalInt.empty()).getFirst();
    assertThat(prediction.nanos().value()).isCloseTo(nanos, withinPercentage(0.1));
    assertThat(nanos).isStrictlyBetween(prediction.nanos().low(), prediction.nanos().high());
    assertThat(PredictionWords.sentence(prediction).contains("extrapolation"))
        .isEqualTo(extrapolated);
  }

  @Test
  void whereTheProtocolChangesTheIntervalHoldsBothNeighbours() {
    Prediction prediction =
        Prediction.allOf(curve(), Op.ALL_REDUCE, 6144, OptionalInt.empty()).getFirst();
    assertThat(prediction.nanos().value()).isCloseTo((2024 + 6819.2) / 2, withinPercentage(0.1));
    assertThat(prediction.nanos().low()).isBetween(1950.0, 2024.0);
    assertThat(prediction.nanos().high()).isBetween(6819.0, 7000.0);
  }

  /** A byte takes 1 ns, but 3 ns at 1 MiB and at 64 MiB, which no line follows. */
  @ParameterizedTest
  @CsvSource({
    "1048576, 3145728, the measured median",
    "1572864, 2621440, interpolated between the measurements at 1 MiB and 2 MiB",
    "67108864, 201326592, the measured median",
    "134217728, 402653184, whose beta has not settled"
  })
  void whereTheFitMissesTheMediansDecide(long size, double nanos, String basis) {
    new TestRun(folder)
        .curve(1, TestRun.settings(), at -> 100.0 + at * (at == 1 << 20 || at == 64 << 20 ? 3 : 1))
        .store();
    Prediction prediction =
        Prediction.allOf(StoredRun.open(folder), Op.ALL_REDUCE, size, OptionalInt.empty())
            .getFirst();
    assertThat(prediction.nanos().value()).isCloseTo(nanos, withinPercentage(0.01));
    assertThat(PredictionWords.sentence(prediction)).contains(basis);
  }

  @Test
  void aLoneSampleAtALoneSizeIsGivenAsJsonWithoutAnInterval() {
    new TestRun(folder).point(1, TestRun.settings(), 1024, 2500).store();
    assertThat(
            PredictionsJson.of(
                Prediction.allOf(StoredRun.open(folder), Op.ALL_REDUCE, 1024, OptionalInt.empty())))
        .isEqualToIgnoringWhitespace(
            """
            [{"series": "all_reduce", "size_bytes": 1024, "time_us": 2.5,
              "low_us": null, "high_us": null, "extrapolated": false}]
            """);
  }

  /** 1 MB takes 50 µs between hosts, and 5 µs within one. */
  @ParameterizedTest
  @CsvSource({
    "ALL_REDUCE, 64, 728.4375, 160",
    "ALL_REDUCE, 2, 15, 20",
    "ALL_GATHER, 8, 78.75, 58.75",
    "BROADCAST, 5, 70, 65"
  })
  void ringAndTreeFollowTheirFormulas(Op op, int ranks, double ringMicros, double treeMicros) {
    List<Prediction> models = Prediction.allOf(links(), op, 1_000_000, OptionalInt.of(ranks));
    assertThat(models)
        .hasSize(2)
        .allMatch(model -> PredictionWords.sentence(model).contains("extrapolation"));
    assertThat(models.getFirst().nanos().value())
        .isCloseTo(ringMicros * 1000, withinPercentage(0.1));
    assertThat(models.getLast().nanos().value())
        .isCloseTo(treeMicros * 1000, withinPercentage(0.1));
  }

  @Test
  void otherRanksNeedLinks() {
    assertThatThrownBy(() -> Prediction.allOf(curve(), Op.ALL_REDUCE, 8, OptionalInt.of(64)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("no fit of all_reduce on 64 ranks");
  }
}
