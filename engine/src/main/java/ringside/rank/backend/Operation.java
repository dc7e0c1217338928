package ringside.rank.backend;

import ringside.plan.DType;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Workload.Transfer;

/** A transfer as one member of a group runs it. */
public record Operation(Transfer transfer, Op.Member member, BufferLayout layout) {
  public Op op() {
    return transfer.op();
  }

  public DType dtype() {
    return transfer.dtype();
  }

  public Reduction reduction() {
    return transfer.reduction();
  }

  public boolean inPlace() {
    return transfer.inPlace();
  }

  public boolean nonBlocking() {
    return transfer.nonBlocking();
  }

  /** The elements in a block. */
  public long count() {
    return layout.blockBytes() / dtype().bytes();
  }

  /** Whether this rank gets a result. */
  public boolean receives() {
    return !op().has(Op.Trait.NO_DATA) && (member.isRoot() || !op().has(Op.Trait.TO_ROOT));
  }

  /** The same in other memory. */
  public Operation at(long input, long output) {
    return new Operation(transfer, member, layout.at(input, output));
  }

  /** The same with no elements. */
  public Operation emptied() {
    return new Operation(transfer, member, layout.emptied());
  }
}
