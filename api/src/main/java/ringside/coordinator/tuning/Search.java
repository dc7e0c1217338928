package ringside.coordinator.tuning;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Words;
import ringside.reports.analysis.results.Grouping;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Gain;
import ringside.reports.analysis.tuning.GainJudge;

/** Finds each size's winner: heats drop the clear losers, and a rule must beat the default anew. */
final class Search {
  /** Every candidate runs at sizes this far apart, and at both ends. */
  private static final int HEAT_STRIDE = 8;

  private static final Duration HEAT_BUDGET = Duration.ofMillis(40);

  /** So many go on from a heat, if they are this close to its winner. */
  private static final int GOING_ON = 3;

  private static final double CLOSE = 1.25;
  private static final int MOST_LAUNCHES = 6;

  /** Three halvings bring two sizes of a doubling sweep within 9% of each other. */
  private static final int HALVINGS = 3;

  private final Tunable library;
  private final CandidateRace race;
  private final List<Subject> subjects;
  private final Map<Subject, NavigableMap<Long, Map<Candidate, Double>>> heats = new HashMap<>();
  private final WinnersBySize winners = new WinnersBySize();

  Search(Tunable library, CandidateRace race, List<Subject> subjects) {
    this.library = library;
    this.race = race;
    this.subjects = subjects;
  }

  WinnersBySize run() {
    heat("default", (_, _) -> List.of());
    heat("heat", (subject, _) -> library.candidates(subject));
    heat(
        "variants",
        (subject, size) ->
            goingOn(subject, size).flatMap(one -> library.variants(one).stream()).toList());
    pickWinners();
    prove(winners);
    dropFailed();
    for (int halving = 1; halving <= HALVINGS; halving++) {
      narrow(halving);
    }
    return winners;
  }

  private void heat(String round, BiFunction<Subject, Long, List<Candidate>> entrants) {
    List<CandidateRace.Lineup> lineups = new ArrayList<>();
    subjects.forEach(subject ->
        heatSizes(subject)
            .forEach(size ->
                lineups.add(
                    new CandidateRace.Lineup(subject, size, entrants.apply(subject, size)))));
    lineups.removeIf(lineup -> lineup.candidates().isEmpty() && !heats.isEmpty());
    race.run(round, lineups, false, attempt -> attempt.unlessGiven(Words.BUDGET, HEAT_BUDGET))
        .forEach((lineup, times) ->
            heatsOf(lineup.subject())
                .computeIfAbsent(lineup.size(), _ -> new LinkedHashMap<>())
                .putAll(times));
  }

  private NavigableMap<Long, Map<Candidate, Double>> heatsOf(Subject subject) {
    return heats.computeIfAbsent(subject, _ -> new TreeMap<>());
  }

  private static Set<Long> heatSizes(Subject subject) {
    NavigableSet<Long> sizes = new TreeSet<>(List.of(subject.sizes().getLast()));
    for (long size : subject.sizes().reversed()) {
      if (size * HEAT_STRIDE <= sizes.first()) {
        sizes.add(size);
      }
    }
    sizes.add(subject.sizes().getFirst());
    return sizes;
  }

  /** From the heats on both sides of a size. */
  private Stream<Candidate> goingOn(Subject subject, long size) {
    return Stream.of(heatsOf(subject).floorEntry(size), heatsOf(subject).ceilingEntry(size))
        .flatMap(heat -> {
          Map<Candidate, Double> times = new LinkedHashMap<>(heat.getValue());
          times.keySet().removeIf(one -> one.isDefault() || race.hasFailed(subject, one));
          double best = times.values().stream().reduce(Double.POSITIVE_INFINITY, Math::min);
          return times.entrySet().stream()
              .filter(one -> one.getValue() <= CLOSE * best)
              .sorted(Map.Entry.comparingByValue())
              .limit(GOING_ON)
              .map(Map.Entry::getKey);
        })
        .distinct();
  }

  private void pickWinners() {
    List<CandidateRace.Lineup> lineups = new ArrayList<>();
    subjects.forEach(subject ->
        subject
            .sizes()
            .forEach(size ->
                lineups.add(
                    new CandidateRace.Lineup(subject, size, goingOn(subject, size).toList()))));
    Map<CandidateRace.Lineup, Map<Candidate, Double>> times =
        race.run("final", lineups, true, attempt -> attempt);
    for (CandidateRace.Lineup lineup : lineups.reversed()) {
      Map.Entry<Long, Candidate> above = winners.of(lineup.subject()).higherEntry(lineup.size());
      Candidate winner =
          winner(
              Objects.requireNonNull(times.get(lineup)),
              above == null ? Candidate.DEFAULT : above.getValue());
      winners.of(lineup.subject()).put(lineup.size(), winner);
    }
  }

  /** A tie goes to the default, and else to {@code favourite}, so that rules are few and wide. */
  static Candidate winner(Map<Candidate, Double> times, Candidate favourite) {
    Map.Entry<Candidate, Double> best =
        Collections.min(times.entrySet(), Map.Entry.comparingByValue());
    double byDefault = Objects.requireNonNull(times.get(Candidate.DEFAULT));
    double ofFavourite = times.getOrDefault(favourite, Double.POSITIVE_INFINITY);
    if (ofFavourite <= Gain.LEAST * best.getValue() && byDefault > Gain.LEAST * ofFavourite) {
      return favourite;
    }
    return byDefault > Gain.LEAST * best.getValue() ? best.getKey() : Candidate.DEFAULT;
  }

