package ringside.machine.survey;

/**
 * A vendor's library is missing, or finds no GPU. That is no fault on a machine without one. The
 * finding and the fix are sentences.
 */
public final class NoGpu extends Exception {
  private static final long serialVersionUID = 1;

  private final String fix;
  private final boolean hasLibrary;

  private NoGpu(String finding, String fix, boolean hasLibrary) {
    super(finding);
    this.fix = fix;
    this.hasLibrary = hasLibrary;
  }

  public static NoGpu noLibrary(String finding, String fix) {
    return new NoGpu(finding, fix, false);
  }

  public static NoGpu noneFound(String finding, String fix) {
    return new NoGpu(finding, fix, true);
  }

  /** For a machine that does have such a GPU. */
  public String fix() {
    return fix;
  }

  public boolean hasLibrary() {
    return hasLibrary;
  }
}
