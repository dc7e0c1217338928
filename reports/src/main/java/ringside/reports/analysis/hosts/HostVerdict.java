package ringside.reports.analysis.hosts;

import java.util.Optional;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.Direction;
import ringside.run.Sickness;

/**
 * A row of {@code hosts.csv}.
 *
 * @param host as the script or Slurm names it
 * @param hostname as it names itself; empty if it never did
 * @param bandwidthGBps the median of its links over the network, or what its slow ones reach
 */
public record HostVerdict(String host, String hostname, Evidence evidence, double bandwidthGBps) {
  /** The verdict in a word. */
  public enum Health {
    GOOD,
    SLOW,
    UNREACHABLE,
    HUNG,
    WRONG_DATA,
    DEGRADED,
    FAILED,
    UNTESTED
  }

  public Health health() {
    return switch (evidence) {
      case Evidence.Sick(Sickness sickness) -> Health.valueOf(sickness.symptom().name());
      case Evidence.WrongAlone _, Evidence.WrongWithPeers _ -> Health.WRONG_DATA;
      case Evidence.SlowLinks _, Evidence.SlowAlone _ -> Health.SLOW;
      case Evidence.FailedTest _ -> Health.FAILED;
      case Evidence.FewerGpus _,
          Evidence.FewerGpuLinks _,
          Evidence.Stalled _,
          Evidence.Throttled _,
          Evidence.Drifting _,
          Evidence.Unsteady _ ->
          Health.DEGRADED;
      case Evidence.KeptUp _ -> Health.GOOD;
      case Evidence.Nominal nominal -> nominal.isMet() ? Health.GOOD : Health.UNTESTED;
      case Evidence.Plain.KEPT_UP_ALONE,
          Evidence.Plain.MATCHED_IN_GROUP,
          Evidence.Plain.MATCHED_WITHIN_HOST ->
          Health.GOOD;
      case Evidence.Plain _, Evidence.Unattributed _, Evidence.UnconfirmedReference _ ->
          Health.UNTESTED;
    };
  }

  public boolean isBad() {
    return health() != Health.GOOD && health() != Health.UNTESTED;
  }

  /** Whether the run was to measure it, and has no verdict. */
  public boolean isOpen() {
    return health() == Health.UNTESTED && evidence != Evidence.Plain.NOT_PLANNED;
  }

  /** Only where its links over the network are slow. */
  public Optional<Direction> direction() {
    return evidence instanceof Evidence.SlowLinks(var _, Blame blame)
            && blame.links().getFirst().crossesHosts()
        ? Optional.of(blame.direction())
        : Optional.empty();
  }
}
