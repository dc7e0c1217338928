package ringside.fault;

/** What the process returns. Where several apply, the highest wins. */
public final class ExitCode {
  public static final int OK = 0;
  public static final int GATE_FAILED = 1;
  public static final int BAD_INPUT = 2;
  public static final int CANNOT_RUN = 3;
  public static final int WRONG_DATA = 4;

  /** As if by SIGPIPE, which the JVM ignores. */
  public static final int CLOSED_PIPE = 128 + 13;

  public static final String LEFT_OPEN =
      "Not everything could be judged, which fails under --strict. More launches or more nights narrow the noise.";

  private ExitCode() {}
}
