package ringside.plan;

/** What an experiment does about a sick host. */
public enum HostFailure {
  STOP,
  /** Leaves out a host that is unreachable, lacks a file, hangs or corrupts data. */
  SKIP,
  /** Also one that an earlier experiment found slow. */
  SKIP_SLOW
}
