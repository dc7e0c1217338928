package ringside.wire;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import ringside.fault.Warning;
import ringside.machine.survey.HostSurvey;
import ringside.run.LaunchInfo;
import ringside.run.LinkRound;
import ringside.run.Measurement;
import ringside.run.RankInfo;

/** What ranks tell the runner. */
public sealed interface Message extends Serializable {
  /** Whether rank 0 waits for the runner's answer, so that storing it disturbs no timing. */
  default boolean awaitsAnswer() {
    return this instanceof Started
        || this instanceof Measured
        || this instanceof Linked
        || this instanceof Repeated;
  }

  /** Rank 0 has read a piece of the job, and waits for the next. */
  record PieceRead() implements Message {}

  /** What the ranks run on. It comes again when a thread's CPUs have changed. */
  record Started(
      List<LaunchInfo.Library> libraries,
      List<LaunchInfo.HostInfo> hosts,
      List<RankInfo> ranks,
      Map<String, String> variables)
      implements Message {}

  /** From any rank, at any time. */
  record Warned(Warning warning) implements Message {}

  /** The answer of the process at {@code place} in a survey. */
  record Surveyed(int place, HostSurvey host) implements Message {}

  /** A long point is still moving. */
  record Alive() implements Message {}

  /** The next point is done; there is a measurement for each group. */
  record Measured(List<Measurement> groups) implements Message {}

  /** The next round of links is done. */
  record Linked(LinkRound round) implements Message {}

  /** Every point has had its turn. Rank 0 waits to hear whether the series go round again. */
  record PassEnded() implements Message {
    public static final String AGAIN = "again";
  }

  /** The next point of a later pass is done. {@code vitals} are by rank. */
  record Repeated(List<Measurement> groups, List<Vitals> vitals) implements Message {}

  /**
   * How a rank has fared since the last point.
   *
   * @param pauseNanos the longest that its process stood still
   * @param throttling why its GPU's clock is lowered; empty if it is not
   */
  record Vitals(long pauseNanos, String throttling) implements Serializable {}

  /** A rank cannot go on. The reason ends with the fix. */
  record Failed(int rank, String host, String reason) implements Message {}
}
