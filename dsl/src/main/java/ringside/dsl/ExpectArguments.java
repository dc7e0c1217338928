package ringside.dsl;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.BandwidthUnit;
import ringside.plan.Durations;
import ringside.plan.Expectation;
import ringside.plan.Expectation.Filter;
import ringside.plan.Expectation.Range;
import ringside.plan.Metric;
import ringside.plan.Names;
import ringside.plan.ValueKinds;
import ringside.plan.Word;
import ringside.plan.Words;

/** Reads what follows {@code expect}. */
final class ExpectArguments {
  static final List<String> METRICS = Stream.of(Metric.values()).map(Metric::word).toList();

  private static final String AT_LEAST = "atLeast";
  private static final String AT_MOST = "atMost";
  private static final String SIZE = "size";
  private static final String NUMBER = "(\\d{1,20}(?:\\.\\d{1,20})?)";
  private static final Pattern PER_BYTE = Pattern.compile(NUMBER + "(?: *ns(?:/B)?)?");

  private final Metric metric;
  private final Map<String, Double> limits = new LinkedHashMap<>();
  private final Map<String, Filter> filters = new LinkedHashMap<>();

  private ExpectArguments(Metric metric) {
    this.metric = metric;
  }

  static Expectation read(Arguments arguments, String place) {
    if (arguments.plain().size() != 1) {
      throw new BadInput("write this as: expect busbw, atLeast: 180.GBps, size: 64.MiB");
    }
    ExpectArguments reader =
        new ExpectArguments(metric(GroovyValues.text(arguments.plain().getFirst())));
    arguments
        .named()
        .forEach((name, value) -> BadValue.blaming(name, () -> reader.add(name, value)));
    return reader.expectation(place);
  }

  private static Metric metric(String typed) {
    return findMetric(typed).orElseThrow(() -> new BadValue(typed, unknownFigure(typed)));
  }

  static Optional<Metric> findMetric(String name) {
    return Stream.of(Metric.values()).filter(metric -> same(metric.word(), name)).findAny();
  }

  static BadInput unknownFigure(String typed) {
    return Names.unknown("figure to expect", typed, METRICS);
  }

  private Expectation expectation(String place) {
    Double least = limits.get(AT_LEAST);
    Double most = limits.get(AT_MOST);
    if (limits.isEmpty() && metric.kind() != Metric.Dimension.VERDICT) {
      throw new BadInput("expect " + metric.word() + " needs atLeast: or atMost:");
    }
    if (metric == Metric.NO_BAD_HOSTS && !filters.isEmpty()) {
      throw new BadInput("no_bad_hosts speaks of the whole run, so nothing narrows it");
    }
    if (least != null && most != null && least > most) {
      throw new BadValue(AT_LEAST, "nothing can meet this: atLeast: is above atMost:");
    }
    return new Expectation(metric, least, most, List.copyOf(filters.values()), place);
  }

  private ExpectArguments add(String name, @Nullable Object value) {
    if (same(name, AT_LEAST) || same(name, AT_MOST)) {
      limits.put(same(name, AT_LEAST) ? AT_LEAST : AT_MOST, limit(value));
    } else if (same(name, Vocabulary.ENV)) {
      addVariables(value);
    } else if (same(name, SIZE) || same(name, Vocabulary.SIZES)) {
      add(sizes(value));
    } else if (same(name, Expectation.GROUP)) {
      add(groupNumbers(value));
    } else {
      add(values(word(name), value));
    }
    return this;
  }

  private void add(Filter filter) {
    if (filter.values().isEmpty() && filter.ranges().isEmpty()) {
      throw new BadInput("an empty list matches no point");
    }
    if (filters.put(filter.column(), filter) != null) {
      throw new BadInput("this is given twice; put all its values in one list");
    }
  }

  private double limit(@Nullable Object value) {
    String text = value == null ? "null" : GroovyValues.text(value).strip();
    return switch (metric.kind()) {
      case TIME -> (double) Durations.parse(text).toNanos();
      case BANDWIDTH -> BandwidthUnit.parseRate(metric.word(), text);
      case SHARE -> ValueKinds.share(metric.word()).parse().apply(text);
      case TIME_PER_BYTE ->
          Double.parseDouble(matching(PER_BYTE, text, "a number of ns/B, as in 0.01").group(1));
      case VERDICT -> throw new BadInput(metric.word() + " takes no limit");
    };
  }

  private Matcher matching(Pattern pattern, String text, String wanted) {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.matches()) {
      throw new BadInput(metric.word() + " takes " + wanted + ", not " + text);
    }
    return matcher;
  }

  private void addVariables(@Nullable Object value) {
    if (!(value instanceof Map<?, ?> variables) || variables.isEmpty()) {
      throw new BadInput("write this as: env: [NAME: 'value']");
    }
    Draft draft = new Draft();
    draft.setVariables(Arguments.of(new Object[] {variables}));
    draft.named("").axes().forEach((column, values) -> add(new Filter(column, values, List.of())));
  }

  private static Filter sizes(@Nullable Object given) {
    List<Range> ranges = new ArrayList<>();
    for (Object value : GroovyValues.flatten(given)) {
      Optional<Span> span = Span.of(value);
      ranges.add(
          upwards(
              SizeArguments.size(span.isPresent() ? span.get().from() : value),
              SizeArguments.size(span.isPresent() ? span.get().to() : value)));
    }
    return new Filter(Expectation.SIZE, List.of(), ranges);
  }

  private static Filter groupNumbers(@Nullable Object given) {
    List<String> numbers = ArgumentStyle.VALUES.each(Expectation.GROUP, given);
    if (!numbers.stream().allMatch(number -> number.matches("\\d{1,9}"))) {
      throw new BadInput("group: takes the numbers of groups, from 0", "groups");
    }
    return new Filter(Expectation.GROUP, numbers, List.of());
  }

  // Here a range holds all between its ends, also for a word whose ranges double.
  private static Filter values(Word<?> word, @Nullable Object given) {
    if (!ArgumentStyle.takesSingleValues(word)) {
      return new Filter(
          word.column(), ArgumentStyle.axis(word, Arguments.of(new Object[] {given})), List.of());
    }
    List<String> values = new ArrayList<>();
    List<Range> ranges = new ArrayList<>();
    for (Object value : GroovyValues.flatten(given)) {
      Optional<Span> span = Span.of(value);
      if (span.isPresent()) {
        ranges.add(
            upwards(
                ArgumentStyle.end(word.name(), span.get().from()),
                ArgumentStyle.end(word.name(), span.get().to())));
      } else {
        values.add(BadValue.blaming(value, () -> word.canonical(GroovyValues.text(value))));
      }
    }
    return new Filter(word.column(), values, ranges);
  }

  private static Range upwards(long from, long to) {
    if (from > to) {
      throw new BadInput("a range must run upwards; swap its ends");
    }
    return new Range(from, to);
  }

  private static Word<?> word(String typed) {
    List<Word<?>> words =
        Words.all().stream().filter(word -> word.scope() != Word.Scope.EXPERIMENT).toList();
    List<String> names = new ArrayList<>(List.of(AT_LEAST, AT_MOST, SIZE, Vocabulary.ENV));
    words.forEach(word -> names.add(word.column()));
    return words.stream()
        .filter(word -> same(typed, word.name()) || same(typed, word.column()))
        .findAny()
        .orElseThrow(() -> Names.unknown("option of expect", typed, names));
  }

  private static boolean same(String one, String other) {
    return Names.fold(one).equals(Names.fold(other));
  }
}
