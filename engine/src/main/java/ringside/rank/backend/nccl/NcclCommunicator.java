package ringside.rank.backend.nccl;

import java.time.Duration;
import ringside.fault.CannotRun;
import ringside.plan.Durations;
import ringside.plan.Registration;
import ringside.rank.backend.BufferLayout;
import ringside.rank.backend.Peers;
import ringside.rank.device.GpuDevice;

/** A group's communicator. As a stream's watch, it aborts itself when it fails or hangs. */
final class NcclCommunicator implements GpuDevice.Watch {
  /** No collective is done sooner, and on a busy host each yield can cost a time slice. */
  private static final long SPIN_NANOS = 2_000;

  private final Nccl nccl;
  private final Duration timeout;
  private final long patienceNanos;
  private final long handle;
  private final RegisteredBuffers registered;

  /** Returns once every member has come. */
  NcclCommunicator(
      Nccl nccl,
      Peers group,
      Registration registration,
      BufferLayout.Buffers buffers,
      Duration timeout) {
    this.nccl = nccl;
    this.timeout = timeout;
    // At the timeout the runner ends all ranks, knowing less of the cause.
    patienceNanos = timeout.toNanos() / 4 * 3;
    handle = nccl.join(group.broadcast(nccl::newId), group.rank(), group.size());
    registered = new RegisteredBuffers(nccl, handle, registration, buffers);
  }

  boolean skippedRegistration() {
    return registered.wereSkipped();
  }

  long handle() {
    return handle;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // As in nccl-tests: NCCL's threads may need this CPU.
  public void check(long waitedNanos) {
    int status = nccl.asyncStatus(handle);
    if (status != 0 || waitedNanos > patienceNanos) {
      CannotRun fault = status != 0 ? nccl.failure(status) : hang();
      abortOrGiveUp();
      throw fault;
    }
    if (waitedNanos > SPIN_NANOS) {
      Thread.yield();
    }
  }

  void abort() {
    nccl.abort(handle);
  }

  void destroy() {
    registered.deregister();
    nccl.destroy(handle);
  }

  private CannotRun hang() {
    return new CannotRun(
        "%s hung for most of the timeout of %s, so its communicator was aborted. Check the GPUs' links and the network (env NCCL_DEBUG: 'INFO' shows them), or raise timeout."
            .formatted(nccl, Durations.text(timeout)));
  }

  // Aborting stops the kernels that spin on the GPU, but can itself hang.
  private void abortOrGiveUp() {
    try {
      Thread.ofPlatform().daemon().start(this::abort).join(Math.max(1, timeout.toMillis() / 16));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
