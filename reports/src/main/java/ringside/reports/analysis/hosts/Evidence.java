package ringside.reports.analysis.hosts;

import java.util.List;
import ringside.plan.Links;
import ringside.plan.Settings;
import ringside.reports.analysis.burnin.Course;
import ringside.reports.analysis.links.Blame;
import ringside.reports.analysis.links.LinkProfile;
import ringside.reports.analysis.results.LoggedFailure;
import ringside.reports.analysis.results.Result;
import ringside.run.Sickness;
import ringside.run.Slice;

/** What a host's verdict rests on. */
public sealed interface Evidence {
  /** As the run found while it went on. */
  record Sick(Sickness sickness) implements Evidence {}

  /** In a group of its own ranks, where other hosts' were right. */
  record WrongAlone(Result point) implements Evidence {}

  /** On links to so many hosts, which were right with others. */
  record WrongWithPeers(int peers) implements Evidence {}

  record SlowLinks(LinkProfile profile, Blame blame) implements Evidence {}

  /** In a group of its own ranks. */
  record SlowAlone(Result point, double peerNanos) implements Evidence {}

  /** {@code slow} counts those that no other host is to blame for. */
  record KeptUp(int links, int slow) implements Evidence {}

  record FailedTest(LoggedFailure failure) implements Evidence {}

  record FewerGpus(int gpuCount, int peerGpuCount) implements Evidence {}

  /** A GPU with fewer or slower NVLink or xGMI links than its peers. */
  record FewerGpuLinks(SlowPort slow) implements Evidence {}

  /** The longest pause or stall of a burn-in. */
  record Stalled(Slice.Incident incident) implements Evidence {}

  /** {@code detail} names the GPU and the driver's reasons. */
  record Throttled(String detail) implements Evidence {}

  record Drifting(Course.Decline decline) implements Evidence {}

  record Unsteady(SlowCycles cycles) implements Evidence {}

  /** A fault of a test on {@code hosts}, none of which is shown to be its cause. */
  record Unattributed(List<String> hosts, Evidence fault) implements Evidence {}

  record UnconfirmedReference(GroupComparison group) implements Evidence {}

  /** Both values are fractions of a nominal rate. */
  record Nominal(double efficiency, double minEfficiency) implements Evidence {
    /** Between the GPUs of a host, the protocol takes about a fifth of the nominal rate. */
    private static final double GPU_PAYLOAD_FRACTION = 0.8;

    public static double getMinEfficiency(Settings settings, boolean isNetwork) {
      return (1 - settings.get(Links.TOLERANCE)) * (isNetwork ? 1 : GPU_PAYLOAD_FRACTION);
    }

    public boolean isMet() {
      return efficiency >= minEfficiency;
    }
  }

  /** Evidence that needs no figure. */
  enum Plain implements Evidence {
    KEPT_UP_ALONE,
    MATCHED_IN_GROUP,
    MATCHED_WITHIN_HOST,
    NOT_COMPARED,
    NOT_MEASURED,
    RUN_UNFINISHED,
    AMONG_WRONG_DATA,
    AMONG_SLOW_LINKS,
    NOT_PLANNED
  }
}
