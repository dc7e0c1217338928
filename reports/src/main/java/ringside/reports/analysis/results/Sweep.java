package ringside.reports.analysis.results;

import static java.util.stream.Collectors.toSet;
import static ringside.reports.analysis.results.Grouping.inOrder;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import ringside.plan.BandwidthUnit;
import ringside.plan.LinkPlan;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.RunInfo;
import ringside.run.RunInfo.PlannedExperiment;

/**
 * One experiment's results, as curves along its swept axes.
 *
 * @param tag what goes before its curves' labels, where the run has other experiments
 * @param values what each column was set to, in the plan or in a result
 * @param axes the swept columns
 */
public record Sweep(
    String name,
    String tag,
    String description,
    BandwidthUnit unit,
    Map<String, List<String>> values,
    List<String> axes,
    List<Curve> curves) {

  /** One for each experiment, also for those that the run never reached. */
  public static List<Sweep> allOf(RunInfo run, List<Result> results) {
    Map<String, PlannedExperiment> planned = new LinkedHashMap<>();
    run.plan().forEach(experiment -> planned.put(experiment.name(), experiment));
    Map<SeriesKey, List<Result>> measured = results.stream().collect(inOrder(Result::series));
    for (SeriesKey key : measured.keySet()) {
      planned.computeIfAbsent(
          key.experiment(), name -> new PlannedExperiment(name, Settings.NONE, List.of()));
    }
    Map<String, List<SeriesKey>> keys =
        measured.keySet().stream().collect(inOrder(SeriesKey::experiment));
    return planned.values().stream()
        .map(one ->
            of(
                one,
                planned.size() > 1 ? Axes.tag(one.name()) : "",
                keys.getOrDefault(one.name(), List.of()),
                measured))
        .toList();
  }

  private static Sweep of(
      PlannedExperiment experiment,
      String tag,
      List<SeriesKey> keys,
      Map<SeriesKey, List<Result>> measured) {
    List<Settings> series =
        Stream.concat(
                experiment.series().stream().map(Series::settings),
                keys.stream().map(SeriesKey::settings))
            .distinct()
            .toList();
    List<String> axes = Axes.swept(series);
    Set<Settings> divided =
        keys.stream().filter(key -> key.group() > 0).map(SeriesKey::settings).collect(toSet());
    BandwidthUnit unit = experiment.settings().get(Words.UNIT);
    List<Curve> curves = new ArrayList<>();
    for (SeriesKey key : keys) {
      Map<String, String> coordinates = Axes.coordinates(axes, key.settings());
      if (divided.contains(key.settings())) {
        coordinates.put("group", Integer.toString(key.group()));
      }
      curves.add(Curve.of(tag, key, coordinates, unit, measured.getOrDefault(key, List.of())));
    }
    return new Sweep(
        experiment.name(),
        tag,
        experiment.settings().get(Words.DESCRIPTION),
        unit,
        Axes.valuesByColumn(
            series.isEmpty()
                ? experiment.links().stream().map(LinkPlan::settings).toList()
                : series),
        axes,
        List.copyOf(curves));
  }

  /** Whether it was imported from a log. */
  public boolean holdsMeans() {
    return results().anyMatch(Result::isMean);
  }

  public Stream<Result> results() {
    return curves.stream().flatMap(curve -> curve.points().stream());
  }
}
