package ringside.reports.importers.trace;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import ringside.fault.BadInput;
import ringside.plan.Op;
import ringside.reports.importers.trace.RankTrace.ProfilerStep;

/**
 * The traces of one job.
 *
 * @param ranks ascending; not all need be there
 * @param steps the numbers of the steps that all of them hold
 * @param leftOut why each other file in the folders was not read
 */
public record JobTrace(List<RankTrace> ranks, Set<Long> steps, List<String> leftOut) {
  static JobTrace of(List<RankTrace> files, List<String> leftOut) {
    List<RankTrace> ranks = files.stream().sorted(comparingInt(RankTrace::rank)).toList();
    Set<Long> steps = new HashSet<>(numbers(ranks.getFirst()));
    Map<String, RankTrace> firstOnHost = new HashMap<>();
    for (int at = 0; at < ranks.size(); at++) {
      RankTrace rank = ranks.get(at);
      if (at > 0) {
        requireAlike(ranks.get(at - 1).header(), rank.header());
      }
      steps.retainAll(numbers(rank));
      if (steps.isEmpty()) {
        throw differ(ranks.getFirst().header(), rank.header(), "no step is in all files");
      }
      RankTrace neighbour = firstOnHost.computeIfAbsent(rank.header().host(), _ -> rank);
      if (!rank.header().host().isEmpty() && areApart(neighbour, rank)) {
        throw differ(
            neighbour.header(), rank.header(), "one host recorded them at different times");
      }
    }
    JobTrace job = new JobTrace(ranks, Set.copyOf(steps), List.copyOf(leftOut));
    job.requireSameCalls();
    return job;
  }

  public int worldSize() {
    return ranks.getFirst().header().worldSize();
  }

  /** Whether some files' times do not meet. On different hosts, the clocks may be the cause. */
  public boolean timesAreApart() {
    return ranks.stream().anyMatch(rank -> areApart(ranks.getFirst(), rank));
  }

  private static boolean areApart(RankTrace a, RankTrace b) {
    double shift = b.header().baseMicros() - a.header().baseMicros();
    return a.steps().getLast().end() < shift + b.steps().getFirst().start()
        || shift + b.steps().getLast().end() < a.steps().getFirst().start();
  }

  private static Set<Long> numbers(RankTrace rank) {
    return rank.steps().stream().map(ProfilerStep::number).collect(toSet());
  }

  private static void requireAlike(TraceHeader a, TraceHeader b) {
    if (a.worldSize() != b.worldSize()) {
      throw differ(a, b, "one has " + a.worldSize() + " ranks and the other " + b.worldSize());
    }
    if (!a.backend().equals(b.backend())) {
      throw differ(a, b, "their backends differ");
    }
    if (a.rank() == b.rank()) {
      throw new BadInput(
          "%s and %s are both of rank %s. Give one file for each rank, from one profile of one job."
              .formatted(a.file(), b.file(), a.rank()));
    }
  }

  private static BadInput differ(TraceHeader a, TraceHeader b, String why) {
    return new BadInput(
        "%s and %s are of different jobs: %s. Give the files of one profile of one job."
            .formatted(a.file(), b.file(), why));
  }

  /** Every member of a group makes its calls, so most of a rank's must be some peer's too. */
  private void requireSameCalls() {
    Map<Integer, RankTrace> traced = new HashMap<>();
    Map<List<Object>, Integer> makers = new HashMap<>();
    for (RankTrace rank : ranks) {
      if (!rank.calls().isEmpty()) {
        traced.put(rank.rank(), rank);
      }
      rank.calls().stream()
          .map(JobTrace::identity)
          .distinct()
          .forEach(call -> makers.merge(call, 1, Integer::sum));
    }
    for (RankTrace rank : ranks) {
      Map<ProcessGroup, List<Integer>> peers = new HashMap<>();
      int balance = 0;
      RankTrace stranger = rank;
      for (TracedCall call : rank.calls()) {
        List<Integer> peer =
            peers.computeIfAbsent(
                call.group(),
                group ->
                    group.members().stream()
                        .filter(other -> other != rank.rank() && traced.containsKey(other))
                        .limit(1)
                        .toList());
        if (peer.isEmpty() || call.shape().is(Op.PT2PT)) {
          continue;
        }
        boolean isShared = makers.getOrDefault(identity(call), 0) > 1;
        balance += isShared ? 1 : -1;
        stranger = isShared ? stranger : traced.getOrDefault(peer.getFirst(), rank);
      }
      if (balance < 0) {
        throw differ(rank.header(), stranger.header(), "most of their collectives differ");
      }
    }
  }

  private static List<Object> identity(TracedCall call) {
    return List.of(call.group(), call.shape().shared());
  }
}
