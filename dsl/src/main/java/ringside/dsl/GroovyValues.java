package ringside.dsl;

import groovy.lang.Closure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.codehaus.groovy.runtime.typehandling.DefaultTypeTransformation;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;

/** Reads the Groovy objects that a script hands to a word. */
final class GroovyValues {
  private static final int DEEPEST_LIST = 16;

  private GroovyValues() {}

  /** The items of a list or an array. A range is not one. */
  static Optional<List<@Nullable Object>> items(@Nullable Object value) {
    if (value == null || Span.of(value).isPresent()) {
      return Optional.empty();
    }
    if (value instanceof Collection<?> collection) {
      return Optional.of(new ArrayList<>(collection));
    }
    return value.getClass().isArray()
        ? items(DefaultTypeTransformation.asCollection(value))
        : Optional.empty();
  }

  /** All that nested lists hold, with ranges kept whole. */
  static List<@Nullable Object> flatten(@Nullable Object value) {
    List<@Nullable Object> flat = new ArrayList<>();
    flatten(value, flat, 0);
    return flat;
  }

  private static void flatten(@Nullable Object value, List<@Nullable Object> flat, int depth) {
    if (depth > DEEPEST_LIST) {
      throw new BadInput("these lists are nested too deeply");
    }
    items(value)
        .ifPresentOrElse(
            items -> items.forEach(item -> flatten(item, flat, depth + 1)), () -> flat.add(value));
  }

  /** One value as the text that a word parses. */
  static String text(@Nullable Object value) {
    return switch (value) {
      case null -> throw new BadValue("null", "null cannot stand among other values");
      case Closure<?> _ -> throw new BadInput("a block in braces cannot stand here");
      case Map<?, ?> _ -> throw new BadInput("name: value cannot stand here");
      // Bare float and int are classes to Groovy.
      case Class<?> type -> type.getSimpleName();
      case Number number when Double.isFinite(number.doubleValue()) ->
          new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
      default -> value.toString();
    };
  }
}
