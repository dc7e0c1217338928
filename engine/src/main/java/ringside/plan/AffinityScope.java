package ringside.plan;

/** Which CPUs count as near a rank. */
public enum AffinityScope {
  /** Those local to its GPU, or without GPUs to its NUMA node. */
  NEAR,
  /** The whole CPU package that those lie in. */
  SOCKET
}
