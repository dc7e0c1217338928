package ringside.machine.placement;

import java.util.List;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.machine.topology.Gpu;
import ringside.plan.GpuChoice;

/** Decides which GPU each rank of one host gets. */
public final class RankGpus {
  private RankGpus() {}

  /**
   * Each local rank's place in {@code visible}. Only the default choice lets more ranks than GPUs
   * start again at the first.
   */
  public static List<Integer> choose(List<Gpu> visible, GpuChoice choice, int ranks) {
    return switch (choice) {
      case GpuChoice.ByLocalRank _ ->
          visible.isEmpty()
              ? List.of()
              : IntStream.range(0, ranks).map(rank -> rank % visible.size()).boxed().toList();
      case GpuChoice.Best _ -> {
        if (ranks > visible.size()) {
          throw new BadInput(
              "the best %s GPUs are asked for, but %s; ask for fewer, or make more visible"
                  .formatted(ranks, counted(visible)));
        }
        yield BestGpus.choose(visible, ranks);
      }
      case GpuChoice.Listed(List<Integer> ordinals) -> {
        if (ordinals.size() < ranks) {
          throw new BadInput(
              "gpus lists %s for the %s ranks of a host; list one for each"
                  .formatted(ordinals.size(), ranks));
        }
        for (int ordinal : ordinals) {
          if (ordinal >= visible.size()) {
            throw new BadInput(
                "gpus names GPU %s, but %s; they count from 0 in the order that they are visible"
                    .formatted(ordinal, counted(visible)));
          }
        }
        yield ordinals.subList(0, ranks);
      }
    };
  }

  /** One rank for each GPU that the choice may use. */
  public static int usualRanks(List<Gpu> visible, GpuChoice choice) {
    return choice instanceof GpuChoice.Listed listed ? listed.ordinals().size() : visible.size();
  }

  private static String counted(List<Gpu> visible) {
    return switch (visible.size()) {
      case 0 -> "no GPU is visible";
      case 1 -> "only 1 is visible";
      default -> "only " + visible.size() + " are visible";
    };
  }
}
