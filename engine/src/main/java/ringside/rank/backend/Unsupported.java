package ringside.rank.backend;

/** A backend cannot do this point. Its row says so, with this reason, and the run goes on. */
public final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unsupported(String reason) {
    super(reason);
  }
}
