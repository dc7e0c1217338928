package ringside.reports.analysis.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Random;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class FitTest {
  private static LongStream doubling(int firstPower, int lastPower) {
    return LongStream.rangeClosed(firstPower, lastPower).map(power -> 1L << power);
  }

  private static Fit fit(LongStream sizes, LongToDoubleFunction nanos) {
    return Fit.of(sizes.mapToObj(size -> new Observation(size, nanos.applyAsDouble(size))).toList())
        .orElseThrow();
  }

  private static boolean covers(Estimate estimate, double truth) {
    return estimate.low() <= truth && truth <= estimate.high();
  }

  @Property(seed = "1", tries = 200)
  void aProtocolChangeIsFoundWithBothItsLines(
      @ForAll @DoubleRange(min = 100, max = 50_000) double alpha,
      @ForAll @DoubleRange(min = 0.01, max = 2) double beta,
      @ForAll @IntRange(min = 6, max = 24) int power) {
    long change = 1L << power;
    Fit fit = fit(doubling(3, 33), size -> (size < change ? 1 : 1.5) * (alpha + beta * size));
    assertThat(fit.changes()).containsExactly(change);
    assertThat(fit.alphaNanos().value()).isCloseTo(alpha, withinPercentage(0.01));
    assertThat(fit.betaNanosPerByte().value()).isCloseTo(1.5 * beta, withinPercentage(0.01));
    assertThat(fit.betaHasSettled()).isTrue();
  }

  @Property(seed = "2", tries = 300)
  void anyTimesGivePiecesThatCoverMostSizesAndAreNeverNegative(
      @ForAll @Size(min = 3, max = 30) List<@DoubleRange(min = 1, max = 1e10) Double> times) {
    Fit fit = fit(doubling(0, times.size() - 1), s -> times.get(Long.numberOfTrailingZeros(s)));
    long next = 1;
    int covered = 0;
    for (Piece piece : fit.pieces()) {
      assertThat(piece.fromBytes()).isGreaterThanOrEqualTo(next);
      assertThat(piece.toBytes()).isGreaterThanOrEqualTo((next == 1 ? 4 : 2) * piece.fromBytes());
      assertThat(piece.isInterpolation()).isEqualTo(piece.toBytes() == 2 * piece.fromBytes());
      assertThat(piece.alphaNanos().value()).isNotNegative().isFinite();
      assertThat(piece.betaNanosPerByte().value()).isNotNegative().isFinite();
      covered += doublings(piece.fromBytes(), piece.toBytes());
      next = 2 * piece.toBytes();
    }
    int named =
        fit.gaps().stream().mapToInt(gap -> doublings(gap.fromBytes(), gap.toBytes())).sum();
    assertThat(covered + named).isEqualTo(times.size());
    assertThat(named).isLessThanOrEqualTo((times.size() + 1) / 5);
    assertThat(fit.pieces()).hasSizeBetween(1, 8);
    assertThat(fit.leaveOneOut().worst()).isFinite();
  }

  private static int doublings(long from, long to) {
    return Long.numberOfTrailingZeros(to / from) + 1;
  }

  /** Medians of experiments/allreduce.groovy on two busy vCPUs, in µs. */
  @Test
  void aCurveFullOfStepsIsFittedClosely() {
    double[] micros = {
      0.371, 0.43, 0.421, 0.381, 0.4, 0.761, 1.13, 0.812, 1.04, 2.22, 7.12, 13.3, 15.2, 24.1, 51.5,
      74.1, 129, 162, 343, 793, 3540, 13_800, 68_000, 87_100
    };
    LongToDoubleFunction nanos = size -> 1000 * micros[Long.numberOfTrailingZeros(size) - 3];
    double[] errors =
        fit(doubling(3, 26), nanos).pieces().stream()
            .flatMapToDouble(piece ->
                doubling(3, 26)
                    .filter(size -> piece.fromBytes() <= size && size <= piece.toBytes())
                    .mapToDouble(
                        size -> Math.abs(piece.nanosAt(size) / nanos.applyAsDouble(size) - 1)))
            .sorted()
            .toArray();
    assertThat(errors).hasSizeGreaterThanOrEqualTo(19);
    assertThat(errors[errors.length / 2]).isLessThan(0.05);
    assertThat(errors[errors.length - 1]).isLessThan(0.15);
  }

  @Test
  void piecesThatHitEverySizeDoNotFlatterTheLeaveOneOutError() {
    // The cost of a byte triples at every second size.
    Fit fit =
        fit(
            doubling(0, 14),
            size ->
                (1.0 + size)
                    * Math.pow(
                        3, Math.floorDiv(Math.max(0, Long.numberOfTrailingZeros(size) - 1), 2)));
    assertThat(fit.pieces()).hasSize(7).filteredOn(Piece::isInterpolation).hasSize(6);
    assertThat(fit.errors().worst()).isLessThan(1e-6);
    assertThat(fit.leaveOneOut().median()).isGreaterThan(0.2);
  }

  @Test
  void anUncoveredSizeCountsInTheLeaveOneOutError() {
    Fit fit = fit(doubling(3, 26), size -> (size == 4096 ? 10 : 1) * (1000.0 + size));
    assertThat(fit.gaps()).containsExactly(new Fit.Gap(4096, 4096));
    assertThat(fit.errors().worst()).isLessThan(1e-6);
    assertThat(fit.leaveOneOut().worst()).isGreaterThan(0.899);
  }

  @Test
  void intervalsCoverTheTruthAboutAsOftenAsTheySay() {
    Random random = new Random(3);
    List<Fit> fits =
        IntStream.range(0, 1000)
            .mapToObj(_ ->
                fit(
                    doubling(3, 26),
                    size ->
                        (size < 16_384 ? 1000 + size / 4.0 : 6000 + size / 8.0)
                            * (1 + 0.02 * random.nextGaussian())))
            .toList();
    assertThat(fits.stream().filter(fit -> covers(fit.alphaNanos(), 1000)).count())
        .isBetween(900L, 975L);
    assertThat(fits.stream().filter(fit -> covers(fit.betaNanosPerByte(), 0.125)).count())
        .isBetween(900L, 975L);
  }

  @Test
  void aHundredThousandSizesStillGiveTheExactChanges() {
    Fit fit =
        fit(
            LongStream.rangeClosed(1, 100_000).map(step -> step * 64),
            size -> size < 1024 ? 300.0 + size : size < 3_210_048 ? 3000 + size / 4.0 : size / 2.0);
    assertThat(fit.changes()).containsExactly(1024L, 3_210_048L);
    assertThat(fit.leaveOneOut().median()).isLessThan(1e-6);
    assertThat(fit.alphaNanos().value()).isCloseTo(300, withinPercentage(0.01));
  }

  @Test
  void largeSizesAloneLeaveAlphaExtrapolated() {
    Fit fit = fit(doubling(20, 26), size -> 1000.0 + size);
    assertThat(fit.alphaIsExtrapolated()).isTrue();
    assertThat(fit.betaHasSettled()).isTrue();
  }

  @Test
  void twoSizesGiveNoFit() {
    assertThat(Fit.of(List.of(new Observation(8, 1), new Observation(16, 2)))).isEmpty();
  }
}
