package ringside.rank.step;

import ringside.plan.Timing;
import ringside.rank.backend.Call;
import ringside.rank.backend.CallPair;
import ringside.rank.backend.Pending;
import ringside.rank.device.Clock;
import ringside.rank.device.GpuDevice;

/**
 * A kernel of many short blocks. It fills the GPU, and yet lets NCCL's kernels in as blocks end.
 */
public final class GpuComputation extends Computation {
  private static final String KERNEL = "busy";
  private static final int THREADS_IN_BLOCK = 256;
  private static final int ROUNDS_IN_BLOCK = 256;

  private final GpuDevice device;
  private long kernel;

  public GpuComputation(GpuDevice device) {
    this.device = device;
  }

  @Override
  Call work(long units, int lane, boolean driven) {
    if (kernel == 0) {
      kernel = device.loadKernel(KERNEL);
    }
    // Staged MPI waits for the main stream after each copy.
    int own = driven ? lane + 1 : lane;
    Runnable launch =
        device.bindKernel(
            own,
            kernel,
            Math.toIntExact(units),
            THREADS_IN_BLOCK,
            ROUNDS_IN_BLOCK,
            device.scratch());
    Call queue = _ -> launch.run();
    long stream = device.stream(own);
    return driven
        ? new CallPair(
            queue,
            new Pending(
                _ -> device.await(stream, GpuDevice.Watch.NONE), () -> device.isIdle(stream)))
        : queue;
  }

  @Override
  Clock clock() {
    return device.streamClock(Timing.ISOLATED, GpuDevice.Watch.NONE);
  }
}
