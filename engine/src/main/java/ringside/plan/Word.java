package ringside.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One setting of an experiment. Values travel as canonical text, which is also what results show,
 * so a new word needs an entry in {@link Words} and nothing in the run format or the reports.
 *
 * @param name the word in scripts; for an option of a word, both, as in {@code affinity smt}
 * @param column its key in {@link Settings} and its column in results
 * @param fallback the default as text, or null where it depends on the machine or there is none
 * @param definesWork whether two points must agree in it to be compared. Any other word is context,
 *     whose effect is what a comparison is for, and counts only where a run sweeps it.
 */
public record Word<T>(
    String name,
    String column,
    Scope scope,
    @Nullable String fallback,
    Values<T> values,
    boolean definesWork) {

  /** How much of an experiment one value holds for. */
  public enum Scope {
    /** All of it: the word takes one value and does not affect what is measured. */
    EXPERIMENT,
    /** One launch: each value needs ranks of its own. */
    LAUNCH,
    /** One series of sizes. */
    SERIES
  }

  /**
   * What a word accepts.
   *
   * @param parse throws {@link ringside.fault.BadInput} for text that is not a value
   * @param names the values and aliases that a script may write bare
   */
  public record Values<T>(
      Function<String, T> parse, Function<T, String> print, List<String> names) {}

  /** The name of this option, if it is one of {@code word}'s. */
  public Optional<String> optionOf(Word<?> word) {
    return name.startsWith(word.name + " ")
        ? Optional.of(name.substring(word.name.length() + 1))
        : Optional.empty();
  }

  public boolean isOption() {
    return name.contains(" ");
  }

  public T parse(String text) {
    return values.parse.apply(text);
  }

  public String print(T value) {
    return values.print.apply(value);
  }

  /** Validates {@code text} and gives the one spelling of its value. */
  public String canonical(String text) {
    return print(parse(text));
  }

  public Optional<T> defaultValue() {
    return Optional.ofNullable(fallback).map(this::parse);
  }
}
