package ringside.plan;

/** Where the buffers live. */
public enum DeviceKind {
  AUTO,
  HOST,
  CUDA,
  HIP
}
