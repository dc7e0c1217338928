package ringside.plan;

/** Which library runs the ops. {@code NCCL} means RCCL on {@code hip}. */
public enum BackendKind {
  AUTO,
  MPI,
  NCCL
}
