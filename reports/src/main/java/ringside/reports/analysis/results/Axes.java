package ringside.reports.analysis.results;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.plan.Words;

/** Finds the words that tell series apart, and names a series by its values on them. */
public final class Axes {
  private Axes() {}

  /** The columns that have several values. */
  public static List<String> varying(List<Settings> series) {
    Map<String, List<String>> values = valuesByColumn(series);
    // It follows the step's name and words, and would only lengthen a label.
    values.remove(Words.STEP_DIGEST.column());
    values.keySet().removeIf(column -> column.startsWith(Words.LABEL_PREFIX));
    values.values().removeIf(distinct -> distinct.size() < 2);
    return List.copyOf(values.keySet());
  }

  /** Without those that merely follow others, as an automatic backend follows the device. */
  public static List<String> swept(List<Settings> series) {
    List<String> axes = new ArrayList<>(varying(series));
    // A list of hosts makes the longest label, so it is the first to go.
    List<String> byTurn = new ArrayList<>(axes.reversed());
    byTurn.sort(Comparator.comparing(column -> !column.equals(Words.HOSTS.column())));
    for (String column : byTurn) {
      List<String> others =
          axes.stream()
              .filter(axis -> !axis.equals(column))
              .filter(axis -> series.stream().allMatch(one -> one.columns().containsKey(axis)))
              .toList();
      if (follows(column, others, series)) {
        axes.remove(column);
      }
    }
    return List.copyOf(axes);
  }

  /** Each column's distinct values, in the order first seen. */
  static Map<String, List<String>> valuesByColumn(List<Settings> series) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    series.stream()
        .flatMap(settings -> settings.columns().entrySet().stream())
        .distinct()
        .forEach(cell ->
            values.computeIfAbsent(cell.getKey(), _ -> new ArrayList<>()).add(cell.getValue()));
    return values;
  }

  private static boolean follows(String column, List<String> others, List<Settings> series) {
    Map<Map<String, String>, String> seen = new HashMap<>();
    for (Settings settings : series) {
      String value = settings.columns().get(column);
      if (value != null
          && !Objects.equals(value, seen.computeIfAbsent(valuesOn(others, settings), _ -> value))) {
        return false;
      }
    }
    return true;
  }

  /** The values that {@code settings} has on some of the axes, by their labels if any. */
  public static Map<String, String> valuesOn(Collection<String> axes, Settings settings) {
    Map<String, String> values = new LinkedHashMap<>();
    axes.forEach(axis -> settings.shown(axis).ifPresent(value -> values.put(axis, value)));
    return values;
  }

  /** Likewise, after its op, by which a series is always named. */
  public static Map<String, String> coordinates(Collection<String> axes, Settings settings) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put(Words.OP.column(), Names.of(settings.get(Words.OP)));
    settings.find(Words.STEP).ifPresent(step -> values.put(Words.STEP.column(), step));
    values.putAll(valuesOn(axes, settings));
    return values;
  }

  /** Such as {@code [nightly] }, to stand before a label; nothing for an empty name. */
  public static String tag(String name) {
    return name.isEmpty() ? "" : "[" + name + "] ";
  }

  /** Such as {@code all_reduce, ranks=4, NCCL_ALGO=Tree}. */
  public static String label(Map<String, String> values) {
    return String.join(
        ", ",
        values.entrySet().stream()
            .filter(cell ->
                !cell.getKey().equals(Words.OP.column())
                    || !values.containsKey(Words.STEP.column()))
            .map(cell -> label(cell.getKey(), cell.getValue()))
            .toList());
  }

  public static String label(String column, String value) {
    if (column.equals(Words.OP.column()) || column.equals(Words.DTYPE.column())) {
      return value;
    }
    if (column.equals(Words.STEP.column())) {
      return "step " + value;
    }
    return name(column) + "=" + (value.isEmpty() ? "(none)" : value);
  }

  public static String name(String column) {
    return column.startsWith(Words.ENV_PREFIX)
        ? column.substring(Words.ENV_PREFIX.length())
        : column;
  }
}
