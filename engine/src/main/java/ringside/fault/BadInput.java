package ringside.fault;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A script, argument or input file is wrong. The message names the cause and the fix. */
public class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable String suggestion;

  public BadInput(String message) {
    this(message, null);
  }

  /** {@code suggestion} is the nearest valid name, kept apart so it can stand under a caret. */
  public BadInput(String message, @Nullable String suggestion) {
    super(message);
    this.suggestion = suggestion;
  }

  /** The message, with the suggestion. */
  public String text() {
    return getMessage() + (suggestion == null ? "" : "; did you mean " + suggestion + "?");
  }

  public Optional<String> suggestion() {
    return Optional.ofNullable(suggestion);
  }
}
