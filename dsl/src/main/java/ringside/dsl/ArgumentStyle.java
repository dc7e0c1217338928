package ringside.dsl;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.ShellWords;
import ringside.plan.Word;
import ringside.plan.Words;

/** How a word reads its arguments as the values of an axis. */
enum ArgumentStyle {
  /** Each value is one; a range steps by one. */
  VALUES,
  /** Likewise, but a range doubles. */
  DOUBLING,
  /** Also takes {@code blocks: 4}, as the value {@code blocks:4}. */
  PAIRS,
  /** All of them are one value, as shell words; a list of lists sweeps. */
  ONE_LIST,
  /** Likewise, and a lone text is split as a shell would split it. */
  COMMAND_LINE;

  /** The words whose shape is not {@link #VALUES}. */
  private static final Map<String, ArgumentStyle> BY_WORD =
      Map.of(
          "ranks",
          DOUBLING,
          "nodes",
          DOUBLING,
          "hosts",
          ONE_LIST,
          "groups",
          PAIRS,
          "traffic",
          PAIRS,
          "gpus",
          ONE_LIST,
          "among",
          ONE_LIST,
          "launcherArgs",
          COMMAND_LINE);

  private static final int MOST_STEPS = 65_536;

  /** The canonical, distinct values that the arguments give the word. */
  static List<String> axis(Word<?> word, Arguments arguments) {
    ArgumentStyle shape = BY_WORD.getOrDefault(word.name(), VALUES);
    if (shape != PAIRS) {
      arguments.allowOnly(word.name(), List.of());
    }
    List<String> values =
        shape.texts(word, arguments).stream()
            .map(text -> BadValue.blaming(text, () -> word.canonical(text)))
            .distinct()
            .toList();
    if (values.isEmpty()) {
      throw Vocabulary.needsValue(word.name());
    }
    if (values.size() > 1 && word.scope() == Word.Scope.EXPERIMENT) {
      throw new BadInput(word.name() + " takes one value; write an experiment for each");
    }
    return values;
  }

  static boolean takesSingleValues(Word<?> word) {
    ArgumentStyle shape = BY_WORD.getOrDefault(word.name(), VALUES);
    return shape == VALUES || shape == DOUBLING;
  }

  private List<String> texts(Word<?> word, Arguments arguments) {
    List<@Nullable Object> plain = arguments.plain();
    return switch (this) {
      case VALUES, DOUBLING -> each(word.name(), plain);
      case PAIRS -> {
        List<String> texts =
            new ArrayList<>(
                word.equals(Words.GROUPS) ? RankLists.texts(plain) : each(word.name(), plain));
        arguments
            .named()
            .forEach((name, values) ->
                each(word.name(), values).forEach(value -> texts.add(name + ":" + value)));
        yield texts;
      }
      case ONE_LIST, COMMAND_LINE ->
          plain.isEmpty()
              ? List.of()
              : lists(plain).stream().map(list -> line(word.name(), list)).toList();
    };
  }

  /** The text of every value, with lists opened and ranges counted through. */
  List<String> each(String word, @Nullable Object values) {
    List<String> texts = new ArrayList<>();
    for (Object value : GroovyValues.flatten(values)) {
      Span.of(value)
          .ifPresentOrElse(
              span -> texts.addAll(steps(word, span)), () -> texts.add(GroovyValues.text(value)));
    }
    return texts;
  }

  private List<String> steps(String word, Span span) {
    long from = end(word, span.from());
    long to = end(word, span.to());
    if (from > to) {
      throw new BadInput("a range must run upwards", new Span(to, from).toString());
    }
    List<String> texts = new ArrayList<>();
    for (long value = from; value <= to && value >= from; ) {
      if (texts.size() == MOST_STEPS) {
        throw new BadInput("this range has over " + MOST_STEPS + " values; shorten it");
      }
      texts.add(Long.toString(value));
      value += this == DOUBLING ? Math.max(1, value) : 1;
    }
    return texts;
  }

  static long end(String word, Object end) {
    try {
      return Long.parseLong(GroovyValues.text(end));
    } catch (NumberFormatException notWhole) {
      throw new BadInput("a range for " + word + " needs whole numbers; list the values instead");
    }
  }

  private static List<@Nullable Object> lists(List<@Nullable Object> plain) {
    if (plain.size() == 1) {
      Optional<List<@Nullable Object>> inner = GroovyValues.items(plain.getFirst());
      if (inner.isPresent() && !inner.get().isEmpty()) {
        return lists(inner.get());
      }
    }
    long lists = plain.stream().filter(item -> GroovyValues.items(item).isPresent()).count();
    if (lists > 0 && lists < plain.size()) {
      throw new BadInput("give one list, or a list of lists to sweep them, but not a mix");
    }
    return lists == 0 ? List.of(plain) : plain;
  }

  private String line(String word, @Nullable Object list) {
    List<String> texts = each(word, list);
    return this == COMMAND_LINE && texts.size() == 1 ? texts.getFirst() : ShellWords.join(texts);
  }
}
