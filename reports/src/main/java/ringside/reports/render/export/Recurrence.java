package ringside.reports.render.export;

import java.util.ArrayList;
import java.util.List;

/** {@code times} copies of the {@code period} items that begin at {@code from} in a list. */
record Recurrence(int from, int period, int times) {
  private static final int LONGEST_PERIOD = 64;

  /** Covers the list in order, taking at each place the period that spares the most items. */
  static List<Recurrence> allOf(List<?> items) {
    List<Recurrence> all = new ArrayList<>();
    int from = 0;
    while (from < items.size()) {
      Recurrence best = new Recurrence(from, 1, 1);
      for (int period = 1; period <= LONGEST_PERIOD; period++) {
        int end = from + period;
        while (end < items.size() && items.get(end).equals(items.get(end - period))) {
          end++;
        }
        Recurrence found = new Recurrence(from, period, (end - from) / period);
        best = found.spared() > best.spared() ? found : best;
      }
      all.add(best);
      from += best.period * best.times;
    }
    return all;
  }

  private int spared() {
    return period * (times - 1);
  }
}
