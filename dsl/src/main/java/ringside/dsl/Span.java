package ringside.dsl;

import groovy.lang.EmptyRange;
import groovy.lang.NumberRange;
import groovy.lang.Range;
import java.util.Iterator;
import java.util.Optional;
import org.codehaus.groovy.runtime.ScriptBytecodeAdapter;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/**
 * A range as its two ends, both included. Groovy's own ranges are lists, which it copies when a
 * call is mistyped; for {@code 8.B..8.GiB} that would never end.
 */
record Span(Object from, Object to) implements Iterable<Object> {
  static Optional<Span> of(@Nullable Object value) {
    return switch (value) {
      case Span span -> Optional.of(span);
      case EmptyRange<?> _ -> throw new BadInput("this range is empty");
      case NumberRange stepped when !stepped.getStepSize().equals(1) -> Optional.empty();
      case Range<?> range ->
          Optional.of(
              range.isReverse()
                  ? new Span(range.getTo(), range.getFrom())
                  : new Span(range.getFrom(), range.getTo()));
      case null, default -> Optional.empty();
    };
  }

  /** Groovy calls this for {@code size in 8.B..8.GiB}. */
  public boolean isCase(Object value) {
    return ScriptBytecodeAdapter.compareLessThanEqual(from, value)
        && ScriptBytecodeAdapter.compareLessThanEqual(value, to);
  }

  @Override
  public Iterator<Object> iterator() {
    throw new BadInput(
        "cannot loop over " + this + "; give the range to a word, or loop over a list");
  }

  @Override
  public String toString() {
    return from + ".." + to;
  }
}
