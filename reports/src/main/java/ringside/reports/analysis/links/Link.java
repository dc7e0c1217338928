package ringside.reports.analysis.links;

import java.util.Comparator;
import java.util.List;

/**
 * One pair of ranks.
 *
 * @param a the end with the lower rank
 * @param cost as the profile found it, or as the recheck did
 * @param ways likewise, from {@code a} to {@code b} and back
 * @param rechecked whether it was a suspect, and was measured again
 */
public record Link(
    Endpoint a,
    Endpoint b,
    LinkClass linkClass,
    Cost cost,
    Ways ways,
    Verdict verdict,
    boolean rechecked) {
  static final Comparator<Link> BY_RANKS =
      Comparator.comparingInt((Link link) -> link.a.rank()).thenComparingInt(link -> link.b.rank());

  /** How a link stands against its own class. */
  public enum Verdict {
    OK,
    /** Slow among the other pairs, and not measured again alone. */
    SUSPECT,
    SLOW
  }

  public List<Integer> ranks() {
    return List.of(a.rank(), b.rank());
  }

  public String name() {
    return a.name() + " to " + b.name();
  }

  /** Its class's cost, which is free of one pair's noise, unless it is slow. */
  public Cost expectedCost() {
    return verdict == Verdict.SLOW ? cost : linkClass.cost();
  }

  Link in(LinkClass changed) {
    return new Link(a, b, changed, cost, ways, verdict, rechecked);
  }

  Link judged(Verdict changed) {
    return new Link(a, b, linkClass, cost, ways, changed, rechecked);
  }

  public boolean crossesHosts() {
    return !a.sharesHostWith(b);
  }

  /** Its bandwidth as a share of its class's: by its op or in a direction, whichever is least. */
  public double share() {
    double oneWay = Math.min(outShare(), backShare());
    return oneWay < opShare() ? oneWay : opShare();
  }

  double opShare() {
    return linkClass.cost().betaNanosPerByte() / cost.betaNanosPerByte();
  }

  double outShare() {
    return ways.outGBps() / linkClass.oneWayGBps();
  }

  double backShare() {
    return ways.backGBps() / linkClass.oneWayGBps();
  }
}
