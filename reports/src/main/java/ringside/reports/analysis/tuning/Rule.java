package ringside.reports.analysis.tuning;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A candidate for a range of sizes, both ends included. */
public record Rule(Target target, long fromBytes, long toBytes, Candidate candidate) {
  /**
   * Joins neighbouring sizes that have one winner. Between two rules the lower reaches up to the
   * other; beside the default, and at both ends, a rule stops at its last measured size.
   */
  public static List<Rule> of(Target target, NavigableMap<Long, Candidate> winners) {
    List<Rule> rules = new ArrayList<>();
    winners.forEach((size, winner) -> {
      Map.Entry<Long, Candidate> above = winners.higherEntry(size);
      long to = above == null || above.getValue().isDefault() ? size : above.getKey() - 1;
      boolean goesOn =
          !rules.isEmpty()
              && rules.getLast().toBytes == size - 1
              && rules.getLast().candidate.equals(winner);
      if (!winner.isDefault()) {
        rules.add(new Rule(target, goesOn ? rules.removeLast().fromBytes : size, to, winner));
      }
    });
    return rules;
  }

  public boolean holds(long size) {
    return fromBytes <= size && size <= toBytes;
  }

  /** Each size from which the choice changes. A later rule goes before those that it overlaps. */
  public static NavigableMap<Long, Candidate> starts(List<Rule> rules) {
    NavigableMap<Long, Candidate> starts = new TreeMap<>(Map.of(0L, Candidate.DEFAULT));
    for (Rule rule : rules) {
      starts.put(
          rule.toBytes + 1, Objects.requireNonNull(starts.floorEntry(rule.toBytes + 1)).getValue());
      starts.subMap(rule.fromBytes, rule.toBytes + 1).clear();
      starts.put(rule.fromBytes, rule.candidate);
    }
    return starts;
  }
}
