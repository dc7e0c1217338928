package ringside.reports.analysis.links;

/**
 * What a suspect did alone, beside healthy links of its class that ran alone in the same launch.
 * The profile cannot be the standard for it: launches differ, and there the pairs shared NICs.
 *
 * @param link as the profile found it
 * @param peersOneWayGBps the standard for the two directions
 * @param limit the least share of a standard that is not slow
 */
public record Remeasurement(
    Link link, Cost cost, Ways ways, double peersGBps, double peersOneWayGBps, double limit) {

  /**
   * The same figure must fall short both times, or three figures would give noise three chances.
   */
  boolean isSlow() {
    return (link.opShare() < limit && cost.bandwidthGBps() < limit * peersGBps)
        || (link.outShare() < limit && isSlowOut())
        || (link.backShare() < limit && isSlowBack());
  }

  public boolean isSlowOut() {
    return ways.outGBps() < limit * peersOneWayGBps;
  }

  public boolean isSlowBack() {
    return ways.backGBps() < limit * peersOneWayGBps;
  }
}
