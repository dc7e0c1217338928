package ringside.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.apache.commons.math3.util.ArithmeticUtils;
import org.jspecify.annotations.Nullable;

/**
 * One op, measured at each size, or one step, whose size is 0. Each size is a point.
 *
 * @param matrices those that its {@code traffic} names
 */
public record Series(
    Settings settings,
    List<Long> sizes,
    List<List<Integer>> groups,
    @Nullable Step step,
    @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<TrafficMatrix> matrices)
    implements Task {
  /** NCCL falls back to loading one element at a time from an address that is no multiple. */
  public static final int GPU_ALIGNMENT = 16;

  public Series {
    sizes = List.copyOf(sizes);
    groups = List.copyOf(groups);
  }

  public Series(Settings settings, List<Long> sizes, List<List<Integer>> groups) {
    this(settings, sizes, groups, null, List.of());
  }

  /** Whether it is a step with collectives in several lanes of one overlap. */
  public boolean hasConcurrentCollectives() {
    return step != null && step.hasConcurrentCollectives();
  }

  /** What it times at one of its sizes. */
  public Workload workload(long sizeBytes) {
    return step != null ? step : Workload.Transfer.of(settings, sizeBytes, matrices);
  }

  @Override
  public long bufferBytes() {
    return step != null
        ? step.bufferBytes()
        : Traffic.bufferBytes(sizes.getLast(), settings, groups);
  }

  @Override
  public List<Long> reportedSizes() {
    return sizes;
  }

  @Override
  public Series with(Settings otherSettings, List<Long> otherSizes) {
    return new Series(otherSettings, otherSizes, groups, step, matrices);
  }

  /**
   * Rounds a size down to whole elements in each block, for every group. On GPUs, blocks that lie
   * side by side are rounded down to {@link #GPU_ALIGNMENT} unless smaller, as in nccl-tests.
   */
  public static long rounded(long size, Settings settings, List<List<Integer>> groups) {
    Op op = settings.get(Words.OP);
    if (op.has(Op.Trait.NO_DATA)) {
      return 0;
    }
    if (op.has(Op.Trait.UNEVEN)) {
      return size
          - size
              % groups.stream()
                  .mapToLong(group -> Traffic.grain(settings, group.size()))
                  .reduce(1, ArithmeticUtils::lcm);
    }
    long blocks =
        groups.stream().mapToLong(group -> op.blocks(group.size())).reduce(1, ArithmeticUtils::lcm);
    return aligned(size - size % (blocks * settings.get(Words.DTYPE).bytes()), settings, blocks);
  }

  /** The part of {@link #rounded} that only GPUs have, and that older runs lack. */
  public static long aligned(long size, Settings settings, long blocks) {
    Op op = settings.get(Words.OP);
    boolean applies =
        (op.has(Op.Trait.SENDS_ALL) || op.has(Op.Trait.RECEIVES_ALL))
            && !op.has(Op.Trait.UNEVEN)
            && List.of(DeviceKind.CUDA, DeviceKind.HIP).contains(settings.get(Words.DEVICE))
            && size >= blocks * GPU_ALIGNMENT;
    return applies ? size - size % (blocks * GPU_ALIGNMENT) : size;
  }

  /** Each of these rounded, without those that come to nothing or to the same. */
  public static List<Long> rounded(
      List<Long> sizes, Settings settings, List<List<Integer>> groups) {
    return settings.get(Words.OP).has(Op.Trait.NO_DATA)
        ? List.of(0L)
        : sizes.stream()
            .map(size -> rounded(size, settings, groups))
            .filter(size -> size > 0)
            .distinct()
            .toList();
  }
}
