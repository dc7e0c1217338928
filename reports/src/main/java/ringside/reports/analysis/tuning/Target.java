package ringside.reports.analysis.tuning;

import ringside.plan.Names;
import ringside.plan.Op;

/** What rules are for: one op on groups of one size, which lie on {@code nodes} hosts. */
public record Target(Op op, int ranks, int nodes) {
  /** Such as {@code all_reduce on 4 ranks}. */
  public String text() {
    return Names.of(op) + " on " + ranks + " ranks";
  }
}
