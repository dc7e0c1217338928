package ringside.rank.backend.mpi;

import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import ringside.plan.Op;
import ringside.plan.Op.Trait;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Operation;

/**
 * An operation in MPI's terms, the same for both bindings.
 *
 * @param alone on {@code MPI_COMM_SELF} with no peers, as a rehearsal is
 */
record Exchange(Operation operation, long communicator, boolean alone) {
  static final int TAG = 0;

  /** The same op, moving nothing and waiting for nobody. */
  Exchange rehearsal() {
    return new Exchange(operation.emptied(), LibMpi.getHandle(MpiHandle.COMM_SELF), true);
  }

  Op op() {
    return operation.op();
  }

  int root() {
    return alone ? 0 : operation.member().root();
  }

  /** The next rank of the ring, which for a pair is the other one. */
  int destination() {
    return alone ? LibMpi.getConstant(MpiConstant.PROC_NULL) : operation.member().next();
  }

  int source() {
    return alone ? LibMpi.getConstant(MpiConstant.PROC_NULL) : operation.member().previous();
  }

  boolean startsRoundTrip() {
    return operation.member().rank() == 0;
  }

  /** Whether this rank passes {@code MPI_IN_PLACE}: of a rooted op's ranks, only the root may. */
  boolean inPlace() {
    return operation.inPlace() && (!op().has(Trait.ROOTED) || operation.member().isRoot());
  }

  /** The counts and displacements of {@code MPI_Alltoallv}, in elements and in its order. */
  List<int[]> unevenBlocks() {
    BufferLayout layout = layout();
    return Stream.<IntToLongFunction>of(
            layout::sendBytes, layout::sendOffset, layout::receiveBytes, layout::receiveOffset)
        .map(bytes ->
            IntStream.range(0, layout.sendBlocks())
                .map(block -> Math.toIntExact(bytes.applyAsLong(block) / operation.dtype().bytes()))
                .toArray())
        .toList();
  }

  long send(int slot) {
    return layout().send(slot);
  }

  long receive(int slot) {
    return layout().receive(slot);
  }

  /**
   * MPI's broadcast has one buffer, which at the root is the input, and its in-place {@code
   * reduce_scatter} leaves the result at the start of the input.
   */
  BufferLayout layout() {
    boolean overInput =
        (op() == Op.BROADCAST && operation.member().isRoot())
            || (op() == Op.REDUCE_SCATTER && inPlace());
    return overInput ? operation.layout().withResultOverInput() : operation.layout();
  }
}
