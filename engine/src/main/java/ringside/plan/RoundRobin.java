package ringside.plan;

import java.util.ArrayList;
import java.util.List;

/** The circle method: rounds in which nobody plays twice, and all meet once. */
public record RoundRobin<T>(List<T> players) {
  /** The last place stays, and this many turn. With an odd count the last is empty: a rest. */
  public int rounds() {
    return players.size() + players.size() % 2 - 1;
  }

  /** Each pair has the earlier player first. */
  public List<List<T>> round(int round) {
    int turning = rounds();
    List<List<T>> pairs = new ArrayList<>();
    for (int step = 0; step <= turning / 2; step++) {
      int one = (round + step) % turning;
      int other = step == 0 ? turning : (round - step + turning) % turning;
      if (other < players.size()) {
        pairs.add(List.of(players.get(Math.min(one, other)), players.get(Math.max(one, other))));
      }
    }
    return pairs;
  }

  /** One of {@code count} rounds that space each player's partners evenly among all. */
  List<List<T>> spacedRound(int round, int count) {
    // The places of a round's pairs add up to twice its number, so the sums are what is spaced.
    int sum = round * rounds() / count;
    return round(sum * ((rounds() + 1) / 2) % rounds());
  }
}
