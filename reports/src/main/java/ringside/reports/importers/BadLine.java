package ringside.reports.importers;

/** A fault at a line of a log, from code that does not know the file's name. */
final class BadLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int line;
  private final String what;

  /** For a line that no option can rescue. */
  BadLine(int line, String what) {
    this(line, what, "Mend the line, or remove it.");
  }

  BadLine(int line, String what, String fix) {
    super(what + ". " + fix);
    this.line = line;
    this.what = what;
  }

  int line() {
    return line;
  }

  String what() {
    return what;
  }
}
