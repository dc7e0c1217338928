package ringside.reports.render.page;

import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import ringside.plan.Bytes;
import ringside.reports.text.Figures;

/** One axis of a plot: its ends, and the round values marked on it. */
record Scale(
    boolean logarithmic, double low, double high, List<Double> marks, DoubleFunction<String> text) {

  static Scale ofSizes(double least, double most) {
    int first = (int) Math.floor(Math.log(least) / Math.log(2) + 1e-9);
    int last = Math.max(first + 1, (int) Math.ceil(Math.log(most) / Math.log(2) - 1e-9));
    int step = Math.ceilDiv(last - first, 8);
    List<Double> marks =
        IntStream.rangeClosed(first, last)
            .filter(power -> (last - power) % step == 0)
            .mapToObj(power -> Math.pow(2, power))
            .toList();
    return new Scale(
        true, Math.pow(2, first), Math.pow(2, last), marks, bytes -> Bytes.text((long) bytes));
  }

  static Scale ofTimes(double leastNanos, double mostNanos) {
    int first = (int) Math.floor(Math.log10(leastNanos));
    int last = Math.max(first + 1, (int) Math.ceil(Math.log10(mostNanos)));
    List<Double> marks =
        IntStream.rangeClosed(first, last).mapToObj(power -> Math.pow(10, power)).toList();
    return new Scale(true, marks.getFirst(), marks.getLast(), marks, n -> bare(Figures.time(n)));
  }

  /** Around 1, in steps of a factor that suits the span. */
  static Scale ofRatios(double least, double most) {
    double span = Math.log(Math.max(1, most) / Math.min(1, least));
    double step =
        DoubleStream.of(1.05, 1.1, 1.25, 2).filter(f -> span <= 6 * Math.log(f)).min().orElse(10);
    int first = Math.min(-1, (int) Math.floor(Math.log(least) / Math.log(step) + 1e-9));
    int last = Math.max(1, (int) Math.ceil(Math.log(most) / Math.log(step) - 1e-9));
    List<Double> marks =
        IntStream.rangeClosed(first, last).mapToObj(power -> Math.pow(step, power)).toList();
    return new Scale(true, marks.getFirst(), marks.getLast(), marks, r -> bare(Figures.number(r)));
  }

  static Scale fromZero(double most) {
    double top = most > 0 ? most : 1;
    double power = Math.pow(10, Math.floor(Math.log10(top / 5)));
    double step =
        DoubleStream.of(1, 2, 5)
            .map(f -> f * power)
            .filter(s -> s * 6 >= top)
            .min()
            .orElse(10 * power);
    List<Double> marks =
        IntStream.rangeClosed(0, (int) Math.ceil(top / step)).mapToObj(at -> at * step).toList();
    return new Scale(false, 0, marks.getLast(), marks, value -> bare(Figures.number(value)));
  }

  static Scale ofTimesFromZero(double mostNanos) {
    Scale plain = fromZero(mostNanos);
    return new Scale(false, 0, plain.high, plain.marks, nanos -> bare(Figures.time(nanos)));
  }

  private static String bare(String figure) {
    return figure.replaceAll("\\.0+\\b|(\\.\\d*[1-9])0+\\b", "$1");
  }

  /** How far along the axis a value lies, from 0 to 1. */
  double share(double value) {
    double clamped = Math.clamp(value, low, high);
    return logarithmic ? Math.log(clamped / low) / Math.log(high / low) : clamped / high;
  }
}
