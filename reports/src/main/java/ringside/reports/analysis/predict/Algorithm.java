package ringside.reports.analysis.predict;

import java.util.Optional;
import ringside.plan.Op;

/** The textbook ways to run an op, by what they ask of their slowest link. */
public enum Algorithm {
  RING,
  TREE;

  /** time = steps × alpha + volume × size × beta. */
  record Load(int steps, double volume) {}

  /** Empty where the op has no such form. Long messages are taken to be pipelined. */
  Optional<Load> load(Op op, int ranks) {
    int depth = Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    int steps = this == RING ? ranks - 1 : depth;
    double volume = op.busFactor(ranks);
    return Optional.ofNullable(
        switch (op) {
          case ALL_REDUCE -> new Load(2 * steps, this == RING ? volume : 2);
          case ALL_TO_ALL -> new Load(steps, this == RING ? volume : depth / 2.0);
          case ALL_GATHER, REDUCE_SCATTER, GATHER, SCATTER, BROADCAST, REDUCE ->
              new Load(steps, volume);
          case BARRIER -> new Load(steps, 0);
          case PT2PT, SENDRECV -> this == RING ? new Load(1, 1) : null;
          default -> null;
        });
  }
}
