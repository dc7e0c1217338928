package ringside.plan;

/** How Java reaches MPI: through Open MPI's Java bindings, or by calling {@code libmpi}. */
public enum MpiBinding {
  AUTO,
  OFFICIAL,
  DIRECT
}
