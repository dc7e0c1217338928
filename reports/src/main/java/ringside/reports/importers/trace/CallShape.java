package ringside.reports.importers.trace;

import java.util.Optional;
import ringside.plan.DType;
import ringside.plan.Names;
import ringside.plan.Op;

/**
 * What a call moves: a row of {@code collectives.csv}.
 *
 * @param name Ringside's name of the op, or the trace's own where {@code op} is empty
 * @param dtypeName likewise; empty where the trace has none
 * @param bytes the larger buffer, or {@link #UNKNOWN}
 * @param groupSize or {@link #UNKNOWN}
 */
public record CallShape(
    String name,
    Optional<Op> op,
    String dtypeName,
    Optional<DType> dtype,
    long bytes,
    int groupSize) {
  public static final int UNKNOWN = -1;

  public boolean isKnown() {
    return op.isPresent() && bytes != UNKNOWN && groupSize != UNKNOWN;
  }

  public boolean is(Op kind) {
    return op.isPresent() && op.get() == kind;
  }

  /** An all-to-all whose shares differ. */
  public boolean isUneven() {
    return is(Op.ALL_TO_ALL_V);
  }

  public CallShape uneven() {
    return is(Op.ALL_TO_ALL) ? as(Op.ALL_TO_ALL_V) : this;
  }

  private CallShape as(Op kind) {
    return new CallShape(Names.of(kind), Optional.of(kind), dtypeName, dtype, bytes, groupSize);
  }

  public CallShape withBytes(long size) {
    return new CallShape(name, op, dtypeName, dtype, size, groupSize);
  }

  /** As much of it as is the same on every rank of the call. */
  public CallShape shared() {
    if (is(Op.ALL_TO_ALL) || isUneven()) {
      return as(Op.ALL_TO_ALL).withBytes(UNKNOWN);
    }
    return is(Op.SCATTER) || is(Op.GATHER)
        ? new CallShape(name, op, "", Optional.empty(), UNKNOWN, groupSize)
        : this;
  }
}
