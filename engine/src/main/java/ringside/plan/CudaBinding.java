package ringside.plan;

/** How ranks make the timed calls of NVIDIA's driver. */
public enum CudaBinding {
  /** JCuda where it has natives, else direct. */
  AUTO,
  JCUDA,
  /** Through {@code java.lang.foreign}. */
  DIRECT
}
