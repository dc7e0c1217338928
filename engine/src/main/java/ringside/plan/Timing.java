package ringside.plan;

/** What one sample times. */
public enum Timing {
  /** One call, after the ranks have lined up, as OSU does. */
  ISOLATED,
  /** A batch of calls back to back with one sync, as nccl-tests does. */
  PIPELINED
}
