package ringside.machine.placement;

import ringside.plan.AffinityMode;
import ringside.plan.AffinityScope;
import ringside.plan.Settings;
import ringside.plan.Words;

/**
 * A mode with its options.
 *
 * @param wholePackage whether <i>near</i> means the whole CPU package
 * @param smt whether a rank gets a core's SMT siblings
 */
public record Affinity(AffinityMode mode, boolean wholePackage, boolean smt) {
  public static Affinity of(Settings settings) {
    return new Affinity(
        settings.get(Words.AFFINITY),
        settings.get(Words.AFFINITY_SCOPE) == AffinityScope.SOCKET,
        settings.get(Words.AFFINITY_SMT));
  }
}
