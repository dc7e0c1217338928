package ringside.reports.analysis.compare;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import ringside.plan.LinkPlan;
import ringside.plan.Settings;
import ringside.plan.Task;
import ringside.plan.Word;
import ringside.plan.Words;
import ringside.reports.analysis.results.SeriesKey;
import ringside.run.RunInfo;
import ringside.run.Secrets;

/**
 * Tells which series of different runs measure the same thing. The words that define the work
 * always count. Any other word, or a variable, counts only where a run sweeps it; with one value it
 * is context, whose effect is what a comparison is for.
 */
public final class SeriesMatcher {
  /**
   * Equal for series that match.
   *
   * @param experiment empty where names do not count
   */
  public record SeriesIdentity(String experiment, Map<String, String> axes, int group) {}

  private final boolean namesCount;
  private final List<String> work;
  private final Map<String, Set<String>> sweptByExperiment = new HashMap<>();

  private SeriesMatcher(List<? extends Collection<SeriesKey>> runs, Predicate<String> counts) {
    work = Words.all().stream().filter(Word::definesWork).map(Word::column).filter(counts).toList();
    namesCount = namesCount(runs);
    for (Collection<SeriesKey> run : runs) {
      run.stream()
          .collect(groupingBy(key -> List.of(name(key), values(work, key.settings()))))
          .values()
          .forEach(this::addSwept);
    }
  }

  /** For runs given as their series. */
  public static SeriesMatcher among(List<? extends Collection<SeriesKey>> runs) {
    List<? extends Collection<SeriesKey>> some =
        runs.stream().filter(run -> !run.isEmpty()).toList();
    return new SeriesMatcher(some, column -> counts(column, some));
  }

  /** For an overlay, which may set 8 ranks beside 16: no word counts unless a run sweeps it. */
  static SeriesMatcher bySweptWords(List<List<SeriesKey>> runs) {
    return new SeriesMatcher(
        runs,
        column ->
            runs.stream()
                .anyMatch(run ->
                    run.stream().map(key -> value(column, key.settings())).distinct().count() > 1));
  }

  /** Whether two runs set out to measure any series alike. */
  static boolean plansOverlap(RunInfo one, RunInfo other) {
    SeriesMatcher matcher = among(List.of(planned(one), planned(other)));
    Set<SeriesIdentity> first = planned(one).stream().map(matcher::identify).collect(toSet());
    return planned(other).stream().map(matcher::identify).anyMatch(first::contains);
  }

  private static List<SeriesKey> planned(RunInfo run) {
    return run.plan().stream()
        .flatMap(experiment -> experiment.tasks().map(task -> createKey(experiment.name(), task)))
        .toList();
  }

  /** The key of a planned task's first group. */
  static SeriesKey createKey(String experiment, Task task) {
    return task instanceof LinkPlan
        ? ofLinks(experiment, task.settings())
        : new SeriesKey(experiment, task.settings(), 0, List.of());
  }

  /** A link is the same in a job of any size. */
  static SeriesKey ofLinks(String experiment, Settings settings) {
    Map<String, String> columns = new LinkedHashMap<>(settings.columns());
    columns.keySet().removeAll(List.of("ranks", "nodes"));
    return new SeriesKey(experiment, new Settings(columns), 0, List.of());
  }

  public SeriesIdentity identify(SeriesKey key) {
    Map<String, String> axes = values(work, key.settings());
    axes.putAll(values(sweptByExperiment.getOrDefault(name(key), Set.of()), key.settings()));
    return new SeriesIdentity(name(key), axes, key.group());
  }

  // Another tool's log may not state a word. It then matches the one value that the others have.
  private static boolean counts(String column, List<? extends Collection<SeriesKey>> runs) {
    List<Set<String>> stated =
        runs.stream()
            .map(run ->
                run.stream()
                    .map(key -> key.settings().columns().get(column))
                    .filter(Objects::nonNull)
                    .collect(toSet()))
            .toList();
    return stated.stream().noneMatch(Set::isEmpty)
        || stated.stream().flatMap(Set::stream).distinct().count() > 1;
  }

  // A log has no experiment of the script's name, and neither has a script that was renamed.
  private boolean namesCount(List<? extends Collection<SeriesKey>> runs) {
    Set<String> seen = new HashSet<>();
    boolean shared = false;
    boolean several = false;
    for (Collection<SeriesKey> run : runs) {
      Set<String> names = run.stream().map(SeriesKey::experiment).collect(toSet());
      several |= names.size() > 1;
      shared |= names.stream().anyMatch(seen::contains);
      seen.addAll(names);
    }
    return (several && shared) || runs.stream().anyMatch(this::repeatsWorkAcrossExperiments);
  }

  private boolean repeatsWorkAcrossExperiments(Collection<SeriesKey> run) {
    return run.stream().collect(groupingBy(key -> values(work, key.settings()))).values().stream()
        .anyMatch(alike -> alike.stream().map(SeriesKey::experiment).distinct().count() > 1);
  }

  private void addSwept(List<SeriesKey> sameWork) {
    List<Settings> series = sameWork.stream().map(SeriesKey::settings).distinct().toList();
    Set<String> swept =
        sweptByExperiment.computeIfAbsent(name(sameWork.getFirst()), _ -> new TreeSet<>());
    series.stream()
        .flatMap(settings -> settings.columns().keySet().stream())
        .distinct()
        .filter(column -> !column.startsWith(Words.LABEL_PREFIX))
        .filter(column -> series.stream().map(one -> value(column, one)).distinct().count() > 1)
        .forEach(swept::add);
  }

  private String name(SeriesKey key) {
    return namesCount ? key.experiment() : "";
  }

  private static Map<String, String> values(Collection<String> columns, Settings settings) {
    Map<String, String> values = new LinkedHashMap<>();
    columns.forEach(column -> value(column, settings).ifPresent(text -> values.put(column, text)));
    return values;
  }

  private static Optional<String> value(String column, Settings settings) {
    return Optional.ofNullable(settings.columns().get(column))
        .map(text -> Secrets.redactOpaqueValues(column, text))
        .or(() ->
            column.startsWith(Words.ENV_PREFIX)
                ? Optional.of(Words.UNSET)
                : Words.byColumn(column).map(Word::fallback));
  }

  /** Whether a column says what work is done, and so can never be a change of context. */
  static boolean definesWork(String column) {
    return Words.byColumn(column).filter(Word::definesWork).isPresent();
  }
}
