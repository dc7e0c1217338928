package ringside.reports.analysis.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlowdownTestTest {
  private static final int SIZES = 20;

  private final Random random = new Random(6);

  /** One launch's time, and its probes if it has them. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Launch(double time, double... probes) {}

  private record Ruling(SlowdownTest test) {
    Outcome outcome() {
      return test.outcome(0);
    }

    Effect effect() {
      return test.effect(0, 1);
    }

    boolean isSuspect() {
      return test.isSuspect(0);
    }

    boolean isDecisive() {
      return test.isDecisive(0);
    }

    double stateRatio() {
      return Math.exp(test.point(0).explained());
    }
  }

  private static List<Launch> launches(double... times) {
    return Arrays.stream(times).mapToObj(Launch::new).toList();
  }

  private static List<List<Launch>> nights(double... times) {
    return Arrays.stream(times).mapToObj(SlowdownTestTest::launches).toList();
  }

  private static Readings night(List<List<Launch>> bySize, boolean imported) {
    int count = bySize.getFirst().size();
    List<Launch> all = bySize.stream().flatMap(List::stream).toList();
    float[] logs = floats(all.stream().mapToDouble(Launch::time));
    return new Readings(
        LongStream.range(0, bySize.size()).toArray(),
        IntStream.rangeClosed(0, bySize.size()).map(at -> at * count).toArray(),
        IntStream.range(0, all.size()).map(at -> at % count).toArray(),
        logs,
        logs,
        new float[all.size()],
        floats(all.stream().flatMapToDouble(one -> Arrays.stream(one.probes))),
        0,
        imported);
  }

  private static float[] floats(DoubleStream figures) {
    double[] all = figures.toArray();
    float[] logs = new float[all.length];
    IntStream.range(0, all.length).forEach(at -> logs[at] = (float) Math.log(all[at]));
    return logs;
  }

  private static SlowdownTest judge(List<Readings> nights, Readings run, long tests) {
    return new SlowdownTest(
        new Sides(nights, List.of(run), _ -> 0), new SlowdownTest.Rules(0.05, tests));
  }

  private static Ruling judge(List<List<Launch>> nights, List<Launch> run, boolean logs) {
    List<Readings> baseline = nights.stream().map(one -> night(List.of(one), logs)).toList();
    return new Ruling(judge(baseline, night(List.of(run), false), 1));
  }

  private static Ruling judge(List<List<Launch>> nights, List<Launch> run) {
    return judge(nights, run, false);
  }

  /** Launches whose time is in step with the probe, and within 1% otherwise. */
  private List<Launch> probed(double slowdown, int... handOvers) {
    return IntStream.range(0, handOvers.length)
        .mapToObj(at ->
            new Launch(
                slowdown * Math.pow(handOvers[at], 0.7) * (1 + 0.01 * random.nextGaussian()),
                handOvers[at],
                400,
                100_000))
        .toList();
  }

  @Test
  void oneNightGivesStudentsIntervalForTwoSamples() {
    // Logs 0, .1, .2 against .5, .6, .7: s = .1, error = .1 × √(2/3), t(4) = 2.776.
    Ruling ruling =
        judge(
            List.of(launches(1, Math.exp(0.1), Math.exp(0.2))),
            launches(Math.exp(0.5), Math.exp(0.6), Math.exp(0.7)));
    assertThat(ruling.effect().log()).isCloseTo(0.5, within(1e-6));
    assertThat(Math.log(ruling.effect().reach())).isCloseTo(0.2267, within(0.0005));
    assertThat(ruling.outcome()).isEqualTo(Outcome.SLOWER);
  }

  @Test
  void singleLaunchesOfSeveralNightsGiveAPredictionInterval() {
    // s = .1 between three nights: error = .1 × √(1 + 1/3), t(2) = 4.303.
    Effect effect = judge(nights(1, Math.exp(0.1), Math.exp(0.2)), launches(1), true).effect();
    assertThat(Math.log(effect.reach())).isCloseTo(0.4969, within(0.001));
  }

  @Test
  void oneLaunchAgainstOneTellsOnlyTheGrossest() {
    Ruling twice = judge(nights(100), launches(200));
    assertThat(twice.outcome()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(twice.isSuspect()).isTrue();
    assertThat(twice.effect().reach()).isNaN();
    assertThat(judge(nights(100), launches(300)).outcome()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(judge(nights(100), launches(100)).outcome()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(judge(nights(100), launches(2000)).outcome()).isEqualTo(Outcome.SLOWER);
  }

  @Test
  void aLogNeedsAHistoryBelowFourfold() {
    assertThat(judge(nights(100), launches(400), true).outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(judge(nights(100, 105), launches(410), true).outcome()).isEqualTo(Outcome.SLOWER);
    Ruling alone = judge(nights(100), launches(300, 301, 302), true);
    assertThat(alone.outcome()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(alone.isSuspect()).isFalse();
    assertThat(judge(nights(100, 101, 99, 100), launches(120), true).outcome())
        .isEqualTo(Outcome.SLOWER);
  }

  @Test
  void aSureChangeWithinTheToleranceIsNone() {
    List<List<Launch>> nights = nights(100, 100, 100, 100);
    assertThat(judge(nights, launches(104)).outcome()).isEqualTo(Outcome.SAME);
    assertThat(judge(nights, launches(107)).outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(judge(nights, launches(80)).outcome()).isEqualTo(Outcome.FASTER);
  }

  @Test
  void nightsThatDifferAreNoiseHoweverWellTheirLaunchesAgree() {
    List<List<Launch>> nights =
        IntStream.of(100, 115, 88, 108, 93).mapToObj(t -> launches(t, t + 0.1, t - 0.1)).toList();
    assertThat(judge(nights, launches(118, 118.1, 117.9)).outcome()).isEqualTo(Outcome.CANNOT_TELL);
  }

  @Test
  void twoSteadyNightsProveATenthAndSayWhatTheyWouldCatch() {
    // s = .003/√2, so error = √(1.5 s² + .002²) = .00328: far below the tolerance.
    Ruling ruling = judge(nights(1000, 1003), launches(1111));

    assertThat(ruling.outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(ruling.effect().error()).isCloseTo(0.00328, within(0.00002));
    assertThat(ruling.test.computeDetectable(0, false)).isBetween(0.05, 0.07);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10})
  void twoLaunchesOfThreeThatAreTenTimesSlowerFailAndOneDoesNot(int count) {
    List<List<Launch>> nights = Collections.nCopies(count, launches(99, 100, 101));

    assertThat(judge(nights, launches(1000, 100, 1010)).outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(judge(nights, launches(1000, 1010, 100)).outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(judge(nights, launches(100, 1000, 101)).outcome()).isNotEqualTo(Outcome.SLOWER);
  }

  @ParameterizedTest
  @CsvSource({"1, 6", "2, 6", "10, 6", "1, 15", "2, 15", "10, 15"})
  void theyStillFailWhenRechecksFindTheSame(int nights, int launches) {
    double[] run =
        IntStream.range(0, launches).mapToDouble(at -> at % 3 == 1 ? 100 : 1000).toArray();

    Ruling ruling = judge(Collections.nCopies(nights, launches(99, 100, 101)), launches(run));

    assertThat(ruling.outcome()).isEqualTo(Outcome.SLOWER);
  }

  @Test
  void aSecondNoisyReadingDoesNotHideTenTimes() {
    assertThat(judge(nights(100, 190), launches(1000)).outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(judge(nights(100, 400), launches(1000)).outcome()).isEqualTo(Outcome.CANNOT_TELL);
  }

  @Test
  void aRecheckedNightWeighsAsMuchAsAnother() {
    List<Launch> rechecked = Collections.nCopies(15, new Launch(110));
    List<List<Launch>> nights = List.of(launches(100, 100, 100), rechecked);

    // Against the geometric mean of 100 and 110.
    assertThat(judge(nights, launches(150, 150, 150)).effect().ratio())
        .isCloseTo(1.430, within(0.001));
  }

  @Test
  void twentyNightsOfOneLaunchShowASteadyMachine() {
    RollingBaseline baseline = new RollingBaseline();
    SlowdownTest.Rules rules = new SlowdownTest.Rules(0.05, 1);
    for (int at = 0; at < 20; at++) {
      baseline.add(
          at, night(List.of(probed(1, 90)), false), RollingBaseline.Standing.PASSED, rules);
    }

    Ruling lone = new Ruling(baseline.evaluate(night(List.of(probed(1, 320)), false), rules).test);
    assertThat(lone.outcome()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(lone.isSuspect()).isTrue();
    Readings rechecked = night(List.of(probed(1, 320, 320, 320, 320)), false);
    assertThat(baseline.evaluate(rechecked, rules).test.isSlower(0)).isTrue();
  }

  @Test
  void aNightThatFailsToProveASlowdownDoesNotEndIt() {
    RollingBaseline baseline = new RollingBaseline();
    List<List<Launch>> nights =
        List.of(
            launches(99, 100, 101),
            launches(99, 100, 101),
            launches(119, 120, 121),
            launches(108, 112, 116),
            launches(99, 100, 101));
    List<Boolean> proven = new ArrayList<>();

    for (int at = 0; at < nights.size(); at++) {
      Readings night = night(List.of(nights.get(at)), false);
      SlowdownTest.Rules rules = new SlowdownTest.Rules(0.05, at == 3 ? 1_000_000 : 100);
      proven.add(
          baseline.add(at, night, RollingBaseline.Standing.UNJUDGED, rules).slower().isPresent());
    }

    assertThat(proven).containsExactly(false, false, true, false, false);
    Readings next = night(List.of(nights.getFirst()), false);
    assertThat(baseline.evaluate(next, new SlowdownTest.Rules(0.05, 100)).getRunNumbers())
        .containsExactly(0, 1, 4);
  }

  @Test
  void seriesOfTheSameLaunchesArePaired() {
    // The differences are .10, .11 and .12: error = √(.01²/3 + .002²) = .00611.
    Readings first = night(List.of(launches(1, 3, 2)), false);
    Readings other =
        night(List.of(launches(Math.exp(0.1), 3 * Math.exp(0.11), 2 * Math.exp(0.12))), false);

    Ruling paired =
        new Ruling(SlowdownTest.withinRun(first, other, new SlowdownTest.Rules(0.05, 1)));

    assertThat(paired.effect().error()).isCloseTo(0.00611, within(0.00002));
    assertThat(paired.outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(judge(List.of(first), other, 1).outcome(0)).isEqualTo(Outcome.CANNOT_TELL);
  }

  @Test
  void aDisturbanceThatTheRecheckDoesNotFindIsNoSlowdown() {
    List<List<Launch>> nights =
        IntStream.range(0, 10).mapToObj(_ -> launches(99, 100, 101)).toList();
    List<Launch> run = launches(200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 100, 100, 100);
    assertThat(judge(nights, run).outcome()).isNotEqualTo(Outcome.SLOWER);
  }

  @Test
  void theSlowStateIsNoSlowdownAndTheFastStateHidesNone() {
    List<List<Launch>> nights =
        List.of(probed(1, 90, 90, 320), probed(1, 90, 320, 90), probed(1, 320, 90, 320));
    Ruling unlucky = judge(nights, probed(1, 320, 320, 320));
    assertThat(unlucky.outcome()).isEqualTo(Outcome.SAME);
    assertThat(unlucky.stateRatio()).isGreaterThan(1.4);
    Ruling lucky = judge(nights, probed(1.2, 90, 90, 90));
    assertThat(lucky.outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(lucky.effect().ratio()).isCloseTo(1.2, within(0.03));
  }

  @Test
  void aNewStateIsADoubtAtFirstAndASlowdownOnASteadyMachine() {
    List<List<Launch>> nights = IntStream.range(0, 7).mapToObj(_ -> probed(1, 90, 91, 92)).toList();
    List<Launch> run = probed(1, 320, 321, 322);
    assertThat(judge(nights.subList(0, 2), run).outcome()).isEqualTo(Outcome.CANNOT_TELL);
    assertThat(judge(nights, run).outcome()).isEqualTo(Outcome.SLOWER);
  }

  @Test
  void aProofIsDecisiveOnlyIfItHoldsBeyondTheTolerance() {
    // Error = .0816 as above, and t(4) = 2.132 at 5%: proof from .174, and from .223 with ln 1.05.
    List<List<Launch>> night = List.of(launches(1, Math.exp(0.1), Math.exp(0.2)));
    Ruling narrow = judge(night, launches(Math.exp(0.2), Math.exp(0.3), Math.exp(0.4)));
    Ruling wide = judge(night, launches(Math.exp(0.23), Math.exp(0.33), Math.exp(0.43)));
    assertThat(narrow.outcome()).isEqualTo(Outcome.SLOWER);
    assertThat(narrow.isDecisive()).isFalse();
    assertThat(wide.isDecisive()).isTrue();
  }

  @Test
  void oneSizeFarOffDoesNotConvictItsNeighbours() {
    List<List<Launch>> nights =
        IntStream.of(100, 104, 96, 103, 97, 100).mapToObj(t -> launches(t, t + 1, t - 1)).toList();
    SlowdownTest trial =
        judge(
            nights.stream().map(one -> night(Collections.nCopies(3, one), false)).toList(),
            night(
                IntStream.of(106, 190, 106).mapToObj(t -> launches(t, t + 1, t - 1)).toList(),
                false),
            SlowdownTest.tests(3));

    assertThat(IntStream.range(0, 3).mapToObj(at -> trial.isSlower(at)))
        .containsExactly(false, true, false);
  }

  @Test
  void aFirstNightInAnotherStateLeavesRoomForWhatTheProbeMisses() {
    List<List<Launch>> night = List.of(probed(1, 90, 90, 90, 90, 200));
    assertThat(judge(night, probed(1.12, 200, 200, 200, 200)).outcome())
        .isEqualTo(Outcome.CANNOT_TELL);
    assertThat(judge(night, probed(1.12, 90, 90, 90, 200)).outcome()).isEqualTo(Outcome.SLOWER);
  }

  @Test
  void coresThatWereNeverSharedBeforeAreNoSlowdown() {
    List<List<Launch>> nights =
        IntStream.range(0, 7).mapToObj(_ -> probed(1, 90, 320, 90)).toList();
    // The fixed loop takes 1.6 times as long, and the op 1.6^0.75 = 1.42 times.
    List<Launch> run =
        probed(1.42, 90, 90, 90, 90, 90, 90).stream()
            .map(one -> new Launch(one.time, 90, 640, 100_000))
            .toList();
    Ruling ruling = judge(nights, run);
    assertThat(ruling.outcome()).isNotEqualTo(Outcome.SLOWER);
  }

  @Test
  void twentyNightsOfAHundredPointsMeetBothTargets() {
    int alarms = 0;
    int catches = 0;
    for (int night = 0; night < 20; night++) {
      alarms += IntStream.range(0, 5).anyMatch(_ -> hasSlower(curve(_ -> 1))) ? 1 : 0;
      int from = random.nextInt(SIZES - 6);
      catches += hasSlower(curve(size -> size >= from && size < from + 6 ? 1.2 : 1)) ? 1 : 0;
    }
    assertThat(alarms).isLessThanOrEqualTo(1);
    assertThat(catches).isGreaterThanOrEqualTo(19);
  }

  private static boolean hasSlower(List<Readings> nights) {
    SlowdownTest trial =
        judge(nights.subList(0, 7), nights.getLast(), 5 * SlowdownTest.tests(SIZES));
    return trial.where(Outcome.SLOWER).findAny().isPresent();
  }

  /** Seven nights and a run. */
  private List<Readings> curve(IntToDoubleFunction slowdown) {
    return IntStream.range(0, 8)
        .mapToObj(at -> at < 7 ? noisy(3, 0.04, true, _ -> 1) : noisy(6, 0.04, true, slowdown))
        .toList();
  }

  /** A launch in four is 2.3 times slower, and launches differ by 2% besides. */
  private Readings noisy(
      int launches, double scatter, boolean probed, IntToDoubleFunction slowdown) {
    List<List<Launch>> bySize =
        IntStream.range(0, SIZES).<List<Launch>>mapToObj(_ -> new ArrayList<>()).toList();
    for (int launch = 0; launch < launches; launch++) {
      boolean slow = random.nextInt(4) == 0;
      double shared = (slow ? 2.3 : 1) * Math.exp(0.02 * random.nextGaussian());
      for (int size = 0; size < SIZES; size++) {
        double time =
            shared * Math.exp(scatter * random.nextGaussian()) * slowdown.applyAsDouble(size);
        bySize
            .get(size)
            .add(probed ? new Launch(time, slow ? 320 : 90, 400, 100_000) : new Launch(time));
      }
    }
    return night(bySize, false);
  }

  /** The nights of a history that nobody measures again, and whether each is found slower. */
  private List<Boolean> replay(int nights, int launches, boolean probed, int slowFrom) {
    RollingBaseline baseline = new RollingBaseline();
    SlowdownTest.Rules rules = new SlowdownTest.Rules(0.05, SlowdownTest.tests(SIZES));
    List<Boolean> slower = new ArrayList<>();
    for (int night = 0; night < nights; night++) {
      double slowdown = night >= slowFrom ? 1.2 : 1;
      Readings readings = noisy(launches, 0.03, probed, size -> size >= 12 ? slowdown : 1);
      slower.add(
          baseline
              .add(night, readings, RollingBaseline.Standing.UNJUDGED, rules)
              .slower()
              .isPresent());
    }
    return slower;
  }

  @ParameterizedTest
  @CsvSource({"1, true", "3, true", "3, false"})
  void launchNoiseMakesAtMostOneNightInTwentySlower(int launches, boolean probed) {
    assertThat(
            IntStream.range(0, 10)
                .mapToObj(_ -> replay(100, launches, probed, 100))
                .flatMap(List::stream))
        .filteredOn(Boolean::booleanValue)
        .hasSizeLessThanOrEqualTo(50);
  }

  @ParameterizedTest
  @CsvSource({"3, 4", "1, 30", "3, 30"})
  void aSlowdownIsFoundFromItsNightOnIn85HistoriesOf100(int launches, int from) {
    assertThat(
            IntStream.range(0, 100)
                .filter(_ ->
                    !replay(from + 3, launches, true, from)
                        .subList(from, from + 3)
                        .contains(false)))
        .hasSizeGreaterThanOrEqualTo(85);
  }
}
