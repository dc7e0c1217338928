package ringside.plan;

/** Which CPUs a rank may run on. */
public enum AffinityMode {
  AUTO,
  NONE,
  SOCKET,
  SINGLE,
  SINGLE_UNIQUE,
  SOCKET_UNIQUE_INTERLEAVED,
  SOCKET_UNIQUE_CONTINUOUS
}
