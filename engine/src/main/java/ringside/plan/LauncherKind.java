package ringside.plan;

/** The program that starts ranks. */
public enum LauncherKind {
  AUTO,
  MPIRUN,
  SRUN
}
