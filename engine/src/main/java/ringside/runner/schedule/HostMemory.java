package ringside.runner.schedule;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import ringside.fault.BadInput;
import ringside.machine.survey.HostSurvey;
import ringside.plan.Bytes;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.wire.Job;

/** A host's free memory, which its {@code ranks} divide. */
record HostMemory(HostSurvey host, int ranks, boolean onGpus) {
  /** A rank's JVM and MPI, without buffers. */
  private static final long RANK_BYTES = 150 * Bytes.MIB;

  /** The same with a GPU's context, and its libraries' code and staging buffers. */
  private static final long GPU_RANK_BYTES = Bytes.GIB;

  /** The host that has the least for each of its ranks. */
  static HostMemory tightest(Layout layout, boolean onGpus) {
    return IntStream.range(0, layout.nodes().size())
        .mapToObj(node -> new HostMemory(layout.survey(node), layout.ranksOn(node), onGpus))
        .min(Comparator.comparingLong(one -> one.host.freeMemoryBytes() / one.ranks))
        .orElseThrow();
  }

  long sharePerRank(double memoryFactor) {
    double forBuffers = Math.min(host.freeMemoryBytes() * memoryFactor, (double) freeForBuffers());
    return (long) (forBuffers / ranks);
  }

  /** Of a launch that runs all these series at one size. */
  static double bytesPerByteOfSize(List<Settings> series) {
    boolean oneBuffer = series.stream().allMatch(settings -> settings.get(Words.IN_PLACE));
    return (oneBuffer ? 1 : 2)
        + series.stream().mapToDouble(HostMemory::scratchShare).max().orElse(0);
  }

  /** Returns what each rank needs for its buffers and MPI's scratch space. */
  long requireRoomFor(Job job) {
    double scratch =
        job.tasks().stream()
            .mapToDouble(series -> scratchShare(series.settings()) * series.bufferBytes())
            .max()
            .orElse(0);
    long perRank = job.buffers() * job.bufferBytes() + (long) scratch;
    if (perRank > freeForBuffers() / ranks) {
      throw new BadInput(
          "size %s needs about %s on each of %s ranks, but %s has %s free; choose smaller sizes or fewer ranks, or write: sizes max"
              .formatted(
                  Bytes.text(job.bufferBytes()),
                  Bytes.text(perRank + processBytes()),
                  ranks,
                  host.name(),
                  Bytes.text(host.freeMemoryBytes())));
    }
    return perRank;
  }

  private long freeForBuffers() {
    return Math.max(0, host.freeMemoryBytes() - ranks * processBytes());
  }

  // The larger figure is a generous guess, so it never takes over half of a small host.
  private long processBytes() {
    return onGpus
        ? Math.clamp(host.freeMemoryBytes() / ranks / 2, RANK_BYTES, GPU_RANK_BYTES)
        : RANK_BYTES;
  }

  /** What Open MPI's algorithms allocate on a rank, as a share of the size. */
  private static double scratchShare(Settings settings) {
    Op op = settings.get(Words.OP);
    if (op == Op.STEP || (op == Op.ALL_REDUCE && !settings.get(Words.NON_BLOCKING))) {
      return 1;
    }
    if (op.has(Op.Trait.REDUCES)) {
      return 2;
    }
    return settings.get(Words.IN_PLACE) || op == Op.GATHER || op == Op.SCATTER ? 1 : 0;
  }
}
