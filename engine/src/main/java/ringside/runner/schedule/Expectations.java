package ringside.runner.schedule;

import java.util.List;
import ringside.fault.BadInput;
import ringside.plan.Expectation;
import ringside.plan.Metric;
import ringside.run.RunInfo.PlannedExperiment;

/** Refuses an expectation that would pass only because it speaks of nothing. */
final class Expectations {
  private Expectations() {}

  /** One that stands above several experiments must match in at least one of them. */
  static void requireMatches(List<PlannedExperiment> plan) {
    for (PlannedExperiment experiment : plan) {
      for (Expectation expectation : experiment.expectations()) {
        if (plan.stream().noneMatch(other -> matches(expectation, other))) {
          throw new BadInput(
              "%s: expect %s matches no point; %s. --dry-run without this line lists the points"
                  .formatted(expectation.place(), expectation.metric().word(), need(expectation)));
        }
      }
    }
  }

  private static boolean matches(Expectation expectation, PlannedExperiment experiment) {
    return experiment.expectations().contains(expectation)
        && (expectation.metric() == Metric.NO_BAD_HOSTS
            || experiment.series().stream()
                .anyMatch(series -> !expectation.sizesIn(series).isEmpty())
            || experiment.links().stream().anyMatch(expectation::coversLinks));
  }

  private static String need(Expectation expectation) {
    return switch (expectation.metric()) {
      case ALPHA, BETA -> "it needs three sizes or more of one series";
      case NO_SLOW_GROUPS -> "it needs two groups or more";
      case NO_SLOW_LINKS, BANDWIDTH -> "it needs a links block";
      default -> "change what narrows it, or measure such a point";
    };
  }
}
