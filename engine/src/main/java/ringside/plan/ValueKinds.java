package ringside.plan;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import ringside.fault.BadInput;
import ringside.plan.Word.Values;

/** The kinds of value that words share. */
public final class ValueKinds {
  private ValueKinds() {}

  static <E extends Enum<E>> Values<E> choice(String kind, E[] constants) {
    return choice(kind, constants, Names::of, Map.of());
  }

  static <E> Values<E> choice(
      String kind, E[] constants, Function<E, String> print, Map<String, E> aliases) {
    List<String> names = new ArrayList<>();
    Map<String, E> byName = new HashMap<>(aliases);
    for (E constant : constants) {
      names.add(print.apply(constant));
      byName.put(Names.fold(print.apply(constant)), constant);
    }
    aliases.keySet().stream().sorted().forEach(names::add);
    Function<String, E> parse =
        text -> {
          E constant = byName.get(Names.fold(text.strip()));
          if (constant == null) {
            throw Names.unknown(kind, text, names);
          }
          return constant;
        };
    return new Values<>(parse, print, List.copyOf(names));
  }

  static Values<Boolean> flag(String word) {
    Values<Boolean> named =
        choice(word + " value", new Boolean[] {true, false}, String::valueOf, Map.of());
    return new Values<>(named.parse(), named.print(), List.of());
  }

  static Values<Integer> count(String word, int least, int most) {
    return new Values<>(text -> (int) whole(word, text, least, most), String::valueOf, List.of());
  }

  static Values<Long> number(String word) {
    return new Values<>(
        text -> whole(word, text, Long.MIN_VALUE, Long.MAX_VALUE), String::valueOf, List.of());
  }

  static long whole(String word, String text, long least, long most) {
    long value;
    try {
      value = Long.parseLong(text.strip());
    } catch (NumberFormatException notWhole) {
      throw new BadInput(word + " takes a whole number, not '" + text + "'");
    }
    if (value < least || value > most) {
      throw new BadInput(word + " must lie between " + least + " and " + most + ", not " + value);
    }
    return value;
  }

  /** A share above 0 and up to 1, written as {@code 0.4} or {@code 40%}. */
  public static Values<Double> share(String word) {
    Function<String, Double> parse =
        text -> {
          String number = text.strip();
          double share = Double.NaN;
          if (number.matches("(\\d{1,20}|\\d{0,20}\\.\\d{1,40})%?")) {
            share =
                new BigDecimal(number.replace("%", ""))
                    .movePointLeft(number.endsWith("%") ? 2 : 0)
                    .doubleValue();
          }
          if (!(share > 0 && share <= 1)) {
            throw new BadInput(
                word
                    + " takes a share above 0 and up to 1, such as 0.1 or 10.percent, not "
                    + text);
          }
          return share;
        };
    return new Values<>(
        parse, share -> BigDecimal.valueOf(share).stripTrailingZeros().toPlainString(), List.of());
  }

  static Values<Duration> span() {
    return new Values<>(Durations::parse, Durations::text, List.of());
  }

  static Values<String> text() {
    return new Values<>(text -> text, text -> text, List.of());
  }

  static Values<List<String>> arguments() {
    return new Values<>(ShellWords::split, ShellWords::join, List.of());
  }
}
