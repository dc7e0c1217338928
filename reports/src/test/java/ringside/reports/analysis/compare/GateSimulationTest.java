package ringside.reports.analysis.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.reports.analysis.compare.RollingBaseline.Standing;

/** Simulated histories of one series with log-normal noise between launches and between runs. */
class GateSimulationTest {
  private static final long SEED = 7;
  private static final int ONSET = 14;

  /**
   * @param isShared whether all sizes of a launch, and of a run, have the same noise
   * @param rechecks whether a run that looks slower gets up to 12 more launches, as under
   *     --baseline
   */
  private record Model(
      int sizeCount,
      int launches,
      double launchSd,
      double runSd,
      boolean isShared,
      boolean rechecks) {}

  private static final class Simulation {
    final RollingBaseline baseline = new RollingBaseline();
    final Model model;
    final Random random;
    final SlowdownTest.Rules rules;
    int runCount;

    Simulation(Model model, int index) {
      this.model = model;
      random = new Random(new Random(SEED * 1_000_003 + index).nextLong());
      rules = Nights.createRules(0.05, SlowdownTest.tests(model.sizeCount), 1);
    }

    double[] drawNoise(double deviation) {
      double shared = random.nextGaussian();
      return IntStream.range(0, model.sizeCount)
          .mapToDouble(_ -> deviation * (model.isShared ? shared : random.nextGaussian()))
          .toArray();
    }

    Readings createReadings(double factor, double[] runNoise, List<double[]> launches) {
      int count = launches.size();
      return Readings.ofFigures(
          LongStream.range(0, model.sizeCount).toArray(),
          IntStream.rangeClosed(0, model.sizeCount).map(size -> size * count).toArray(),
          IntStream.range(0, model.sizeCount * count).map(index -> index % count).toArray(),
          IntStream.range(0, model.sizeCount * count)
              .mapToDouble(index ->
                  factor
                      * Math.exp(
                          runNoise[index / count] + launches.get(index % count)[index / count])),
          false);
    }

    List<double[]> drawLaunches(int count) {
      return IntStream.range(0, count).mapToObj(_ -> drawNoise(model.launchSd)).toList();
    }

    /** Returns whether the run is found slower. */
    boolean addRun(double factor) {
      double[] runNoise = drawNoise(model.runSd);
      List<double[]> launches = new ArrayList<>(drawLaunches(model.launches));
      Standing standing = Standing.UNJUDGED;
      for (int round = 0; model.rechecks && round <= 4; round++) {
        SlowdownTest test =
            baseline.evaluate(createReadings(factor, runNoise, launches), rules).test;
        boolean isSlower = test.where(Outcome.SLOWER).findAny().isPresent();
        standing = isSlower ? Standing.FAILED : Standing.INCONCLUSIVE;
        if (round == 4
            || IntStream.range(0, test.points()).noneMatch(test::looksSlower)
            || (round > 0 && test.where(Outcome.SLOWER).anyMatch(test::isDecisive))) {
          break;
        }
        launches.addAll(drawLaunches(3));
      }
      return baseline
          .add(runCount++, createReadings(factor, runNoise, launches), standing, rules)
          .slower()
          .isPresent();
    }

    List<Boolean> addRuns(int count, double factor) {
      return IntStream.range(0, count).mapToObj(_ -> addRun(factor)).toList();
    }

    SlowdownTest testRun(double factor) {
      Readings run = createReadings(factor, drawNoise(model.runSd), drawLaunches(model.launches));
      return baseline.evaluate(run, rules).test;
    }
  }

  private static double computeRate(List<Boolean> events) {
    return (double) events.stream().filter(Boolean::booleanValue).count() / events.size();
  }

  @ParameterizedTest
  @CsvSource({
    "1, 3, 0.2, 0.1, true, false",
    "1, 3, 0.2, 0.1, true, true",
    "1, 1, 0.2, 0.1, true, false",
    "1, 1, 0.2, 0.1, true, true",
    "1, 3, 0.04, 0.02, true, true",
    "8, 3, 0.2, 0.1, false, true"
  })
  void atMostOneUnchangedRunInTwentyIsSlower(
      int sizeCount,
      int launches,
      double launchSd,
      double runSd,
      boolean shared,
      boolean rechecks) {
    Model model = new Model(sizeCount, launches, launchSd, runSd, shared, rechecks);
    List<Boolean> slower =
        IntStream.range(0, 200 / sizeCount)
            .mapToObj(index -> new Simulation(model, index).addRuns(30, 1))
            .flatMap(List::stream)
            .toList();

    assertThat(computeRate(slower)).isLessThanOrEqualTo(0.05);
  }

  @ParameterizedTest
  @CsvSource({"1, true, false, 0.6", "1, true, true, 0.9", "8, false, false, 0.9"})
  void fortyPercentSlowdownFailsWithinThreeRunsAndKeepsFailing(
      int sizeCount, boolean shared, boolean rechecks, double minDetectionRate) {
    List<Boolean> detected = new ArrayList<>();
    List<Boolean> laterRuns = new ArrayList<>();
    List<Boolean> recovered = new ArrayList<>();
    for (int index = 0; index < 100 / sizeCount; index++) {
      Simulation simulation =
          new Simulation(new Model(sizeCount, 3, 0.2, 0.1, shared, rechecks), index);
      simulation.addRuns(ONSET, 1);
      detected.add(simulation.addRuns(3, 1.4).contains(true));
      laterRuns.addAll(simulation.addRuns(17, 1.4));
      recovered.add(simulation.addRuns(3, 1).contains(false));
    }

    assertThat(computeRate(detected)).isGreaterThanOrEqualTo(minDetectionRate);
    assertThat(computeRate(laterRuns)).isGreaterThanOrEqualTo(minDetectionRate);
    assertThat(computeRate(recovered)).isGreaterThanOrEqualTo(0.9);
  }

  @Test
  void slowdownOfTheDetectableSizeIsFoundInAtLeastNineRunsOfTen() {
    List<Boolean> detected = new ArrayList<>();
    for (int index = 0; index < 100; index++) {
      Simulation simulation = new Simulation(new Model(3, 3, 0.2, 0.1, true, false), index);
      simulation.addRuns(ONSET, 1);
      double detectable = simulation.testRun(1).computeDetectable(1, true);
      detected.add(simulation.testRun(1 + detectable).isSlower(1));
    }

    assertThat(computeRate(detected)).isGreaterThanOrEqualTo(0.9);
  }
}
