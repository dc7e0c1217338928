package ringside.reports.analysis.results;

import java.util.List;
import java.util.Map;
import ringside.plan.Op;
import ringside.plan.Series;
import ringside.plan.Settings;
import ringside.plan.Words;
import ringside.run.Measurement;

/**
 * All that names a point but its size.
 *
 * @param members the ranks of the group
 */
public record SeriesKey(String experiment, Settings settings, int group, List<Integer> members) {
  public static SeriesKey of(Measurement measurement) {
    return new SeriesKey(
        measurement.experiment(),
        measurement.settings(),
        measurement.group(),
        measurement.members());
  }

  public Op op() {
    return settings.get(Words.OP);
  }

  /** The size that a run of today measures where one without aligned blocks measured this. */
  public long alignedSize(long sizeBytes) {
    return Series.aligned(sizeBytes, settings, Math.max(1, members.size()));
  }

  /** Its cells in results.csv and fits.csv. */
  public Map<String, String> columns() {
    return settings.with("experiment", experiment).with("group", Integer.toString(group)).columns();
  }
}
