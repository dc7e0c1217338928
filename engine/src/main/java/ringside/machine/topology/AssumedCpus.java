package ringside.machine.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import ringside.plan.CpuSet;

/** The cores and packages that a host most likely has, where only its GPUs' near CPUs are known. */
record AssumedCpus(List<CpuSet> cores, List<CpuSet> packages, List<String> assumptions) {
  /**
   * @param source what the notes call the file
   * @param namedOnly whether no CPU may be used that is in none of the sets
   */
  static AssumedCpus around(String source, List<CpuSet> nearSets, boolean namedOnly) {
    List<CpuSet> near = nearSets.stream().filter(set -> !set.isEmpty()).distinct().toList();
    if (near.isEmpty()) {
      return new AssumedCpus(List.of(), List.of(), List.of());
    }
    CpuSet named = CpuSet.union(near);
    int offset =
        near.stream()
            .mapToInt(AssumedCpus::siblingOffset)
            .filter(found -> found > 0)
            .limit(1)
            .filter(found -> near.stream().allMatch(set -> pairsAt(found, set)))
            .findAny()
            .orElse(0);
    List<CpuSet> cores =
        (offset > 0
                ? IntStream.range(0, offset).mapToObj(cpu -> CpuSet.of(cpu, cpu + offset))
                : IntStream.rangeClosed(0, named.last()).mapToObj(CpuSet::of))
            .map(core -> namedOnly || core.intersects(named) ? core.and(named) : core)
            .filter(core -> !core.isEmpty())
            .toList();
    List<String> assumptions = new ArrayList<>();
    assumptions.add(
        source
            + " does not give SMT siblings. "
            + (offset > 0
                ? "A list's two ranges were assumed to be siblings in order (CPUs 0 and %s are one core)."
                    .formatted(offset)
                : "Each CPU was assumed to be a core of its own."));
    CpuSet unnamed = CpuSet.union(cores).minus(named);
    if (unnamed.isEmpty()) {
      return new AssumedCpus(cores, near, assumptions);
    }
    assumptions.add(
        "CPUs %s are near no GPU. They were assumed to exist, and to be allowed."
            .formatted(unnamed));
    List<CpuSet> halves =
        List.of(
            CpuSet.union(cores.subList(0, cores.size() / 2)),
            CpuSet.union(cores.subList(cores.size() / 2, cores.size())));
    if (!eachLiesInOne(near, halves)) {
      return new AssumedCpus(cores, near, assumptions);
    }
    assumptions.add(
        source + " does not give CPU packages. Two were assumed, each with half the cores.");
    return new AssumedCpus(cores, halves, assumptions);
  }

  private static boolean eachLiesInOne(List<CpuSet> near, List<CpuSet> halves) {
    return near.stream().allMatch(set -> halves.stream().anyMatch(half -> half.containsAll(set)));
  }

  /** A sibling can be offline or not allowed, so one of the two ranges may be shorter. */
  private static boolean pairsAt(int offset, CpuSet near) {
    CpuSet first = near.and(CpuSet.range(0, offset - 1));
    CpuSet second = CpuSet.of(near.minus(first).stream().map(cpu -> cpu - offset).toArray());
    return second.last() < offset
        && !first.isEmpty()
        && (first.containsAll(second) || second.containsAll(first));
  }

  /** How far the second of two ranges of equal length lies from the first; else 0. */
  private static int siblingOffset(CpuSet near) {
    int[] cpus = near.stream().toArray();
    int half = cpus.length / 2;
    if (cpus.length % 2 == 1) {
      return 0;
    }
    boolean twoRanges =
        cpus[half - 1] - cpus[0] == half - 1
            && cpus[cpus.length - 1] - cpus[half] == half - 1
            && cpus[half] > cpus[half - 1] + 1;
    return twoRanges ? cpus[half] - cpus[0] : 0;
  }
}
