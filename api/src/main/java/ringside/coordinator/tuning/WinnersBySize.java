package ringside.coordinator.tuning;

import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Rule;

/** For each subject, the candidate that each raced size goes to. */
final class WinnersBySize {
  private final Map<Subject, NavigableMap<Long, Candidate>> all = new LinkedHashMap<>();

  /** To read or to change. */
  NavigableMap<Long, Candidate> of(Subject subject) {
    return all.computeIfAbsent(subject, _ -> new TreeMap<>());
  }

  Candidate at(Subject subject, long size) {
    return of(subject).getOrDefault(size, Candidate.DEFAULT);
  }

  void putEverywhere(Subject subject, Candidate winner) {
    subject.sizes().forEach(size -> of(subject).put(size, winner));
  }

  Set<Long> ruledSizes(Subject subject) {
    return of(subject).keySet().stream()
        .filter(size -> !at(subject, size).isDefault())
        .collect(toSet());
  }

  /** The script's sizes, and those between them at which a rule ends. */
  NavigableSet<Long> sizesToConfirm(Subject subject) {
    NavigableSet<Long> sizes = new TreeSet<>(subject.sizes());
    for (Rule rule : Rule.of(subject.target(), of(subject))) {
      sizes.add(rule.fromBytes());
      sizes.add(of(subject).floorKey(rule.toBytes()));
    }
    return sizes;
  }

  /** Forgets the sizes that only served to narrow. */
  void keep(Subject subject, Set<Long> sizes) {
    of(subject)
        .entrySet()
        .removeIf(one -> !sizes.contains(one.getKey()) && !one.getValue().isDefault());
  }

  List<Rule> rules(List<Subject> subjects) {
    return subjects.stream().flatMap(one -> Rule.of(one.target(), of(one)).stream()).toList();
  }
}
