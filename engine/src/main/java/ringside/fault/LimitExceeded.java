package ringside.fault;

/** An input is past a documented limit. The message names the file, the limit and the fix. */
public final class LimitExceeded extends BadInput {
  private static final long serialVersionUID = 1;

  public LimitExceeded(String message) {
    super(message);
  }
}
