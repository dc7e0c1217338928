package ringside.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Collections;
import java.util.List;
import java.util.stream.Gatherers;

/**
 * A profile of the links between pairs of ranks, measured in rounds. A round is worked out when it
 * is asked for, so no plan lists the half million pairs of 1024 ranks.
 *
 * @param groups the one group whose pairs are profiled, or in a recheck each round's pairs, end to
 *     end
 * @param wiring by rank; empty in a recheck
 */
public record LinkPlan(
    Settings settings,
    List<Long> sizes,
    List<List<Integer>> groups,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Wiring> wiring)
    implements Task {

  public LinkPlan {
    sizes = List.copyOf(sizes);
    groups = List.copyOf(groups);
    wiring = List.copyOf(wiring);
  }

  /** Measures some pairs of a profile again, in these rounds. */
  public static LinkPlan recheck(Settings profile, List<Long> sizes, List<List<Integer>> rounds) {
    return new LinkPlan(profile.with(Links.PASS, Links.Pass.ALONE), sizes, rounds, List.of());
  }

  public Links.Pass pass() {
    return settings.get(Links.PASS);
  }

  public boolean stopsEarly() {
    return settings.get(Links.STOPS_EARLY);
  }

  @Override
  public List<Long> reportedSizes() {
    return Collections.nCopies(rounds(), sizes.getLast());
  }

  @Override
  public LinkPlan with(Settings otherSettings, List<Long> otherSizes) {
    return new LinkPlan(otherSettings, otherSizes, groups, wiring);
  }

  public int rounds() {
    if (!isProfile()) {
      return groups.size();
    }
    return isConcurrent() ? turns() : pairs();
  }

  /** In all rounds. */
  public int pairs() {
    return isProfile()
        ? turns() * (ranks().size() / 2)
        : groups.stream().mapToInt(List::size).sum() / 2;
  }

  /** The pairs of one round, which share no rank. */
  public List<List<Integer>> round(int round) {
    if (!isProfile()) {
      return groups.get(round).stream().gather(Gatherers.windowFixed(2)).toList();
    }
    int perTurn = ranks().size() / 2;
    return isConcurrent() ? turn(round) : List.of(turn(round / perTurn).get(round % perTurn));
  }

  // With an odd count each turn rests one rank, which a further turn makes up for.
  private int turns() {
    int all = new RoundRobin<>(ranks()).rounds();
    return settings
        .find(Links.PEERS)
        .map(peers -> Math.min(all, peers + ranks().size() % 2))
        .orElse(all);
  }

  private List<List<Integer>> turn(int turn) {
    RoundRobin<Integer> circle = new RoundRobin<>(ranks());
    return turns() == circle.rounds() ? circle.round(turn) : circle.spacedRound(turn, turns());
  }

  private List<Integer> ranks() {
    return groups.getFirst();
  }

  private boolean isProfile() {
    return pass() == Links.Pass.PROFILE;
  }

  private boolean isConcurrent() {
    return settings.get(Links.CONCURRENT);
  }
}
