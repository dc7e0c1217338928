package ringside.reports.analysis.tuning;

import java.util.List;
import java.util.Map;
import ringside.fault.Warning;
import ringside.plan.Plan;
import ringside.reports.analysis.results.Grouping;

/**
 * A finished tuning.
 *
 * @param library with its version
 * @param unusedRules those of a file that the library cannot read without its plug-in
 * @param gains from the launches that measured again, not from the search
 * @param losses those of the gains that are proven losses, though no rule names their sizes
 */
public record Tuning(
    String name,
    String library,
    List<Plan.Source> script,
    List<Rule> rules,
    List<Rule> unusedRules,
    Deployment deployment,
    List<Gain> gains,
    List<Gain> losses,
    List<Dropout> dropouts,
    List<Warning> warnings) {
  public Map<Target, List<Gain>> gainsByTarget() {
    return gains.stream().collect(Grouping.inOrder(Gain::target));
  }
}
