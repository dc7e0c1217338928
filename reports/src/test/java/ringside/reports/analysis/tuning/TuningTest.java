package ringside.reports.analysis.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import ringside.plan.Op;
import ringside.reports.render.export.OpenMpiRules;

class TuningTest {
  private static final Target FOUR = new Target(Op.ALL_REDUCE, 4, 2);
  private static final Candidate RING = Candidate.ofOpenMpi("ring", 4, 0);
  private static final Candidate SEGMENTED = Candidate.ofOpenMpi("segmented_ring", 5, 16384);

  @Test
  void aRuleStopsAtItsLastSizeUnlessAnotherFollows() {
    NavigableMap<Long, Candidate> winners =
        new TreeMap<>(
            Map.of(
                8L,
                Candidate.DEFAULT,
                16L,
                RING,
                32L,
                RING,
                64L,
                SEGMENTED,
                128L,
                Candidate.DEFAULT,
                256L,
                RING));

    assertThat(Rule.of(FOUR, winners))
        .containsExactly(
            new Rule(FOUR, 16, 63, RING),
            new Rule(FOUR, 64, 64, SEGMENTED),
            new Rule(FOUR, 256, 256, RING));
  }

  @Test
  void openMpiReadsTheWinnerAtEachSizeAndTheDefaultForAllElse() {
    Random random = new Random(7);
    List<Candidate> all = List.of(Candidate.DEFAULT, RING, SEGMENTED);
    for (int round = 0; round < 40; round++) {
      Map<Target, NavigableMap<Long, Candidate>> winners = new HashMap<>();
      for (int targets = 0; targets < 3; targets++) {
        NavigableMap<Long, Candidate> own = new TreeMap<>();
        random.longs(5, 1, 20).forEach(size -> own.put(size, all.get(random.nextInt(3))));
        winners.put(
            new Target(
                random.nextBoolean() ? Op.ALL_REDUCE : Op.REDUCE_SCATTER, random.nextInt(2, 6), 1),
            own);
      }
      String file =
          OpenMpiRules.format(
              winners.keySet().stream()
                  .flatMap(one -> Rule.of(one, winners.get(one)).stream())
                  .toList(),
              5);

      Map.of(Op.ALL_REDUCE, 2, Op.REDUCE_SCATTER, 13)
          .forEach((op, id) -> {
            for (int ranks = 1; ranks < 8; ranks++) {
              NavigableMap<Long, Candidate> own =
                  winners.getOrDefault(new Target(op, ranks, 1), new TreeMap<>());
              for (long size = 0; size < 22; size++) {
                Map.Entry<Long, Candidate> below = own.floorEntry(size);
                Map.Entry<Long, Candidate> above = own.ceilingEntry(size);
                boolean ruled = below != null && above != null && !above.getValue().isDefault();
                assertThat(algorithmIn(file, id, ranks, size))
                    .as(file)
                    .isEqualTo(ruled ? below.getValue().number() : 0);
              }
            }
          });
    }
  }

  /**
   * As Open MPI looks it up: the first block and rule hold until a later one's start is reached.
   */
  private static long algorithmIn(String file, int collective, int ranks, long size) {
    PrimitiveIterator.OfLong numbers =
        Stream.of(file.replaceAll("#.*", "").strip().split("\\s+"))
            .mapToLong(Long::decode)
            .iterator();
    long found = 0;
    for (long collectives = numbers.nextLong(); collectives > 0; collectives--) {
      long id = numbers.nextLong();
      long blocks = numbers.nextLong();
      for (long block = 0; block < blocks; block++) {
        boolean holds = (numbers.nextLong() <= ranks || block == 0) && id == collective;
        long rules = numbers.nextLong();
        for (long rule = 0; rule < rules; rule++) {
          long[] fields = LongStream.generate(numbers::nextLong).limit(4).toArray();
          assertThat(fields[0] == 0).isEqualTo(rule == 0);
          found = holds && fields[0] <= size ? fields[1] : found;
        }
      }
    }
    assertThat(numbers.hasNext()).isFalse();
    return found;
  }

  @Test
  void aLaterRuleCutsIntoAnEarlierOne() {
    assertThat(Rule.starts(List.of(new Rule(FOUR, 8, 99, RING), new Rule(FOUR, 20, 20, SEGMENTED))))
        .isEqualTo(
            Map.of(
                0L,
                Candidate.DEFAULT,
                8L,
                RING,
                20L,
                SEGMENTED,
                21L,
                RING,
                100L,
                Candidate.DEFAULT));
  }

  @ParameterizedTest
  @CsvSource({"70, 80, 99, true", "70, 80, 101, false", "97, 98, 99, false"})
  void aRuleStaysOnlyIfEachLaunchWinsAndTheMedianByEnough(
      double a, double b, double c, boolean clear) {
    assertThat(new Gain(FOUR, 8, RING, List.of(100.0, 102.0, 120.0), List.of(a, b, c)).isClear())
        .isEqualTo(clear);
  }

  // Launches differ by a factor of two, which cancels within each. The rest is 3% of noise.
  @ParameterizedTest
  @CsvSource({"1.0, 0, 2", "1.03, 0, 10", "1.3, 95, 100"})
  void aGainIsProvenAndATieIsNot(double gain, int fewest, int most) {
    Random random = new Random(11);
    int proven = 0;
    for (int tuning = 0; tuning < 100; tuning++) {
      GainJudge judge = new GainJudge(true);
      for (int launch = 0; launch < GainJudge.FEWEST_LAUNCHES; launch++) {
        double luck = 1 + random.nextDouble();
        for (long size = 8; size <= 4096; size *= 2) {
          judge.add(
              size,
              1e3 * size * luck * gain * random.nextGaussian(1, 0.03),
              1e3 * size * luck * random.nextGaussian(1, 0.03));
        }
      }
      proven += judge.provenGains(judge.tests()).contains(128L) ? 1 : 0;
      assertThat(judge.provenLosses(judge.tests())).isEmpty();
    }
    assertThat(proven).isBetween(fewest, most);
  }
}
