package ringside.dsl;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/** A fault that knows which of a line's values caused it, so that the caret can stand there. */
final class BadValue extends BadInput {
  private static final long serialVersionUID = 1;

  private final String culprit;

  BadValue(String culprit, BadInput fault) {
    super(String.valueOf(fault.getMessage()), fault.suggestion().orElse(null));
    this.culprit = culprit;
  }

  BadValue(String culprit, String message) {
    this(culprit, new BadInput(message));
  }

  static <T> T blaming(@Nullable Object value, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (BadValue closer) {
      throw closer;
    } catch (BadInput fault) {
      throw new BadValue(String.valueOf(value), fault);
    }
  }

  String culprit() {
    return culprit;
  }
}