  // The times that picked a winner flatter it, so they are no part of its proof.
  private void prove(WinnersBySize claims) {
    Map<Subject, GainJudge> judges = new LinkedHashMap<>();
    subjects.forEach(subject -> judges.put(subject, new GainJudge(library.sharesLaunches())));
    for (int launch = 1; launch <= MOST_LAUNCHES; launch++) {
      List<CandidateRace.Lineup> lineups = new ArrayList<>();
      for (Subject subject : subjects) {
        Set<Long> sizes =
            launch <= GainJudge.FEWEST_LAUNCHES
                ? claims.ruledSizes(subject)
                : Objects.requireNonNull(judges.get(subject)).likelyGains(tests(judges));
        new TreeSet<>(sizes)
            .forEach(size ->
                lineups.add(
                    new CandidateRace.Lineup(subject, size, List.of(claims.at(subject, size)))));
      }
      race.run("proof " + launch, lineups, launch % 2 == 0, attempt -> attempt)
          .forEach((lineup, times) -> {
            Double own = times.get(claims.at(lineup.subject(), lineup.size()));
            if (own != null) {
              Objects.requireNonNull(judges.get(lineup.subject()))
                  .add(lineup.size(), Objects.requireNonNull(times.get(Candidate.DEFAULT)), own);
            }
          });
    }
    judges.forEach((subject, judge) -> {
      Set<Long> proven = judge.provenGains(tests(judges));
      claims
          .of(subject)
          .replaceAll((size, winner) -> proven.contains(size) ? winner : Candidate.DEFAULT);
    });
  }

  static long tests(Map<Subject, GainJudge> judges) {
    return judges.values().stream().mapToLong(GainJudge::tests).sum();
  }

  private void dropFailed() {
    for (Subject subject : subjects) {
      winners
          .of(subject)
          .replaceAll((_, winner) -> race.hasFailed(subject, winner) ? Candidate.DEFAULT : winner);
    }
  }

  /** Races each two neighbours with different winners at the size halfway between them. */
  private void narrow(int halving) {
    List<CandidateRace.Lineup> lineups = new ArrayList<>();
    for (Subject subject : subjects) {
      winners
          .of(subject)
          .forEach((size, winner) -> {
            Map.Entry<Long, Candidate> above = winners.of(subject).higherEntry(size);
            if (above != null && !above.getValue().equals(winner)) {
              long halfway = Math.round(Math.sqrt((double) size * above.getKey()));
              long rounded =
                  Series.rounded(halfway, subject.series().settings(), subject.series().groups());
              if (size < rounded && rounded < above.getKey()) {
                lineups.add(
                    new CandidateRace.Lineup(subject, rounded, List.of(winner, above.getValue())));
              }
            }
          });
    }
    race.run("narrowing " + halving, lineups, halving % 2 == 0, attempt -> attempt)
        .forEach((lineup, times) ->
            winners.of(lineup.subject()).put(lineup.size(), winner(times, Candidate.DEFAULT)));
    dropFailed();
  }

  /**
   * For each op, the one winner that can hold for every size and count of ranks: it loses no heat
   * to the default, has the best mean over them, and a proven gain at some size.
   */
  WinnersBySize oneForEachOp() {
    Collection<List<Subject>> byOp =
        subjects.stream().collect(Grouping.inOrder(one -> one.target().op())).values();
    WinnersBySize plain = new WinnersBySize();
    for (List<Subject> ofOp : byOp) {
      Op op = ofOp.getFirst().target().op();
      Candidate best =
          ofOp.stream()
              .flatMap(this::listPromisingCandidates)
              .map(winner -> Candidate.ofNccl(winner.algorithm(), winner.protocol(), 0))
              .filter(winner -> library.canForceEverywhere(op, winner))
              .filter(winner -> logGains(ofOp, winner).allMatch(log -> log > -Math.log(Gain.LEAST)))
              .max(Comparator.comparingDouble(winner -> logGains(ofOp, winner).sum()))
              .orElse(Candidate.DEFAULT);
      ofOp.forEach(subject -> plain.putEverywhere(subject, best));
    }
    prove(plain);
    for (List<Subject> ofOp : byOp) {
      Candidate proven =
          ofOp.stream()
              .flatMap(subject -> plain.of(subject).values().stream())
              .filter(one -> !one.isDefault())
              .filter(one -> ofOp.stream().noneMatch(subject -> race.hasFailed(subject, one)))
              .findAny()
              .orElse(Candidate.DEFAULT);
      ofOp.forEach(subject -> plain.putEverywhere(subject, proven));
    }
    return plain;
  }

  /** Includes runners-up, as a winner may be unsafe to force. */
  private Stream<Candidate> listPromisingCandidates(Subject subject) {
    Stream<Candidate> fasterThanDefault =
        library.candidates(subject).stream()
            .filter(
                one -> logGains(List.of(subject), one).anyMatch(log -> log > Math.log(Gain.LEAST)));
    return Stream.concat(winners.of(subject).values().stream(), fasterThanDefault);
  }

  private DoubleStream logGains(List<Subject> ofOp, Candidate candidate) {
    return ofOp.stream()
        .flatMap(subject -> heatsOf(subject).values().stream())
        .mapToDouble(times ->
            Math.log(
                Objects.requireNonNull(times.get(Candidate.DEFAULT))
                    / times.getOrDefault(candidate, Double.POSITIVE_INFINITY)));
  }
}
