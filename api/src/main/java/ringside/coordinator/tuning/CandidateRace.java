package ringside.coordinator.tuning;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import ringside.plan.Words;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Dropout;

/** Races candidates, and keeps the list of those that were left out. */
final class CandidateRace {
  /** A call this long needs no warm-up beyond the library's first, and few samples. */
  private static final double LONG_CALL_NANOS = 20e6;

  private static final int LONG_CALLS = 2;

  private final Tunable library;
  private final Attempts attempts;
  private final Set<Dropout> dropouts = new LinkedHashSet<>();
  private final Set<List<Object>> failed = new HashSet<>();
  private final Map<Subject, NavigableMap<Long, Double>> byDefault = new HashMap<>();

  /** One size of a subject, and who runs there besides the default. */
  record Lineup(Subject subject, long size, Collection<Candidate> candidates) {}

  CandidateRace(Tunable library, Attempts attempts) {
    this.library = library;
    this.attempts = attempts;
  }

  List<Dropout> dropouts() {
    return List.copyOf(dropouts);
  }

  void leaveOut(Subject subject, Candidate candidate, long size, String why) {
    dropouts.add(new Dropout(subject.target(), candidate, size, why));
  }

  /** One that has failed at any size cannot be trusted at another. */
  boolean hasFailed(Subject subject, Candidate candidate) {
    return failed.contains(List.of(subject, candidate));
  }

  /**
   * The times of each lineup's sound candidates and of the default, in nanoseconds.
   *
   * @param defaultLast whether the default runs after the others, so that no side is always first
   */
  Map<Lineup, Map<Candidate, Double>> run(
      String round, List<Lineup> lineups, boolean defaultLast, UnaryOperator<Attempt> effort) {
    Map<Attempt, Map.Entry<Lineup, Candidate>> entered = new LinkedHashMap<>();
    Map<Lineup, Map<Candidate, Double>> times = new LinkedHashMap<>();
    for (Lineup lineup : lineups) {
      times.put(lineup, new LinkedHashMap<>());
      List<Candidate> runners =
          new ArrayList<>(lineup.candidates.stream().filter(one -> canRun(lineup, one)).toList());
      runners.add(defaultLast ? runners.size() : 0, Candidate.DEFAULT);
      runners.forEach(
          one -> entered.put(effort.apply(attempt(lineup, one)), Map.entry(lineup, one)));
    }
    attempts
        .measure(round, List.copyOf(entered.keySet()))
        .forEach((attempt, seen) -> {
          Lineup lineup = Objects.requireNonNull(entered.get(attempt)).getKey();
          Candidate candidate = Objects.requireNonNull(entered.get(attempt)).getValue();
          Optional<String> why = seen.fault().or(() -> library.fellBack(candidate, seen.notes()));
          if (why.isPresent()) {
            leaveOut(lineup.subject, candidate, lineup.size, why.get());
            failed.add(List.of(lineup.subject, candidate));
          } else {
            Objects.requireNonNull(times.get(lineup)).put(candidate, seen.nanos());
          }
        });
    times.forEach((lineup, own) -> {
      own.keySet().removeIf(candidate -> hasFailed(lineup.subject, candidate));
      byDefault
          .computeIfAbsent(lineup.subject, _ -> new TreeMap<>())
          .putIfAbsent(lineup.size, own.get(Candidate.DEFAULT));
    });
    return times;
  }

  private boolean canRun(Lineup lineup, Candidate candidate) {
    // A segment that holds the whole message changes nothing.
    if (candidate.isDefault()
        || hasFailed(lineup.subject, candidate)
        || candidate.segmentBytes() >= Math.max(1, lineup.size)) {
      return false;
    }
    Optional<String> why = library.objection(lineup.subject, candidate, lineup.size);
    why.ifPresent(reason -> leaveOut(lineup.subject, candidate, lineup.size, reason));
    return why.isEmpty();
  }

  private Attempt attempt(Lineup lineup, Candidate candidate) {
    Attempt attempt = library.attempt(lineup.subject, candidate, lineup.size);
    if (isLong(lineup)) {
      attempt = attempt.unlessGiven(Words.WARMUPS, 0).unlessGiven(Words.TRIALS, LONG_CALLS);
    }
    return candidate.isDefault() ? attempt : attempt.thatMayFail();
  }

  private boolean isLong(Lineup lineup) {
    Map.Entry<Long, Double> above =
        byDefault.getOrDefault(lineup.subject, new TreeMap<>()).ceilingEntry(lineup.size);
    return above != null && above.getValue() * lineup.size > LONG_CALL_NANOS * above.getKey();
  }
}
