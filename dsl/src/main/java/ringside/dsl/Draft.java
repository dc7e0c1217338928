package ringside.dsl;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import ringside.fault.BadInput;
import ringside.plan.Expectation;
import ringside.plan.Experiment;
import ringside.plan.Links;
import ringside.plan.Sizes;
import ringside.plan.Step;
import ringside.plan.TrafficMatrix;
import ringside.plan.Word;
import ringside.plan.Words;

/** The words given so far. A word given again replaces its earlier values. */
final class Draft {
  private final Map<String, List<String>> axes = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> labels = new LinkedHashMap<>();
  private final List<Expectation> expectations = new ArrayList<>();
  private final Map<String, Step> steps = new LinkedHashMap<>();
  private final Set<TrafficMatrix> matrices = new LinkedHashSet<>();
  private @Nullable Sizes sizes;
  private @Nullable Links links;

  Draft copy() {
    Draft copy = new Draft();
    copy.axes.putAll(axes);
    copy.labels.putAll(labels);
    copy.expectations.addAll(expectations);
    copy.steps.putAll(steps);
    copy.matrices.addAll(matrices);
    copy.sizes = sizes;
    copy.links = links;
    return copy;
  }

  Experiment named(String name) {
    return new Experiment(
        name,
        axes,
        sizes,
        links,
        expectations.stream().distinct().toList(),
        steps,
        List.copyOf(matrices),
        labels);
  }

  void addStep(String name, Step step) {
    if (steps.putIfAbsent(name, step) != null) {
      throw new BadInput("there is already a step named '" + name + "'; give each its own name");
    }
  }

  /** Reads the files that {@code traffic} names, and puts their matrices' names in their place. */
  Arguments withMatrices(Arguments arguments, Path script) {
    if (!arguments.named().containsKey(MatrixFile.OPTION)) {
      return arguments;
    }
    Map<String, @Nullable Object> named = new LinkedHashMap<>(arguments.named());
    List<@Nullable Object> plain = new ArrayList<>(arguments.plain());
    for (String file :
        ArgumentStyle.VALUES.each(MatrixFile.OPTION, named.remove(MatrixFile.OPTION))) {
      TrafficMatrix matrix = MatrixFile.read(file, script);
      matrices.add(matrix);
      plain.add(matrix.name());
    }
    return new Arguments(plain, named);
  }

  void expect(Expectation expectation) {
    expectations.add(expectation);
  }

  void set(Word<?> word, Arguments arguments) {
    Map<String, Word<?>> options = new LinkedHashMap<>();
    Words.all().forEach(other -> other.optionOf(word).ifPresent(name -> options.put(name, other)));
    if (options.isEmpty()) {
      setAxis(word, arguments);
      return;
    }
    arguments.allowOnly(word.name(), List.copyOf(options.keySet()));
    options.forEach((name, option) -> setAxis(option, Arguments.lone(arguments.named().get(name))));
    boolean onlyOptions = arguments.plain().isEmpty() && !arguments.named().isEmpty();
    setAxis(word, onlyOptions ? Arguments.lone(null) : new Arguments(arguments.plain(), Map.of()));
  }

  private void setAxis(Word<?> word, Arguments arguments) {
    if (arguments.asksForDefault()) {
      axes.remove(word.column());
    } else {
      axes.put(word.column(), ArgumentStyle.axis(word, arguments));
    }
  }

  void setSizes(Arguments arguments) {
    sizes = arguments.asksForDefault() ? null : SizeArguments.read(arguments);
  }

  void setLinks(@Nullable Links given) {
    links = given;
  }

  void setVariables(Arguments arguments) {
    if (!arguments.plain().isEmpty() || arguments.named().isEmpty()) {
      throw new BadInput("write this as: env NAME: 'value', or to sweep: env NAME: ['a', 'b']");
    }
    arguments.named().forEach(this::setVariable);
  }

  private void setVariable(String name, @Nullable Object given) {
    if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
      throw new BadValue(
          name, "'" + name + "' cannot name a variable; use letters, digits and underscores");
    }
    String column = Words.ENV_PREFIX + name;
    Map<String, String> labelled = new LinkedHashMap<>();
    if (given instanceof Map<?, ?> byLabel) {
      byLabel.forEach((label, value) -> addLabel(name, String.valueOf(label), value, labelled));
    }
    labels.put(column, labelled);
    axes.put(
        column,
        given instanceof Map
            ? nonEmpty(name, List.copyOf(labelled.keySet()))
            : values(name, given));
  }

  private static void addLabel(
      String name, String label, @Nullable Object given, Map<String, String> labelled) {
    List<String> values = values(name, given);
    if (label.isBlank() || values.size() > 1) {
      throw new BadValue(
          name, "each label names one value, as in: env " + name + ": [ring: 4, tree: 3]");
    }
    String other = labelled.put(values.getFirst(), label);
    if (other != null) {
      throw new BadValue(
          name, "%s and %s are the same value of %s; leave one out".formatted(other, label, name));
    }
  }

  private static List<String> values(String name, @Nullable Object given) {
    List<String> values = new ArrayList<>();
    for (Object value : GroovyValues.flatten(given)) {
      if (value == null) {
        values.add(Words.UNSET);
      } else if (value instanceof Number || value instanceof Quantity) {
        // As written: the program that reads it may tell 1.10 from 1.1.
        values.add(value.toString());
      } else {
        values.addAll(ArgumentStyle.VALUES.each(name, value));
      }
    }
    if (values.stream().anyMatch(value -> value.indexOf('\0') >= 0)) {
      throw new BadValue(name, "a variable cannot hold the NUL character");
    }
    return nonEmpty(name, values.stream().distinct().toList());
  }

  private static List<String> nonEmpty(String name, List<String> values) {
    if (values.isEmpty()) {
      throw new BadValue(name, name + " has no values; null unsets it");
    }
    return values;
  }
}
