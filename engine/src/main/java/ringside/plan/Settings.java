package ringside.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One value for each word, as canonical text by column. A word that does not apply, such as the
 * reduction of a broadcast, is absent.
 */
public record Settings(@JsonValue Map<String, String> columns) implements Serializable {
  public static final Settings NONE = new Settings(Map.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Settings {
    columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
  }

  /** The value that is set, without falling back to the word's default. */
  public <T> Optional<T> find(Word<T> word) {
    return Optional.ofNullable(columns.get(word.column())).map(word::parse);
  }

  /** The value that is set, else the word's default. */
  public <T> T get(Word<T> word) {
    return find(word)
        .or(word::defaultValue)
        .orElseThrow(() -> new IllegalStateException(word.name() + " has not been resolved"));
  }

  public <T> Settings with(Word<T> word, T value) {
    return with(word.column(), word.print(value));
  }

  public Settings with(String column, String text) {
    Map<String, String> changed = new LinkedHashMap<>(columns);
    changed.put(column, text);
    return new Settings(changed);
  }

  /** With all of {@code others}' values. */
  public Settings with(Settings others) {
    Map<String, String> changed = new LinkedHashMap<>(columns);
    changed.putAll(others.columns);
    return new Settings(changed);
  }

  public Settings without(Word<?> word) {
    Map<String, String> changed = new LinkedHashMap<>(columns);
    changed.remove(word.column());
    return new Settings(changed);
  }

  /** A column's label where it has one, else its value. */
  public Optional<String> shown(String column) {
    return Optional.ofNullable(columns.get(column))
        .map(value ->
            column.startsWith(Words.ENV_PREFIX)
                ? columns.getOrDefault(Words.labelColumn(column), value)
                : value);
  }

  /** With these variables too. */
  public Settings withVariables(Map<String, String> variables) {
    Map<String, String> changed = new LinkedHashMap<>(columns);
    variables.forEach((name, value) -> changed.put(Words.ENV_PREFIX + name, value));
    return new Settings(changed);
  }

  /** The script's variables by name; {@link Words#UNSET} marks one to remove. */
  public Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    columns.forEach((column, text) -> {
      if (column.startsWith(Words.ENV_PREFIX)) {
        variables.put(column.substring(Words.ENV_PREFIX.length()), text);
      }
    });
    return variables;
  }
}
