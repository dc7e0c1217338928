package ringside.rank.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import ringside.plan.DType;
import ringside.plan.MpiBinding;
import ringside.plan.Op;
import ringside.plan.Reduction;
import ringside.plan.Settings;
import ringside.plan.Timing;
import ringside.plan.Words;
import ringside.plan.Workload;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.BufferLayout.Buffers;
import ringside.rank.backend.Call;
import ringside.rank.backend.Operation;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.backend.mpi.Mpi;
import ringside.rank.device.host.HostDevice;
import ringside.rank.step.Computation;
import ringside.rank.step.HostComputation;
import ringside.rank.step.PolledLanes;

/** A rank that prints what the timed loop allocates for each op. */
final class AllocationProbe {
  private static final int BYTES = 64;

  private AllocationProbe() {}

  static Operation operation(Settings settings, Op.Member member, Buffers buffers) {
    Workload.Transfer transfer = Workload.Transfer.of(settings, BYTES, List.of());
    return new Operation(transfer, member, BufferLayout.of(transfer, member, buffers, 1));
  }

  public static void main(String[] arguments) {
    Mpi mpi = new Mpi(arguments[0], arguments[1], MpiBinding.DIRECT);
    Communicator world = mpi.world();
    HostDevice device = new HostDevice();
    Buffers buffers = new Buffers(device.allocate(BYTES), device.allocate(BYTES), BYTES, 1);
    Backend backend = mpi.backend(world);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Computation computation = new HostComputation();
    for (String op : arguments[2].split(",", -1)) {
      for (boolean plain : new boolean[] {true, false}) {
        Settings settings =
            Settings.NONE
                .with(Words.OP.column(), op)
                .with(Words.TIMING, Timing.ISOLATED)
                .with(Words.NON_BLOCKING, !plain)
                .with(Words.DTYPE, plain ? DType.FLOAT32 : DType.BFLOAT16)
                .with(Words.REDUCTION, plain ? Reduction.SUM : Reduction.AVG);
        Op.Member member = new Op.Member(world.rank(), world.size(), 0);
        Backend.Prepared prepared = backend.prepare(operation(settings, member, buffers), settings);
        if (!plain) {
          Call work = computation.taking(1, 1, true);
          prepared =
              new Backend.Prepared(
                  new PolledLanes(List.of(List.of(prepared.call()), List.of(work))),
                  new PolledLanes(List.of(List.of(prepared.rehearsal()), List.of(work))),
                  prepared.clock(),
                  prepared.result(),
                  List.of());
        }
        Call lineUp = world.barrier();
        int[] slots = {0, 0};
        long[] nanos = new long[200];
        TimingLoop.rehearse(prepared, Long.MAX_VALUE);
        long before = threads.getCurrentThreadAllocatedBytes();
        TimingLoop.sample(lineUp, prepared.call(), prepared.clock(), slots, nanos);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        System.out.println(op + " allocated " + allocated);
      }
    }
    mpi.finish();
  }
}
