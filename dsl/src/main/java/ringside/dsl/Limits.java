package ringside.dsl;

import java.util.List;
import java.util.Locale;
import ringside.fault.BadInput;
import ringside.plan.Bytes;
import ringside.plan.Experiment;
import ringside.plan.Sizes;

/** Refuses a plan that would never end, before anything multiplies its axes out. */
final class Limits {
  private static final int MOST_EXPERIMENTS = 1_000;
  private static final int MOST_POINTS = 1_000_000;

  /** The machine settles {@code max} and the default sizes; this stands in while counting. */
  private static final long LIKELY_MAX = 64 * Bytes.MIB;

  private static final Sizes LIKELY_SIZES =
      new Sizes(List.of(Sizes.Ladder.doubling(8, LIKELY_MAX)));

  private int experiments;
  private double points;

  void admit(Experiment experiment) {
    if (++experiments > MOST_EXPERIMENTS) {
      throw new BadInput("a script may hold " + MOST_EXPERIMENTS + " experiments; split this one");
    }
    Sizes sizes = experiment.sizes() == null ? LIKELY_SIZES : experiment.sizes();
    double product =
        Math.max(
            1,
            (experiment.measuresOps() || experiment.links() != null
                    ? sizes.expand(LIKELY_MAX).size()
                    : 0)
                + experiment.steps().size());
    for (List<String> values : experiment.axes().values()) {
      product *= values.size();
    }
    points += product;
    if (points > MOST_POINTS) {
      throw new BadInput(
          String.format(
              Locale.ROOT,
              "this brings the script to %,.0f points, and %,d is the most; sweep fewer values",
              points,
              MOST_POINTS));
    }
  }
}
