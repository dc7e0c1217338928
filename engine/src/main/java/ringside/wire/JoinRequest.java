package ringside.wire;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import ringside.machine.survey.HostSurvey;

/**
 * Announces a job to ranks that the user's launcher started, with what other ranks get at their
 * start.
 *
 * @param arguments the command line of {@link RankArguments}
 */
public record JoinRequest(List<String> arguments, Map<String, String> variables)
    implements Serializable {
  /** The runner's property that names the socket on which rank 0 waits for it. */
  public static final String SOCKET = "ringside.ranks";

  /** Rank 0's line when the job is done. */
  public static final String DONE = "done";

  /** Rank 0's first line: the host as each rank sees it, with only that rank's own GPU. */
  public record Roll(List<HostSurvey> byRank) implements Serializable {}
}
