package ringside.dsl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import ringside.plan.Names;

/** What follows a word: plain values, and {@code name: value} pairs. */
record Arguments(List<@Nullable Object> plain, Map<String, @Nullable Object> named) {
  static Arguments of(@Nullable Object[] given) {
    List<@Nullable Object> plain = new ArrayList<>();
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (Object argument : Arrays.asList(given)) {
      if (argument instanceof Map<?, ?> pairs) {
        pairs.forEach((name, value) -> named.put(String.valueOf(name), value));
      } else {
        plain.add(argument);
      }
    }
    return new Arguments(plain, named);
  }

  static Arguments lone(@Nullable Object value) {
    return new Arguments(Collections.singletonList(value), Map.of());
  }

  /** A lone null asks for the word's default, as a {@code param} without one does. */
  boolean asksForDefault() {
    return named.isEmpty() && plain.size() == 1 && Objects.isNull(plain.getFirst());
  }

  void allowOnly(String word, List<String> options) {
    for (String name : named.keySet()) {
      if (options.isEmpty()) {
        throw new BadValue(name, word + " takes plain values, not " + name + ": value");
      }
      if (!options.contains(name)) {
        throw new BadValue(name, Names.unknown("option of " + word, name, options));
      }
    }
  }
}
