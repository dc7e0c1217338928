package ringside.rank.backend.mpi;

import java.util.ArrayList;
import java.util.List;
import ringside.plan.DType;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Settings;
import ringside.rank.backend.Backend;
import ringside.rank.backend.Backend.Prepared;
import ringside.rank.backend.Call;
import ringside.rank.backend.CallPair;
import ringside.rank.backend.Operation;
import ringside.rank.backend.Unsupported;
import ringside.rank.device.Clock;
import ringside.run.Measurement;

/** Runs ops through an MPI binding, and supplies the reductions that MPI lacks. */
final class MpiBackend implements Backend {
  private static final int REHEARSED_ELEMENTS = 16;

  private final Binding binding;
  private final Communicator group;

  MpiBackend(Binding binding, Communicator group) {
    this.binding = binding;
    this.group = group;
  }

  @Override
  public Prepared prepare(Operation operation, Settings settings) {
    DType dtype = operation.dtype();
    if (dtype.family() == DType.Family.FLOAT && dtype.bytes() == 1) {
      throw new Unsupported("MPI has no 8-bit floats; use backend nccl");
    }
    if (operation.op() == Op.SENDRECV && operation.inPlace() && operation.nonBlocking()) {
      throw new Unsupported("MPI 3 has no non-blocking sendrecv in place");
    }
    if (group.size() == 1
        && (operation.inPlace()
            || operation.op() == Op.BROADCAST
            || operation.op() == Op.BARRIER)) {
      throw new Unsupported("with one rank, MPI does nothing here");
    }
    if (operation.op().has(Op.Trait.UNEVEN)
        && operation.layout().stride() / dtype.bytes() > Integer.MAX_VALUE) {
      throw new Unsupported("MPI cannot count 2^31 elements in all_to_all_v; use a wider dtype");
    }
    Exchange exchange = new Exchange(operation, group.handle(), false);
    Call call = binding.bind(exchange);
    Call rehearsal = binding.bind(exchange.rehearsal());
    List<String> notes = new ArrayList<>();
    if (operation.op().has(Op.Trait.REDUCES)) {
      boolean averages = operation.reduction() == Reduction.AVG;
      if (averages && operation.receives()) {
        call = new CallPair(call, new Division(exchange, operation.count()));
        long few = Math.min(operation.count(), REHEARSED_ELEMENTS);
        rehearsal = new CallPair(rehearsal, new Division(exchange, few));
      }
      if (averages || HalfFloatOps.covers(dtype)) {
        notes.add(Measurement.EMULATED);
      }
    }
    return new Prepared(call, rehearsal, Clock.HOST, exchange.layout(), notes);
  }
}
