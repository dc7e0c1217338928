package ringside.reports.analysis.history;

import java.util.List;
import ringside.reports.analysis.compare.RollingBaseline.Shift;

/**
 * The sizes of one series that moved the same way on one night.
 *
 * @param until the night, from 0, on which a slowdown was undone or accepted
 */
public record TrendStep(Trend trend, Movement kind, Shift shift, int until) {
  static final int LASTS = -1;

  /** In the order of the page. */
  public enum Movement {
    SLOWER,
    PERHAPS_SLOWER,
    /** Slower than in the nights from this one on, though no one night was. */
    DRIFTED,
    ACCEPTED,
    WAS_SLOWER,
    FASTER
  }

  /** From 0. */
  public int night() {
    return shift.night();
  }

  /** The middle size's change, as a logarithm. */
  public double log() {
    return shift.logs().values().stream().sorted().toList().get(shift.logs().size() / 2);
  }

  public List<Long> sizes() {
    return List.copyOf(shift.logs().keySet());
  }
}
