package ringside.run;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a launch. CPUs are lists such as {@code 0-3,8}.
 *
 * @param localSize the number of ranks on its host
 * @param cpus those that any of its threads may run on, read back from the kernel
 * @param plannedCpus those that it was pinned to; empty if it was not
 * @param masks its threads, by the CPUs that the kernel held them to at any reading
 * @param gpu the ordinal among the visible GPUs, or null
 * @param numa the node that it was told to take memory from, or null
 * @param device the record of the GPU that it opened, or null
 */
public record RankInfo(
    int rank,
    int localRank,
    int localSize,
    String host,
    long pid,
    String cpus,
    String plannedCpus,
    List<Mask> masks,
    @Nullable Integer gpu,
    @Nullable Integer numa,
    @Nullable GpuInfo device)
    implements Serializable {

  /** The names of threads that share a mask. */
  public record Mask(String cpus, List<String> threads) implements Serializable {}
}
