package ringside.reports.importers;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import ringside.plan.Settings;

/** Splits a table that repeats its size sweep, as nccl-tests does with {@code -N}. */
final class Cycles {
  private record Position(int cycleIndex, long size) {}

  private Cycles() {}

  /**
   * Returns the rows of each cycle. Each series counts its own cycles, because nccl-tests runs all
   * cycles of one dtype before the next dtype. A repeated size starts a cycle only in a series of
   * one size: within a sweep, several requested sizes can be rounded down to the same one.
   */
  static List<List<LogRow>> splitRows(List<LogRow> rows) {
    Map<Settings, Set<Long>> sizesBySeries =
        rows.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.settings, Collectors.mapping(row -> row.size, Collectors.toSet())));
    Map<Settings, Position> positions = new HashMap<>();
    List<List<LogRow>> cycles = new ArrayList<>();
    for (LogRow row : rows) {
      Position previous = positions.get(row.settings);
      boolean hasOneSize = row.size > 0 && Set.of(row.size).equals(sizesBySeries.get(row.settings));
      int cycleIndex =
          previous == null
              ? 0
              : previous.cycleIndex + (row.size < previous.size || hasOneSize ? 1 : 0);
      positions.put(row.settings, new Position(cycleIndex, row.size));
      if (cycleIndex == cycles.size()) {
        cycles.add(new ArrayList<>());
      }
      cycles.get(cycleIndex).add(row);
    }
    return cycles;
  }
}
