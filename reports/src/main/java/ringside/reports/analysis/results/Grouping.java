package ringside.reports.analysis.results;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collector;

/**
 * Analysis groups and joins its own records, not Tablesaw's tables. A table cannot hold a point's
 * launches, and Tablesaw scans the class path as it starts, which compare, predict and history
 * would wait for.
 */
public final class Grouping {
  private Grouping() {}

  /** Groups in the order first seen, so that a run always reads the same. */
  public static <T, K> Collector<T, ?, Map<K, List<T>>> inOrder(Function<? super T, K> key) {
    return groupingBy(key, LinkedHashMap::new, toList());
  }
}
