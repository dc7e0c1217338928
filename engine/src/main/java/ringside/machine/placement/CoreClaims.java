package ringside.machine.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import ringside.plan.CpuSet;

/**
 * Hands whole cores to claimants whose near CPUs may overlap. It is a bipartite matching: a claim
 * fails only if no rearranging of the earlier ones could meet it.
 */
final class CoreClaims {
  private static final int FREE = -1;

  private final List<CpuSet> cores;
  private final List<BitSet> wanted = new ArrayList<>();
  private final int[] owner;
  private BitSet searched = new BitSet();

  CoreClaims(List<CpuSet> cores, List<CpuSet> nearByClaimant) {
    this.cores = cores;
    for (CpuSet near : nearByClaimant) {
      BitSet nearCores = new BitSet();
      for (int core = 0; core < cores.size(); core++) {
        nearCores.set(core, cores.get(core).intersects(near));
      }
      wanted.add(nearCores);
    }
    owner = new int[cores.size()];
    Arrays.fill(owner, FREE);
  }

  /** As {@link #claim(int)}, but a free core among the preferred CPUs comes first. */
  boolean claim(int claimant, CpuSet preferred) {
    OptionalInt free =
        wanted.get(claimant).stream()
            .filter(core -> owner[core] == FREE && cores.get(core).intersects(preferred))
            .findFirst();
    free.ifPresent(core -> owner[core] = claimant);
    return free.isPresent() || claim(claimant);
  }

  /** Gives the claimant one more core: its lowest free one, else one that another can replace. */
  boolean claim(int claimant) {
    searched = new BitSet();
    return augment(claimant);
  }

  private boolean augment(int claimant) {
    searched.set(claimant);
    BitSet near = wanted.get(claimant);
    for (int core = near.nextSetBit(0); core >= 0; core = near.nextSetBit(core + 1)) {
      if (owner[core] == FREE) {
        owner[core] = claimant;
        return true;
      }
    }
    for (int core = near.nextSetBit(0); core >= 0; core = near.nextSetBit(core + 1)) {
      if (!searched.get(owner[core]) && augment(owner[core])) {
        owner[core] = claimant;
        return true;
      }
    }
    return false;
  }

  /** After a failed claim: the claimants that are short of cores between them. */
  List<Integer> rivals() {
    return searched.stream().boxed().toList();
  }

  List<CpuSet> coresOf(int claimant) {
    List<CpuSet> owned = new ArrayList<>();
    for (int core = 0; core < owner.length; core++) {
      if (owner[core] == claimant) {
        owned.add(cores.get(core));
      }
    }
    return owned;
  }
}
