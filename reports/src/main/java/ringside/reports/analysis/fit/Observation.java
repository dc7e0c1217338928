package ringside.reports.analysis.fit;

/** A positive time at a size. */
public record Observation(long bytes, double nanos) {
  /** The time at a size on the straight line to another observation. */
  public double towards(Observation other, long atBytes) {
    return nanos + (other.nanos - nanos) * (atBytes - bytes) / (other.bytes - bytes);
  }
}
