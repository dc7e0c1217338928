package ringside.dsl;

import java.util.List;
import java.util.Map;
import ringside.plan.Expectation;
import ringside.plan.Expectation.Filter;
import ringside.plan.Experiment;
import ringside.plan.Sizes;
import ringside.plan.Word;
import ringside.plan.Words;

/** What a script alone says of the points that an expectation can match, on any machine. */
final class ExpectCoverage {
  private ExpectCoverage() {}

  static boolean mayMatch(Expectation expectation, Experiment experiment) {
    return experiment.expectations().contains(expectation)
        // A links block and a step have words of their own, so there only the schedule can tell.
        && (experiment.links() != null
            || (!experiment.steps().isEmpty() && !expectation.metric().isOfLinksAlone())
            || (!expectation.metric().isOfLinksAlone()
                && expectation.filters().stream().allMatch(filter -> mayPass(filter, experiment))));
  }

  private static boolean mayPass(Filter filter, Experiment experiment) {
    if (filter.column().equals(Expectation.SIZE)) {
      Sizes sizes = experiment.sizes();
      // Rounding to whole elements can make two sizes one, so only a clear miss counts.
      return sizes == null
          || sizes.reachesMax()
          || filter.ranges().stream().anyMatch(range -> range.from() == Sizes.MAX)
          || sizes.expand(0).stream()
              .anyMatch(size ->
                  filter.ranges().stream().anyMatch(r -> r.from() / 2 < size && size / 2 < r.to()));
    }
    List<String> fallback =
        filter.column().startsWith(Words.ENV_PREFIX)
            ? List.of(Words.UNSET)
            : Words.byColumn(filter.column()).map(Word::fallback).stream().toList();
    List<String> values = experiment.axes().getOrDefault(filter.column(), fallback);
    return values.isEmpty()
        || experiment.labels().getOrDefault(filter.column(), Map.of()).values().stream()
            .anyMatch(filter::passes)
        || values.stream()
            .anyMatch(
                value -> value.equals("auto") || value.equals("best") || filter.passes(value));
  }
}
