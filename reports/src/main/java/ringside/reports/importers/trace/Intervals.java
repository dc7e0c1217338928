package ringside.reports.importers.trace;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** A union of spans of time on one rank's clock, in microseconds. */
public final class Intervals {
  /** Both ascend, and no two spans touch. */
  private final double[] starts;

  private final double[] ends;

  private Intervals(double[] starts, double[] ends) {
    this.starts = starts;
    this.ends = ends;
  }

  /** Takes spans in any order. A trace has millions, so none is an object. */
  public static final class IntervalsBuilder {
    private final DoubleStream.Builder starts = DoubleStream.builder();
    private final DoubleStream.Builder ends = DoubleStream.builder();

    public IntervalsBuilder add(double start, double end) {
      starts.add(start);
      ends.add(end);
      return this;
    }

    public Intervals build() {
      double[] from = starts.build().toArray();
      double[] to = ends.build().toArray();
      // A union does not depend on which end belongs to which start.
      Arrays.sort(from);
      Arrays.sort(to);
      int kept = 0;
      for (int at = 0; at < from.length; at++) {
        if (kept == 0 || from[at] > to[kept - 1]) {
          from[kept++] = from[at];
        }
        to[kept - 1] = to[at];
      }
      return new Intervals(Arrays.copyOf(from, kept), Arrays.copyOf(to, kept));
    }
  }

  public static IntervalsBuilder builder() {
    return new IntervalsBuilder();
  }

  boolean isEmpty() {
    return starts.length == 0;
  }

  public double micros() {
    return microsWithin(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  public double microsWithin(double from, double to) {
    double sum = 0;
    for (int at = firstEndingAfter(from); at < starts.length && starts[at] < to; at++) {
      sum += Math.min(to, ends[at]) - Math.max(from, starts[at]);
    }
    return sum;
  }

  public Intervals intersect(Intervals other) {
    IntervalsBuilder both = builder();
    for (int own = 0; own < starts.length; own++) {
      for (int at = other.firstEndingAfter(starts[own]);
          at < other.starts.length && other.starts[at] < ends[own];
          at++) {
        both.add(Math.max(starts[own], other.starts[at]), Math.min(ends[own], other.ends[at]));
      }
    }
    return both.build();
  }

  private int firstEndingAfter(double time) {
    int found = Arrays.binarySearch(ends, time);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
