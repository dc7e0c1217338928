package ringside.reports.analysis.tuning;

import java.util.List;
import java.util.Map;
import ringside.plan.Plan;

/**
 * What a job needs to follow the rules.
 *
 * @param file the rules in the library's format
 * @param variables what {@code tuning.env} sets
 * @param choosesBySize false where the variables force one choice for each op, and leave the file
 *     aside
 * @param remarks what a job must heed, a sentence each
 */
public record Deployment(
    Plan.Source file, Map<String, String> variables, boolean choosesBySize, List<String> remarks) {}
