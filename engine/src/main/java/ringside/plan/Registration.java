package ringside.plan;

/** How buffers are registered with NCCL, as by nccl-tests' {@code -R}. */
public enum Registration {
  NONE,
  /** With {@code ncclCommRegister}. */
  LOCAL,
  /** As windows of symmetric memory, with {@code ncclCommWindowRegister}. */
  SYMMETRIC
}
