package ringside.dsl;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.Names;
import ringside.plan.SecretPatterns;

/** The values of {@code -P}, each read as the kind of thing that its default is. */
final class Params {
  private static final Pattern AMOUNT =
      Pattern.compile("(-?\\d{1,30}(?:\\.\\d{1,30})?)(?:[. ]?([A-Za-z]+|%))?");
  private static final Pattern RANGE = Pattern.compile("(.+?)\\.\\.(<?)(.+)");

  private final Map<String, String> given;
  private final Set<String> asked = new LinkedHashSet<>();

  Params(Map<String, String> given) {
    this.given = Map.copyOf(given);
  }

  /** In the order of the parameters' names. */
  List<String> findSecretValues() {
    return new TreeMap<>(given)
        .entrySet().stream()
            .flatMap(param -> SecretPatterns.findInParameter(param.getKey(), param.getValue()))
            .toList();
  }

  @Nullable Object get(String name, @Nullable Object fallback) {
    asked.add(name);
    String text = given.get(name);
    if (text == null) {
      return fallback;
    }
    try {
      return convert(text, fallback);
    } catch (BadInput fault) {
      throw new BadValue(name, "-P " + name + "=" + text + ": " + fault.getMessage());
    }
  }

  /** A name that nothing reads is a slip, and the run would not be the one that was meant. */
  void requireAllAsked(ScriptFile script) {
    for (String name : new TreeSet<>(given.keySet())) {
      if (!asked.contains(name)) {
        String fix =
            Names.nearest(name, asked)
                .map(nearest -> "did you mean " + nearest + "?")
                .orElse(
                    asked.isEmpty() ? "it takes no -P" : "choose from " + String.join(", ", asked));
        throw new BadInput(script.path() + ": no param named '" + name + "'; " + fix);
      }
    }
  }

  private static @Nullable Object convert(String text, @Nullable Object fallback) {
    List<@Nullable Object> defaults = GroovyValues.flatten(fallback);
    Object model = defaults.stream().filter(value -> value != null).findFirst().orElse(null);
    boolean wantsList = GroovyValues.items(fallback).isPresent();
    if (!wantsList && isFreeText(model)) {
      return text;
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (String item : text.strip().replaceFirst("^\\[(.*)]$", "$1").split(",", -1)) {
      items.add(item(item.strip(), model));
    }
    return wantsList || items.size() > 1 ? items : items.getFirst();
  }

  private static @Nullable Object item(String text, @Nullable Object model) {
    if (text.isEmpty()) {
      throw new BadInput("a value is missing");
    }
    if (text.equals("null")) {
      return null;
    }
    if (isFreeText(model)) {
      return text;
    }
    Matcher range = RANGE.matcher(text);
    if (range.matches() && (model != null || amount(range.group(1).strip()).isPresent())) {
      return Operators.range(
          single(range.group(1).strip(), model),
          single(range.group(3).strip(), model),
          false,
          !range.group(2).isEmpty());
    }
    return single(text, model);
  }

  private static Object single(String text, @Nullable Object model) {
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      if (model == null || model instanceof Boolean) {
        return Boolean.valueOf(text);
      }
    } else if (model instanceof Boolean) {
      throw new BadInput("write true or false");
    }
    Optional<Object> amount = amount(text);
    boolean numeric = model instanceof Number || Span.of(model).isPresent();
    if (numeric
        && !(amount.orElse(null) instanceof Number)
        && !text.equalsIgnoreCase(SizeArguments.MAX)
        && !(model instanceof BigDecimal && text.endsWith("%"))) {
      throw new BadInput("'" + text + "' is not a number or a size, as the default is");
    }
    return amount.orElse(text);
  }

  private static Optional<Object> amount(String text) {
    Matcher parts = AMOUNT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    String unit = parts.group(2);
    if (unit != null) {
      return Units.find(number, unit.equals("%") ? Units.PERCENT : unit.replaceFirst("^m$", "M"));
    }
    return Optional.of(
        number.scale() == 0 ? Operators.narrowed(number.toBigInteger(), true) : number);
  }

  // A default that is a name or a size may be swept; other text may hold commas of its own.
  private static boolean isFreeText(@Nullable Object model) {
    return model instanceof CharSequence text
        && !Vocabulary.isReservedValue(text.toString())
        && !(text.toString().matches(".*\\D") && amount(text.toString()).isPresent());
  }
}
