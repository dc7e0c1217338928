package ringside.machine.placement;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ringside.plan.CpuSet;

/** The modes in which no two ranks share a physical core. */
final class UniqueCores {
  private final List<CpuSet> cores;
  private final List<CpuSet> near;
  private final List<CpuSet> own;
  private final CoreClaims oneEach;
  private final Optional<String> shortage;

  /** {@code cores} holds only allowed CPUs, and the others are those of {@link NearCpus}. */
  UniqueCores(List<CpuSet> cores, List<CpuSet> near, List<CpuSet> own) {
    this.own = own;
    this.cores = cores;
    this.near = near;
    oneEach = new CoreClaims(cores, near);
    int rank = 0;
    while (rank < near.size() && oneEach.claim(rank, own.get(rank))) {
      rank++;
    }
    shortage = rank == near.size() ? Optional.empty() : Optional.of(counts(oneEach.rivals()));
  }

  /** Why not every rank can have a core. The other methods need this to be empty. */
  Optional<String> shortage() {
    return shortage;
  }

  private String counts(List<Integer> rivals) {
    CpuSet contested = CpuSet.union(rivals.stream().map(near::get).toList());
    long ranks = near.stream().filter(contested::containsAll).count();
    long available = cores.stream().filter(contested::intersects).count();
    return "%s ranks have only %s near %s between them (CPUs %s)"
        .formatted(ranks, available, available == 1 ? "core" : "cores", contested);
  }

  List<CpuSet> singles() {
    List<CpuSet> byRank = new ArrayList<>();
    for (int rank = 0; rank < near.size(); rank++) {
      byRank.add(CpuSet.of(oneEach.coresOf(rank).getFirst().and(near.get(rank)).first()));
    }
    return byRank;
  }

  /** Ranks with the same near CPUs deal its cores out in turn, or in equal blocks. */
  List<CpuSet> shares(boolean interleaved) {
    Map<CpuSet, List<Integer>> groups = new LinkedHashMap<>();
    for (int rank = 0; rank < near.size(); rank++) {
      groups.computeIfAbsent(near.get(rank), _ -> new ArrayList<>()).add(rank);
    }
    List<CpuSet> groupNear = List.copyOf(groups.keySet());
    CoreClaims claims = divide(groupNear);
    List<CpuSet> byRank = new ArrayList<>(Collections.nCopies(near.size(), CpuSet.EMPTY));
    int group = 0;
    for (List<Integer> ranks : groups.values()) {
      List<CpuSet> pool = new ArrayList<>(claims.coresOf(group++));
      int[] due = new int[near.size()];
      int dealt = interleaved ? pool.size() : pool.size() - pool.size() % ranks.size();
      for (int core = 0; core < dealt; core++) {
        due[ranks.get(core % ranks.size())]++;
      }
      // Each takes of its own cores first. Those left over go out in the order of the own ones.
      Map<CpuSet, List<Integer>> neighbours = ranks.stream().collect(groupingBy(own::get));
      Comparator<CpuSet> byPlace =
          Comparator.comparingInt(CpuSet::first).thenComparing(CpuSet::toString);
      neighbours.entrySet().stream()
          .sorted(
              Map.Entry.comparingByKey(
                  Comparator.comparingInt(CpuSet::size).thenComparing(byPlace)))
          .forEach(some -> deal(pool, some.getKey(), some.getValue(), due, interleaved, byRank));
      neighbours.entrySet().stream()
          .sorted(Map.Entry.comparingByKey(byPlace))
          .forEach(
              some -> deal(pool, CpuSet.union(pool), some.getValue(), due, interleaved, byRank));
    }
    return byRank;
  }

  /**
   * Moves the pool's cores {@code among} these CPUs to the ranks, as far as any are due to them.
   */
  private static void deal(
      List<CpuSet> pool,
      CpuSet among,
      List<Integer> ranks,
      int[] due,
      boolean interleaved,
      List<CpuSet> byRank) {
    List<CpuSet> offered = pool.stream().filter(among::intersects).toList();
    List<Integer> takers = new ArrayList<>();
    for (int before = -1; before < takers.size(); ) {
      before = takers.size();
      for (int rank : ranks) {
        if (due[rank] > 0 && takers.size() < offered.size()) {
          due[rank]--;
          takers.add(rank);
        }
      }
    }
    if (!interleaved) {
      Collections.sort(takers);
    }
    for (int core = 0; core < takers.size(); core++) {
      byRank.set(takers.get(core), byRank.get(takers.get(core)).or(offered.get(core)));
    }
    pool.removeAll(Set.copyOf(offered.subList(0, takers.size())));
  }

  // Where near sets overlap in part, every rank claims a core per round, so none is starved.
  private CoreClaims divide(List<CpuSet> groupNear) {
    CoreClaims claims = new CoreClaims(cores, groupNear);
    boolean grew = true;
    while (grew) {
      grew = false;
      for (CpuSet own : near) {
        grew |= claims.claim(groupNear.indexOf(own));
      }
    }
    return claims;
  }
}
