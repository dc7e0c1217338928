package ringside.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The product of its axes, measured at each size.
 *
 * @param axes the words that the script gave: canonical, distinct values by column
 * @param sizes null for the device's default
 * @param links null where no pairs are profiled
 * @param steps by name
 * @param matrices those that any {@code traffic} names
 * @param labels by a variable's column, the names of its values
 */
public record Experiment(
    String name,
    Map<String, List<String>> axes,
    @Nullable Sizes sizes,
    @Nullable Links links,
    List<Expectation> expectations,
    Map<String, Step> steps,
    List<TrafficMatrix> matrices,
    Map<String, Map<String, String>> labels) {
  public Experiment {
    Map<String, List<String>> copy = new LinkedHashMap<>();
    axes.forEach((column, values) -> copy.put(column, List.copyOf(values)));
    axes = Collections.unmodifiableMap(copy);
    expectations = List.copyOf(expectations);
    steps = Collections.unmodifiableMap(new LinkedHashMap<>(steps));
    matrices = List.copyOf(matrices);
    labels = Map.copyOf(labels);
  }

  /** Of collectives alone. */
  public Experiment(String name, Map<String, List<String>> axes, @Nullable Sizes sizes) {
    this(name, axes, sizes, null, List.of(), Map.of(), List.of(), Map.of());
  }

  /** The same in all else. */
  public Experiment withAxes(Map<String, List<String>> changed) {
    return new Experiment(name, changed, sizes, links, expectations, steps, matrices, labels);
  }

  /** Without its links, steps and expectations. */
  public Experiment ofOps(Map<String, List<String>> changed, Sizes otherSizes) {
    return new Experiment(name, changed, otherSizes, null, List.of(), Map.of(), matrices, labels);
  }

  /** Beside links or steps, single ops are measured only if {@code ops} names them. */
  public boolean measuresOps() {
    return axes.containsKey(Words.OP.column()) || (links == null && steps.isEmpty());
  }

  /** The values given for a word, else its default, else none. */
  public <T> List<T> values(Word<T> word) {
    return texts(word).stream().map(word::parse).toList();
  }

  /** The words that hold for the whole experiment. */
  public Settings shared() {
    return sweep(Word.Scope.EXPERIMENT, Settings.NONE).getFirst();
  }

  public HostFailure onHostFailure() {
    return shared().find(Words.ON_HOST_FAILURE).orElse(HostFailure.STOP);
  }

  /** Every combination of one scope's words, each added to {@code base}. */
  public List<Settings> sweep(Word.Scope scope, Settings base) {
    List<Settings> product = List.of(base);
    for (Word<?> word : Words.all()) {
      if (word.scope() == scope) {
        product = times(product, word.column(), texts(word));
      }
    }
    for (Map.Entry<String, List<String>> axis : axes.entrySet()) {
      if (scope == Word.Scope.LAUNCH && axis.getKey().startsWith(Words.ENV_PREFIX)) {
        product =
            times(product, axis.getKey(), axis.getValue()).stream()
                .map(settings -> labelled(settings, axis.getKey()))
                .toList();
      }
    }
    return product;
  }

  private Settings labelled(Settings settings, String column) {
    String label = labels.getOrDefault(column, Map.of()).get(settings.columns().get(column));
    return label == null ? settings : settings.with(Words.labelColumn(column), label);
  }

  private List<String> texts(Word<?> word) {
    return axes.getOrDefault(word.column(), Optional.ofNullable(word.fallback()).stream().toList());
  }

  /** Each of {@code product} with each value; unchanged without any. */
  public static List<Settings> times(List<Settings> product, String column, List<String> values) {
    if (values.isEmpty()) {
      return product;
    }
    List<Settings> wider = new ArrayList<>();
    for (Settings settings : product) {
      values.forEach(value -> wider.add(settings.with(column, value)));
    }
    return wider;
  }
}
