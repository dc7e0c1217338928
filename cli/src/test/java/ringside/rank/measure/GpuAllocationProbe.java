package ringside.rank.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import ringside.plan.CudaBinding;
import ringside.plan.DeviceKind;
import ringside.plan.Op;
import ringside.plan.Settings;
import ringside.plan.Step;
import ringside.plan.Timing;
import ringside.plan.Words;
import ringside.rank.RankGpu;
import ringside.rank.backend.Backend;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.BufferLayout.Buffers;
import ringside.rank.backend.Call;
import ringside.rank.backend.GraphReplay;
import ringside.rank.backend.mpi.Communicator;
import ringside.rank.backend.nccl.NcclBackend;
import ringside.rank.device.Clock;
import ringside.rank.device.GpuDevice;
import ringside.rank.step.Computation;
import ringside.rank.step.GpuComputation;
import ringside.rank.step.PolledLanes;
import ringside.rank.step.StreamLanes;

/** A lone rank that prints what the timed loop allocates on a GPU. */
public final class GpuAllocationProbe {
  private static final int BYTES = 64;

  private GpuAllocationProbe() {}

  public static void main(String[] arguments) {
    RankGpu gpu =
        RankGpu.open(
            DeviceKind.valueOf(arguments[0]), CudaBinding.valueOf(arguments[1]), 0, false, _ -> {});
    Communicator alone = Communicator.self();
    Buffers buffers =
        new Buffers(gpu.allocateForNccl(BYTES), gpu.allocateForNccl(BYTES), BYTES, 16);
    for (Op op : List.of(Op.ALL_REDUCE, Op.SENDRECV, Op.HOST_TO_DEVICE)) {
      for (Timing timing : Timing.values()) {
        for (boolean graphs : List.of(false, true)) {
          Settings settings =
              Settings.NONE
                  .with(Words.OP, op)
                  .with(Words.TIMING, timing)
                  .with(Words.GRAPHS, graphs);
          Backend backend =
              op.has(Op.Trait.COPIES)
                  ? gpu.copyBackend()
                  : gpu.ncclBackend(
                      0, alone, NcclBackend.Use.of(settings), buffers, Duration.ofMinutes(1));
          var operation =
              gpu.locate(AllocationProbe.operation(settings, new Op.Member(0, 1, 0), buffers));
          System.out.println(
              op + " allocated " + allocated(backend.prepare(operation, settings), alone));
        }
      }
    }
    Computation work = new GpuComputation(gpu.device());
    for (boolean driven : List.of(false, true)) {
      List<List<Call>> lanes =
          List.of(List.of(work.taking(1, 0, driven)), List.of(work.taking(1, 1, driven)));
      Step.Part compute = new Step.Part(Settings.NONE, 0, 1, List.of());
      List<List<Step.PlacedPart>> parts =
          List.of(
              List.of(new Step.PlacedPart(compute, 0, true)),
              List.of(new Step.PlacedPart(compute, 1, true)));
      Call overlap =
          driven
              ? new PolledLanes(lanes)
              : StreamLanes.of(
                  gpu.device(),
                  parts,
                  part -> Optional.of(lanes.get(part.lane()).getFirst()),
                  false);
      Clock clock = gpu.device().streamClock(Timing.ISOLATED, GpuDevice.Watch.NONE);
      System.out.println(
          "overlap allocated "
              + allocated(
                  new Backend.Prepared(overlap, overlap, clock, BufferLayout.NONE, List.of()),
                  alone));
    }
  }

  private static long allocated(Backend.Prepared prepared, Communicator alone) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int[] slots = {0, 0};
    long[] nanos = new long[200];
    Call lineUp = alone.barrier();
    Call call =
        prepared.call() instanceof GraphReplay graphs ? graphs.batch(slots) : prepared.call();
    TimingLoop.rehearse(
        prepared, prepared.result().equals(BufferLayout.NONE) ? 200_000_000 : Long.MAX_VALUE);
    long before = threads.getCurrentThreadAllocatedBytes();
    TimingLoop.sample(lineUp, call, prepared.clock(), slots, nanos);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
