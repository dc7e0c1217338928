package ringside.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import ringside.plan.Names;
import ringside.plan.Settings;
import ringside.reports.analysis.results.Result;
import ringside.reports.analysis.results.Times;
import ringside.run.Measurement;

/**
 * What one group of ranks measured at one point, in one launch. A figure is NaN where the cell of
 * {@code results.csv} would be empty.
 */
public final class PointResult {
  private final Measurement measurement;
  private final Result result;
  private final Map<String, String> settings;

  PointResult(Measurement measurement, Settings ofExperiment) {
    this.measurement = measurement;
    result = Result.of(List.of(measurement));
    Map<String, String> all = new LinkedHashMap<>(ofExperiment.columns());
    all.putAll(measurement.settings().columns());
    settings = Map.copyOf(all);
  }

  /** The experiment's name. */
  public String experiment() {
    return measurement.experiment();
  }

  /** The script's words at this point by their columns, such as {@code op} and {@code dtype}. */
  public Map<String, String> settings() {
    return settings;
  }

  /** The size, as in {@code size_bytes}. */
  public long sizeBytes() {
    return result.sizeBytes();
  }

  /** The group's number, from 0. */
  public int group() {
    return measurement.group();
  }

  /** How many samples were taken. */
  public long samples() {
    return result.times().map(Times::samples).orElse(0L);
  }

  /** The median time of a call. */
  public double medianNanos() {
    return time(times -> times.median().value());
  }

  /** The low end of the median's 95% interval. */
  public double ciLowNanos() {
    return time(times -> times.median().low());
  }

  /** The high end of the median's 95% interval. */
  public double ciHighNanos() {
    return time(times -> times.median().high());
  }

  /** The 99th percentile. */
  public double p99Nanos() {
    return time(Times::p99Nanos);
  }

  /** The size over the median, in GB/s. */
  public double algbwGBps() {
    return result.algbwGBps().orElse(Double.NaN);
  }

  /** The bus bandwidth as nccl-tests has it, in GB/s. */
  public double busbwGBps() {
    return result.busbwGBps().orElse(Double.NaN);
  }

  /** As the column {@code check}, such as {@code ok} or {@code wrong}. */
  public String check() {
    return Names.of(result.check());
  }

  /** As the column {@code note}. */
  public String note() {
    return String.join("; ", result.notes());
  }

  private double time(ToDoubleFunction<Times> figure) {
    return result.times().map(figure::applyAsDouble).orElse(Double.NaN);
  }
}
