package ringside.fault;

/** The machine could not run a valid plan. The message names the cause and the fix. */
public class CannotRun extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CannotRun(String message) {
    super(message);
  }

  public CannotRun(String message, Throwable cause) {
    super(message, cause);
  }

  /** Also sets the thread's interrupt flag, which throwing {@code InterruptedException} cleared. */
  public static CannotRun ofInterrupt(Throwable cause) {
    Thread.currentThread().interrupt();
    return new CannotRun("Interrupted before the ranks started.", cause);
  }
}
