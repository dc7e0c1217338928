package ringside.coordinator.tuning;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ringside.plan.Op;
import ringside.plan.Plan;
import ringside.reports.analysis.tuning.Candidate;
import ringside.reports.analysis.tuning.Deployment;
import ringside.reports.analysis.tuning.Rule;
import ringside.reports.analysis.tuning.Target;

/** What a tuning must know of a library. */
interface Tunable {
  /** Those whose algorithm the library lets be chosen, as seen in a launch. */
  List<Subject> admit(List<Subject> subjects, Attempts attempts);

  List<Candidate> candidates(Subject subject);

  /** Further candidates, worth a try only if this one has done well. */
  default List<Candidate> variants(Candidate contender) {
    return List.of();
  }

  /** Whether candidates can take turns in one launch. */
  boolean sharesLaunches();

  Attempt attempt(Subject subject, Candidate candidate, long size);

  /** Why it is not even tried at this size, as far as the library's source tells. */
  Optional<String> objection(Subject subject, Candidate candidate, long size);

  /** Whether it ran another algorithm, by the notes of a point. */
  default Optional<String> fellBack(Candidate candidate, List<String> notes) {
    return Optional.empty();
  }

  /** Whether the candidate is made of calls of these other ops, and so follows their rules. */
  default boolean isBuiltOn(Set<Op> others, Target target, Candidate candidate) {
    return false;
  }

  /** Whether what will be deployed can choose by size, or only by op. */
  default boolean choosesBySize() {
    return true;
  }

  /**
   * Where {@link #choosesBySize} is false: whether every call of {@code op} may be forced to it.
   */
  default boolean canForceEverywhere(Op op, Candidate candidate) {
    return false;
  }

  /** The rules in the library's format. */
  Plan.Source file(List<Rule> rules);

  /** What makes a job follow {@code rules}, once their file is at that place. */
  Deployment deploy(List<Rule> rules, Path file);

  /** What a launch needs to run as if nothing had been tuned. */
  Map<String, String> untuned();

  /** Throws {@link CannotRun} unless the library is seen to load a file with these rules. */
  void proveLoading(List<Rule> rules, List<Subject> subjects, Attempts attempts);
}
